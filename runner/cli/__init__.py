"""The `longwatch` command. Each subcommand parses, calls and prints, and imports what it needs."""

from typing import Any

import click

from runner.cli import auditing, authoring, comparing, depreciation, inspecting, running
from runner.cli.exits import explained


class _Longwatch(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        with explained():
            return super().invoke(ctx)


@click.group(
    cls=_Longwatch,
    context_settings={"help_option_names": ["-h", "--help"]},
    commands=[
        *(running.demo, running.run, running.regrade, running.submit, auditing.audit),
        *(authoring.new, authoring.check, comparing.compare, comparing.import_),
        *(depreciation.measure, depreciation.history, depreciation.gate),
        *(inspecting.report, inspecting.schema, inspecting.list_, inspecting.doctor),
    ],
)
@click.version_option(package_name="longwatch")
def main() -> None:
    """Show what a coding agent does to a codebase over time.

    Exit codes: 0 done, 1 a stated bar was missed, 2 bad input, 3 something was not measured.
    """
