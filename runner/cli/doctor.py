"""The `doctor` command."""

from typing import Any

import click

from runner.cli import options
from runner.cli.exits import finish
from runner.cli.output import show
from runner.reports.document import Column, Table, Text


@click.command()
@click.option("--agent", metavar="AGENT", help="Also pay for one tiny turn of this agent.")
@options.model
@options.sandbox
def doctor(**every_option: Any) -> None:
    """Say what this machine lacks, and try an agent before a run is paid for."""
    from runner.cli.doctor_agent import examine_agent
    from runner.cli.doctor_checks import examine
    from runner.runs.requests import AgentRequest

    given = options.given(every_option)
    if given and "agent" not in given:
        raise click.UsageError("These options are for trying an agent. Name one with --agent.")
    # The agent first, so that a mistake in its options is refused at once.
    tried = list(examine_agent(AgentRequest.of(**{"retries": 1, **given}))) if given else []
    checks = [*examine(agents=not given), *tried]
    table = Table(
        [Column("", wraps=False), Column("", wraps=False), Column("", joiner="\n")], gap=2
    )
    for check in checks:
        if check.remedy is None:
            table.add_row(Text("ok", "good"), check.subject, check.state)
        else:
            verdict = Text(check.verdict, "bad" if check.required else "warning")
            table.add_row(verdict, check.subject, [Text(check.state), Text(check.remedy, "strong")])
    show(table)
    # Outside the table, where no line is wrapped, so that it can be copied.
    for commands in filter(None, (check.commands for check in checks)):
        click.echo(f"\n{commands}")
    finish(complete=not any(check.required for check in checks))
