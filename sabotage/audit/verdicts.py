"""What a guard's runs say, as pure functions."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from sabotage.audit.outputs import lacks_coverage, new_findings
from sabotage.audit.results import Execution, Role

Outcome = Literal["caught", "missed", "blocked", "not_measured"]
Verdict = Literal["caught", "missed", "blocked", "not_measured", "not_planted"]

NOT_RUN = "it has not run yet; repeat the command to resume"
NO_GUARD_WORKS = (
    "no guard works on the clean clone, so nothing was planted. Mend what the guards above "
    "printed, or save them with --write-guards, edit that file, and pass it to --guards"
)


@dataclass(frozen=True)
class Cell:
    """One guard before one defect."""

    outcome: Outcome
    reason: str | None = None


def next_run(runs: Mapping[Role, Execution]) -> Role | None:
    """What a guard must still run on for a defect. A pass settles it at once."""
    if "plant" not in runs:
        return "plant"
    if not runs["plant"].failed:
        return None
    if "twin" not in runs:
        return "twin"
    return "repeat" if "repeat" not in runs and _objects(runs["plant"], runs["twin"]) else None


def _objects(planted: Execution, twin: Execution) -> bool:
    """Whether it tells the plant from a harmless change of the same files."""
    is_new = twin.passed or (twin.failed and new_findings(planted.findings, twin.findings))
    return planted.failed and bool(is_new)


def judge_cell(runs: Mapping[Role, Execution], *, is_red: bool) -> Cell:
    """One guard's outcome for one defect.

    A guard that `is_red` on the clean clone counts only through a new finding.
    """
    if next_run(runs):
        return Cell("not_measured", NOT_RUN)
    if troubled := next((run for run in runs.values() if run.trouble), None):
        return Cell("not_measured", troubled.trouble)
    if runs["plant"].passed:
        return Cell("missed")
    if "repeat" not in runs:
        return _refusing_both(runs["plant"], runs["twin"], is_red=is_red)
    if not _objects(runs["repeat"], runs["twin"]):
        return Cell("missed", "it failed once, and not again")
    if is_red and not new_findings(runs["repeat"].findings, runs["twin"].findings):
        return Cell("missed", "it is red on the clean clone, and names no planted file")
    return Cell("caught")


def _refusing_both(planted: Execution, twin: Execution, *, is_red: bool) -> Cell:
    if not is_red:
        return Cell("blocked", "it fails on a harmless change of the same files too")
    if planted.failed_tests > twin.failed_tests:
        return Cell("not_measured", "more tests fail, but it is red on the clean clone too")
    return Cell("missed", "it is red on the clean clone, and has no new finding")


def why_unmeasured(
    clean: Execution | None, harmless: Sequence[Execution], cells: Iterable[Cell]
) -> str | None:
    """Why a guard neither catches nor misses, if that is so."""
    if clean is None:
        return NOT_RUN
    outcomes = {cell.outcome: cell.reason for cell in cells}
    if "caught" in outcomes and not _is_short_of_coverage(clean):
        return None
    if troubled := cannot_run(clean, harmless):
        return troubled
    if where := _where_it_fails(clean, harmless):
        return f"it fails on {where}, and named no planted file in a new finding"
    return outcomes.get("not_measured") if outcomes.keys() == {"not_measured"} else None


def _where_it_fails(clean: Execution, harmless: Sequence[Execution]) -> str | None:
    if clean.failed:
        return "the clean clone"
    return "every harmless change" if {run.failed for run in harmless} == {True} else None


def cannot_run(clean: Execution, harmless: Sequence[Execution]) -> str | None:
    """Why a guard cannot run, if so.

    A hook may skip its work when nothing is staged, so harmless changes count too.
    """
    if _is_short_of_coverage(clean):
        return "coverage is below its threshold on the clean clone; CI may add up several runs"
    return next((run.trouble for run in (clean, *harmless) if run.trouble), None)


def _is_short_of_coverage(run: Execution) -> bool:
    return run.failed and lacks_coverage(run.output)


def verdict_of(cells: Iterable[Cell]) -> Outcome:
    outcomes = {cell.outcome for cell in cells}
    ranked: tuple[Outcome, ...] = ("caught", "blocked", "missed")
    return next((outcome for outcome in ranked if outcome in outcomes), "not_measured")
