"""The `longwatch` command. Each subcommand parses, calls and prints, and imports what it needs."""

from typing import Any

import click

from runner.cli import (
    audit,
    check,
    compare,
    demo,
    doctor,
    gate,
    history,
    import_,
    list_,
    measure,
    mine,
    new,
    regrade,
    report,
    run,
    schema,
    submit,
)
from runner.cli.exits import explained
from runner.cli.output import ARGUMENTS
from runner.platforms import require_platform


class _Longwatch(click.Group):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        ctx.meta[ARGUMENTS] = list(args)
        return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        with explained():
            return super().invoke(ctx)


@click.group(
    cls=_Longwatch,
    context_settings={"help_option_names": ["-h", "--help"]},
    commands=[
        *(demo.demo, run.run, regrade.regrade, submit.submit, audit.audit),
        *(mine.mine, new.new, check.check, compare.compare, import_.import_),
        *(measure.measure, history.history, gate.gate),
        *(report.report, schema.schema, list_.list_, doctor.doctor),
    ],
)
@click.version_option(package_name="longwatch")
@click.pass_context
def main(context: click.Context) -> None:
    """Show what a coding agent does to a codebase over time.

    Exit codes: 0 done, 1 a stated bar was missed, 2 bad input, 3 something was not measured.
    """
    require_platform(context.invoked_subcommand)
