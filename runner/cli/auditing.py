"""The audit command."""

import shlex
import tempfile
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from runner import defaults
from runner.cli import options
from runner.cli.exits import finish, require_git
from runner.errors import RunError

if TYPE_CHECKING:
    from runner.cli.output import Output
    from runner.reports.audit_model import AuditReport
    from sabotage.audit.discovery import Discovery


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
@click.option(
    "--fail-under", type=click.FloatRange(0, 100), metavar="SCORE", help="Exit 1 below this score."
)
@options.baseline
@click.option("--defect", "defects", multiple=True, metavar="ID", help="Plant only these.")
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
@options.output
def audit(
    write_guards: Path | None,
    out: Path | None,
    fail_under: float | None,
    baseline: Path | None,
    evidence: bool,
    output: "Output",
    **given: Any,
) -> None:
    """Plant defects in a clone of REPO, and see which of its checks stop them.

    Its last commit is audited, and REPO itself is never changed. Repeat the command with the same
    --out to resume.
    """
    require_git()
    from runner.audits.starting import AuditRequest, start_audit, subject_of
    from runner.cli.live import live_progress
    from runner.reports.audit import build_audit_report

    earlier = build_audit_report(baseline) if baseline else None
    with subject_of(given["repository"], given["guards"], out) as subject:
        if write_guards or not given["guards"]:
            _announce(subject.found, write_guards)
        if write_guards:
            return
        folder = out or Path(tempfile.mkdtemp(prefix="longwatch-audit-"))
        with live_progress("steps") as progress:
            start_audit(AuditRequest(out=folder, **given), subject, progress)
    click.echo(f"To see this again: longwatch report {shlex.quote(str(folder))}", err=True)
    report = show_audit(build_audit_report(folder), earlier, evidence, output)
    is_short = report.score is not None and report.score < (fail_under or 0)
    finish(complete=report.complete, missed_a_bar=is_short)


def show_audit(
    report: "AuditReport",
    earlier: "AuditReport | None",
    evidence: bool,
    output: "Output",
    share: bool = False,
) -> "AuditReport":
    from runner.reports.audit_baseline import with_baseline
    from runner.reports.audit_view import audit_view

    report = with_baseline(report, earlier) if earlier else report
    output.emit(audit_view(report, evidence=evidence, share=share))
    return report


def _announce(found: "Discovery", file: Path | None) -> None:
    from runner.cli.output import remark
    from runner.reports.audit_table import discovery_list
    from sabotage.audit.guards import as_yaml

    remark(discovery_list(found))
    if file is None:
        remark(["To edit this list, save it with --write-guards FILE, and pass that to --guards."])
        return
    try:
        with file.open("x", encoding="utf-8") as new:
            new.write(as_yaml(found.guards, [f"Left out: {line}" for line in found.left_out]))
    except OSError as error:
        raise RunError(f"{file}: cannot write this ({error.strerror}). Name a new file.") from error
