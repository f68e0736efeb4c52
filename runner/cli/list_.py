"""The `list` command."""

import click

from runner.cli.output import show
from runner.reports.document import Column, Section, Table, Text


@click.command("list")
@click.argument("sources", nargs=-1, metavar="[FOLDER]...")
def list_(sources: tuple[str, ...]) -> None:
    """List the bundled trajectories, or those in FOLDER."""
    from trajectories.loading import SUITES, bundled_names, load_trajectories

    columns = [Column("name", wraps=False), Column("checkpoints", is_right=True, wraps=False)]
    table = Table([*columns, Column("description")], gap=2)
    for source in sources or bundled_names():
        for each in load_trajectories(source):
            table.add_row(each.name, str(len(each.checkpoints)), each.description)
    suites = [Text(f"The suite {name}: {', '.join(SUITES[name])}.") for name in SUITES]
    show(table, Section("", [] if sources else suites))
