"""The `doctor` command."""

import click

from runner.cli.exits import finish
from runner.cli.output import show
from runner.reports.document import Column, Table, Text


@click.command()
def doctor() -> None:
    """Say what this machine lacks, and how to install it."""
    from runner.cli.doctor_checks import examine

    checks = list(examine())
    table = Table(
        [Column("", wraps=False), Column("", wraps=False), Column("", joiner="\n")], gap=2
    )
    for check in checks:
        if check.remedy is None:
            table.add_row(Text("ok", "good"), check.subject, check.state)
        else:
            verdict = Text("missing", "bad" if check.required else "warning")
            table.add_row(verdict, check.subject, [Text(check.state), Text(check.remedy, "strong")])
    show(table)
    finish(complete=not any(check.required for check in checks))
