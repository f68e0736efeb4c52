"""JSON Schemas of the files that users write, made from the models that read them."""

from typing import Any

from runner.agents.clis.declaration import Declaration
from runner.plans.file import PlanFile
from sabotage.audit.guards import GuardsFile
from sabotage.catalogue import DefectsFile
from trajectories.native import TrajectoryFile
from trajectories.reading import Section

MODELS: dict[str, type[Section]] = {
    "trajectory": TrajectoryFile,
    "defects": DefectsFile,
    "plan": PlanFile,
    "guards": GuardsFile,
    "agent": Declaration,
}


def schema_of(kind: str) -> dict[str, Any]:
    dialect = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
    return dialect | MODELS[kind].model_json_schema() | {"title": f"Longwatch {kind} file"}
