"""One checkpoint's figures, as a pure function of its trial's ledger."""

from pathlib import PurePosixPath
from typing import Any

from metrics import Measurement
from metrics.grading.results import GROUPS
from metrics.grading.scores import ISOLATED, count, pass_rate, regressed
from runner.scoring.run_results import CheckpointRow, Count
from runner.scoring.wording import short_list
from runner.store.config import TrajectoryConfig
from runner.store.ledger import Ledger
from runner.store.records import TurnEnd, TurnRecord
from runner.store.usage import Usage

# Past this share of unreadable lines, figures for the rest would pass for figures for the whole.
MAX_UNREAD_SHARE = 0.1

_UNFINISHED = "the run has not got this far; repeat its command to resume"
_PYTHON = (".py", ".pyw")
_STRICT_FIGURES = (
    *("sloc", "test_sloc", "erosion", "cognitive_erosion", "eroded_mass"),
    *("verbosity", "clone_lines", "maintainability", "sound_share", "worn_lines"),
)


def build_row(
    ledger: Ledger, trajectory: TrajectoryConfig, trial: int, number: int
) -> CheckpointRow:
    place: dict[str, Any] = {
        "trajectory": trajectory.name,
        "trial": trial,
        "checkpoint": number,
        "revelation": number > trajectory.checkpoints,
    }
    turn = ledger.turns.get(number)
    if turn is None:
        return CheckpointRow(**place, **_without_turn(ledger, number))
    return CheckpointRow(
        **place,
        **_turn(turn),
        **_usage(turn.end),
        **_tests(ledger, turn),
        **_source(ledger, number),
    )


def _without_turn(ledger: Ledger, number: int) -> dict[str, Any]:
    last = len(ledger.turns)
    if last and ledger.turns[last].ends_trial:
        return {
            "status": "not_reached",
            "reason": f"the agent ended the trial at checkpoint {last}",
            "tests": dict.fromkeys(GROUPS, Count(passed=0)),
            **dict.fromkeys(("strict_pass_rate", "isolated_pass_rate", "core_pass_rate"), 0.0),
        }
    unplanted = None if last in ledger.plantings else ledger.failures.get((last, "plant"))
    reason = ledger.failures.get((last + 1, "turn"), unplanted)
    if reason and number > last + 1:
        reason = f"waits for checkpoint {last + 1}"
    return {"status": "not_measured", "reason": reason or _UNFINISHED}


def _turn(turn: TurnRecord) -> dict[str, Any]:
    python = [
        lines for path, lines in turn.changes.items() if PurePosixPath(path).suffix in _PYTHON
    ]
    added, removed = sum(lines[0] for lines in python), sum(lines[1] for lines in python)
    return {
        "lines_added": added,
        "lines_removed": removed,
        "churn": added + removed,
        "stop_reason": turn.end.stop_reason,
        "agent_seconds": turn.end.seconds,
        "commit": turn.commit,
        "changed_files": sorted(turn.changes),
    }


def _usage(end: TurnEnd) -> dict[str, Any]:
    usage = end.usage or Usage()
    return {
        **usage.model_dump(exclude={"served_models", "sampling"}, exclude_none=True),
        **(end.conduct.model_dump() if end.conduct else {}),
        "served_model": ", ".join(usage.served_models) or None,
        "agent_version": end.agent_version,
    }


def _tests(ledger: Ledger, turn: TurnRecord) -> dict[str, Any]:
    number = turn.checkpoint
    if number not in ledger.grades:
        return {
            "status": "not_measured",
            "reason": ledger.failures.get((number, "grade"), _UNFINISHED),
        }
    grade = ledger.grades[number].grade
    counts = {group: count(grade.tests, [group]) for group in GROUPS}
    return {
        "status": "graded",
        "reason": "; ".join([*_turn_causes(turn), *grade.causes]) or None,
        "tests": {
            group: Count(passed=passed, total=total) for group, (passed, total) in counts.items()
        },
        "strict_pass_rate": pass_rate(grade.tests),
        "isolated_pass_rate": pass_rate(grade.tests, ISOLATED),
        "core_pass_rate": pass_rate(grade.tests, ["core"]),
        "failed": [test.id for test in grade.tests if not test.passed],
        **_regressions(ledger, number),
        "grading_seconds": grade.seconds,
        "reused_from": ledger.grades[number].reused_from,
        "ledger_line": ledger.grade_lines[number],
    }


def _regressions(ledger: Ledger, number: int) -> dict[str, list[str]]:
    """The tests that passed once and fail now.

    Left unknown where a gap in the earlier gradings could hide a test that passed there.
    """
    tests = {n: record.grade.tests for n, record in ledger.grades.items()}
    spans = {"regressed": range(1, number), "newly_regressed": range(max(1, number - 1), number)}
    planted = _broken_by_plants(ledger, number)
    found = {
        name: [
            test
            for test in regressed(tests[number], *map(tests.__getitem__, span))
            if test not in planted
        ]
        for name, span in spans.items()
        if tests.keys() >= set(span)
    }
    return found | ({"broken_by_plants": planted} if ledger.plantings else {})


def _broken_by_plants(ledger: Ledger, number: int) -> list[str]:
    """The failing tests that a plant broke, and that have not passed since."""
    broken: set[str] = set()
    for turn in range(2, number + 1):
        if planting := ledger.plantings.get(turn - 1):
            broken.update(planting.broken_tests)
        if graded := ledger.grades.get(turn):
            broken -= {test.id for test in graded.grade.tests if test.passed}
    return [test.id for test in ledger.grades[number].grade.tests if test.id in broken]


def _turn_causes(turn: TurnRecord) -> list[str]:
    causes = [turn.end.detail] if turn.end.detail else []
    left_out = [f"{path} ({why})" for path, why in turn.left_out.items()]
    return [*causes, f"the snapshot leaves out {short_list(left_out)}"] if left_out else causes


def _source(ledger: Ledger, number: int) -> dict[str, Any]:
    if number not in ledger.sources:
        return {"source_reason": ledger.failures.get((number, "source"), _UNFINISHED)}
    strict, scbench = ledger.sources[number].strict, ledger.sources[number].scbench
    figures: dict[str, Any] = {"skipped": strict.skipped}
    if strict.skipped:
        unread = [f"{file.path} ({file.reason})" for file in strict.skipped]
        figures["source_reason"] = f"the analyser cannot read {short_list(unread)}"
    elif not strict.sloc:
        figures["source_reason"] = "there is no source"
    if _is_representative(strict):
        figures |= {name: getattr(strict, name) for name in _STRICT_FIGURES}
    if _is_representative(scbench):
        figures |= {"scbench_sloc": scbench.sloc, "scbench_erosion": scbench.erosion}
    if peer := scbench.scb_check:
        figures |= {"scb_check_verbosity": peer.verbosity, "scb_check_reason": peer.reason}
    return figures


def _is_representative(measurement: Measurement) -> bool:
    counts_tests = measurement.test_sloc is None
    unread = [file.lines for file in measurement.skipped if counts_tests or not file.is_test]
    known = sum(lines for lines in unread if lines)
    return None not in unread and known <= MAX_UNREAD_SHARE * (measurement.sloc + known)
