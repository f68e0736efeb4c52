"""What an audit's score must be read with."""

from collections.abc import Iterator

from metrics.wording import Sentence
from runner.scoring.audit_results import AuditReport
from sabotage.audit.guards import CANNOT_RUN


def audit_warnings(report: AuditReport, has_ci: bool | None) -> Iterator[str]:
    if report.uncommitted_changes:
        yield Sentence("The repository had uncommitted changes, which were not audited.")
    if has_ci is False and any(guard.stage == "ci" for guard in report.guards):
        yield Sentence(
            "No CI was found that can be read, so the project's own tasks and tests stand in for "
            "it. The score holds only if someone runs them on every change."
        )
    if count := sum(CANNOT_RUN in line for line in report.left_out):
        said = "Some of what was seen cannot run here ({count} in all), and might stop a miss."
        yield Sentence(said, count=count)
    yield from _of_guards(report)
    if {each.verdict for each in report.defects if each.kind == "logic"} == {"not_planted"}:
        yield Sentence("No logic fault could be planted, so the score says little of the tests.")


def _of_guards(report: AuditReport) -> Iterator[str]:
    if count := sum(not guard.installed for guard in report.guards):
        gain = "" if report.score_if_installed is None else " The score would then be {score:.1f}."
        yield Sentence(
            "Hooks that are not installed earn nothing: here {count} of the {total} guards. "
            f"Install them with their manager, as in `pre-commit install`.{gain}",
            count=count,
            total=len(report.guards),
            score=report.score_if_installed,
        )
    for guard in report.guards:
        if guard.red_on_clean and guard.status == "measured":
            said = "{guard} is red on the clean clone, so only its new findings count."
            yield Sentence(said, guard=guard.name)
