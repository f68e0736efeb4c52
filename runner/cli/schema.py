"""The `schema` command."""

from typing import Any

import click

from runner.cli.output import Output
from runner.reports.render.tabular import to_json


@click.command()
@click.argument("kind", type=click.Choice(["trajectory", "defects", "plan", "guards", "agent"]))
def schema(kind: str) -> None:
    """Print the JSON Schema of a file that you write, for your editor."""
    Output().write(to_json(schema_of(kind)))


def schema_of(kind: str) -> dict[str, Any]:
    """The schema of a kind of file, made from the model that reads it."""
    from runner.agents.clis.declaration import Declaration
    from runner.plans.file import PlanFile
    from sabotage.audit.guards import GuardsFile
    from sabotage.catalogue import DefectsFile
    from trajectories.native import TrajectoryFile
    from trajectories.reading import Section

    models: dict[str, type[Section]] = {
        "trajectory": TrajectoryFile,
        "defects": DefectsFile,
        "plan": PlanFile,
        "guards": GuardsFile,
        "agent": Declaration,
    }
    dialect = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
    return dialect | models[kind].model_json_schema() | {"title": f"Longwatch {kind} file"}
