"""The `audit` command."""

import shlex
import tempfile
from pathlib import Path
from typing import Any

import click

from runner import api, defaults
from runner.cli import options
from runner.cli.exits import finish
from runner.cli.output import Output
from runner.errors import RunError, require_git


@click.command(context_settings={"show_default": True})
@click.argument("repository", type=options.PATH, metavar="REPO")
@click.option("--guards", type=options.PATH, metavar="FILE", help="Audit these, and discover none.")
@click.option(
    "--write-guards",
    type=options.PATH,
    metavar="FILE",
    help="Write what was discovered as a guards file, and stop.",
)
@click.option(
    "--out",
    type=options.PATH,
    metavar="DIR",
    help="Where to keep it. [default: a temporary folder]",
)
@click.option("--fail-under", type=options.SCORE, metavar="SCORE", help="Exit 1 below this score.")
@options.baseline
@click.option("--defect", "defects", multiple=True, metavar="ID", help="Plant only these.")
@click.option(
    "--plants",
    type=click.IntRange(1, defaults.MAX_PLANTS_A_CLASS),
    default=defaults.PLANTS_A_CLASS,
    metavar="N",
    help="How many of each logic fault to plant.",
)
@click.option(
    "--setup/--no-setup",
    default=True,
    help="Download the hooks and the tox or nox environments that the guards need.",
)
@click.option(
    "--env",
    metavar="DIR|new",
    help="The virtual environment for the guards. [default: REPO's own, else a new one]",
)
@click.option("--seed", type=int, default=0, metavar="N", help="It chooses among the sites.")
@click.option(
    "--jobs", type=options.POSITIVE, metavar="N", help="Guards at a time. [default: the cores]"
)
@click.option(
    "--timeout",
    type=options.SECONDS,
    default=defaults.GUARD_TIMEOUT,
    metavar="SECONDS",
    help="For one run of a guard.",
)
@options.allow("A host that guards may reach.")
@click.option("--allow-index", is_flag=True, help="Let guards reach the package index.")
@options.sandbox
@options.evidence
@options.details
@options.output
def audit(
    repository: Path,
    write_guards: Path | None,
    out: Path | None,
    fail_under: float | None,
    evidence: bool,
    output: Output,
    **given: Any,
) -> None:
    """Plant defects in a clone of REPO, and see which of its checks stop them.

    Its last commit is audited, and REPO itself is never changed. Repeat the command with the same
    --out to resume.
    """
    if write_guards:
        _write_guards(repository, given["guards"], out, write_guards)
        return
    from runner.cli.live import live_progress
    from runner.reports.views.stored import stored_view

    folder = out or Path(tempfile.mkdtemp(prefix="longwatch-audit-"))
    try:
        with live_progress("steps"):
            report = api.audit(repository, out=folder, **given)
    finally:
        if not out and not any(folder.iterdir()):
            folder.rmdir()
    click.echo(f"To see this again: longwatch report {shlex.quote(str(folder))}", err=True)
    output.emit(stored_view(report, folder, evidence=evidence), folder)
    is_short = report.score is not None and report.score < (fail_under or 0)
    finish(complete=report.complete, missed_a_bar=is_short)


def _write_guards(repository: Path, guards: Path | None, out: Path | None, file: Path) -> None:
    require_git()
    from runner.audits.starting import announce, open_target
    from runner.cli.live import live_progress
    from sabotage.audit.guards import as_yaml

    with open_target(repository, guards, out) as target, live_progress("steps") as progress:
        announce(found := target.found, progress)
    try:
        with file.open("x", encoding="utf-8") as new:
            new.write(as_yaml(found.guards, [f"Left out: {line}" for line in found.left_out]))
    except OSError as error:
        raise RunError(f"{file}: cannot write this ({error.strerror}). Name a new file.") from error
