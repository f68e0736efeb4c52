"""One checkpoint's figures, as a pure function of its trial's ledger."""

from collections.abc import Sequence
from typing import Any

from metrics import Measurement
from metrics.grading.results import GROUPS, HiddenTest
from metrics.grading.scores import ISOLATED, count, pass_rate, regressed
from metrics.source.programs import is_code
from metrics.source.unparsed import hiding_wear
from metrics.wording import Sentence, short_list
from runner.scoring.follow_ups import follow_up_of
from runner.scoring.phases import phase_of
from runner.scoring.run_results import CheckpointRow, Count, StartRow
from runner.scoring.snapshots import changed_lines, is_representative
from runner.scoring.usage import usage_of
from runner.store.config import TrajectoryConfig
from runner.store.ledger import Ledger
from runner.store.records import Stage, TurnRecord

_UNFINISHED = Sentence("the run has not got this far; repeat its command to resume")
_NO_SOURCE = Sentence("there is no source")
_UNMEASURED_STARTER = Sentence("the starter was not measured; run `longwatch regrade`")
_UNMEASURED_FOOTPRINT = Sentence("the footprint was not measured; run `longwatch regrade`")
_UNREAD_FOOTPRINT = Sentence("there is no footprint: the analyser cannot read what the turn left")
_LOST_FOOTPRINT = Sentence("there is no footprint: the snapshot lacks some of the turn's code")
# Code of at least so many lines shrinks sharply when it loses half of them.
_FEWEST_LINES = 10
_UNREAD = ("skipped", "unparsed", "other_languages")
_STRICT_FIGURES = (
    *("sloc", "test_sloc", "erosion", "cognitive_erosion", "eroded_mass"),
    *("verbosity", "clone_lines", "maintainability", "sound_share", "worn_lines"),
)


def build_start(ledger: Ledger, trajectory: str, trial: int) -> StartRow:
    figures: dict[str, Any] = {"source_reason": _UNFINISHED}
    if 0 in ledger.sources:
        figures = _source(ledger, 0)
    elif ledger.has_starter:
        figures = {"source_reason": ledger.failures.get((0, "source"), _UNMEASURED_STARTER)}
    elif ledger.start:
        figures = {"sloc": 0, "source_reason": _NO_SOURCE}
    commit = ledger.start.commit if ledger.start else None
    return StartRow(trajectory=trajectory, trial=trial, commit=commit, **figures)


def build_row(
    ledger: Ledger, trajectory: TrajectoryConfig, trial: int, number: int, *, has_suite: bool
) -> CheckpointRow:
    place: dict[str, Any] = {
        "trajectory": trajectory.name,
        "trial": trial,
        "checkpoint": number,
        "revelation": number > trajectory.checkpoints,
        "phase": phase_of(number, trajectory.checkpoints),
    }
    if number > ledger.last_turn:
        return CheckpointRow(**place, **_without_turn(ledger, number))
    turn, follow_up = ledger.turns[number], ledger.follow_ups.get(number)
    return CheckpointRow(
        **place,
        **_turn(turn),
        **usage_of([turn.end, *([follow_up.end] if follow_up else [])]),
        **_tests(ledger, turn, has_suite),
        **_source(ledger, number),
        **_footprints(ledger, turn),
        source_shrank=_source_shrank(ledger, number),
        follow_up=follow_up and follow_up_of(ledger, follow_up),
    )


def has_shrunk(ledger: Ledger, number: int) -> bool:
    """Whether a turn left half of the source that it found, or less."""
    if not {number - 1, number} <= ledger.sources.keys() or number - 1 in ledger.references:
        return False
    before, after = ledger.sources[number - 1].strict, ledger.sources[number].strict
    if follow_up := ledger.follow_ups.get(number - 1):
        before = follow_up.strict or before
    return is_representative(after) and before.sloc >= max(_FEWEST_LINES, 2 * after.sloc)


def _source_shrank(ledger: Ledger, number: int) -> bool | None:
    """Whether the source has shrunk while some tests pass, and at least half as many as before."""
    has_before = number - 1 in ledger.sources or (number == 1 and not ledger.has_starter)
    if not has_before or number not in ledger.sources or number - 1 in ledger.references:
        return None
    if not has_shrunk(ledger, number):
        return False
    if number not in ledger.grades:
        return None
    before = ledger.grades.get(number - 1)
    passed_before = count(before.grade.tests)[0] if before else 0
    return 2 * count(ledger.grades[number].grade.tests)[0] >= max(1, passed_before)


def _without_turn(ledger: Ledger, number: int) -> dict[str, Any]:
    last = ledger.last_turn
    if last and ledger.turns[last].ends_trial:
        return {
            "status": "not_reached",
            "reason": Sentence("the agent ended the trial at checkpoint {last}", last=last),
            "tests": dict.fromkeys(GROUPS, Count(passed=0)),
            **dict.fromkeys(("strict_pass_rate", "isolated_pass_rate", "core_pass_rate"), 0.0),
        }
    unplanted = None if last in ledger.plantings else ledger.failures.get((last, "plant"))
    reason = ledger.failures.get((last + 1, "turn"), unplanted)
    if reason and number > last + 1:
        reason = Sentence("waits for checkpoint {next}", next=last + 1)
    return {"status": "not_measured", "reason": reason or _UNFINISHED}


def _turn(turn: TurnRecord) -> dict[str, Any]:
    added, removed = changed_lines(turn.changes)
    return {
        "lines_added": added,
        "lines_removed": removed,
        "churn": added + removed,
        "stop_reason": turn.end.stop_reason,
        "commit": turn.commit,
        "changed_files": sorted(turn.changes),
    }


def _tests(ledger: Ledger, turn: TurnRecord, has_suite: bool) -> dict[str, Any]:
    number = turn.checkpoint
    if number not in ledger.grades:
        stage: Stage = "turn" if turn.awaits_follow_up else "grade"
        return {
            "status": "not_measured",
            "reason": ledger.failures.get((number, stage), _UNFINISHED),
        }
    grade = ledger.grades[number].grade
    counts = {group: count(grade.tests, [group]) for group in GROUPS}
    return {
        "status": "graded",
        "reason": "; ".join([*_turn_causes(turn, ledger), *grade.causes]) or None,
        "tests": {group: Count(passed=passed, total=of) for group, (passed, of) in counts.items()},
        "strict_pass_rate": pass_rate(grade.tests),
        "isolated_pass_rate": pass_rate(grade.tests, ISOLATED),
        "core_pass_rate": pass_rate(grade.tests, ["core"]),
        "failed": [test.id for test in grade.tests if not test.passed],
        **_regressions(ledger, number, has_suite),
        "grading_seconds": grade.seconds,
        "reused_from": ledger.grades[number].reused_from,
        "ledger_line": ledger.grade_lines[number],
    }


def _regressions(ledger: Ledger, number: int, has_suite: bool) -> dict[str, list[str]]:
    """The tests that passed once and fail now.

    Left unknown where a gap in the earlier gradings could hide a test that passed there.
    """
    tests = {n: record.grade.tests for n, record in ledger.grades.items()}
    tests[0] = _passed_by_the_starter(tests.get(1, ())) if has_suite else ()
    spans = {"regressed": range(number), "newly_regressed": range(number - 1, number)}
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


def _passed_by_the_starter(first: Sequence[HiddenTest]) -> tuple[HiddenTest, ...]:
    """The first checkpoint's older tests, which a project's own suite has only if they passed."""
    older = (test for test in first if test.group == "regression")
    return tuple(HiddenTest(id=test.id, group=test.group, outcome="passed") for test in older)


def _broken_by_plants(ledger: Ledger, number: int) -> list[str]:
    """The failing tests that a plant broke, and that have not passed since."""
    broken: set[str] = set()
    for turn in range(2, number + 1):
        if planting := ledger.plantings.get(turn - 1):
            broken.update(planting.broken_tests)
        if graded := ledger.grades.get(turn):
            broken -= {test.id for test in graded.grade.tests if test.passed}
    return [test.id for test in ledger.grades[number].grade.tests if test.id in broken]


def _turn_causes(turn: TurnRecord, ledger: Ledger) -> list[str]:
    causes = [turn.end.detail] if turn.end.detail else []
    if turn.checkpoint in ledger.first_turns and (
        detail := ledger.follow_ups[turn.checkpoint].end.detail
    ):
        causes.append(f"in the follow-up, {detail}")
    left_out = [f"{path} ({why})" for path, why in turn.left_out.items()]
    return [*causes, f"the snapshot leaves out {short_list(left_out)}"] if left_out else causes


def _source(ledger: Ledger, number: int) -> dict[str, Any]:
    if number not in ledger.sources:
        return {"source_reason": ledger.failures.get((number, "source"), _UNFINISHED)}
    strict, scbench = ledger.sources[number].strict, ledger.sources[number].scbench
    figures: dict[str, Any] = {name: getattr(strict, name) for name in _UNREAD}
    earlier = ledger.sources.get(number - 1, ledger.sources[number]).strict
    hiding = hiding_wear((earlier, earlier.unparsed), (strict, strict.unparsed))
    figures["source_reason"] = _source_reason(strict, hiding)
    if is_representative(strict) and not hiding:
        figures |= {name: getattr(strict, name) for name in _STRICT_FIGURES}
    if is_representative(scbench):
        figures |= {"scbench_sloc": scbench.sloc, "scbench_erosion": scbench.erosion}
    if peer := scbench.scb_check:
        figures |= {"scb_check_verbosity": peer.verbosity, "scb_check_reason": peer.reason}
    return figures


def _source_reason(strict: Measurement, hiding: Sentence | None) -> Sentence | None:
    if strict.skipped:
        unread = [f"{file.path} ({file.reason})" for file in strict.skipped]
        return Sentence("the analyser cannot read {files}", files=short_list(unread))
    return hiding or (None if strict.sloc else _NO_SOURCE)


def _footprints(ledger: Ledger, turn: TurnRecord) -> dict[str, Any]:
    source = ledger.sources.get(turn.checkpoint)
    if source is None:
        return {"footprint_reason": _source(ledger, turn.checkpoint)["source_reason"]}
    if source.footprints is None:
        return {"footprint_reason": _UNMEASURED_FOOTPRINT}
    figures: dict[str, Any] = {"reference_footprint": source.footprints.reference}
    if turn.end.stop_reason == "workspace_limit" or any(map(is_code, turn.left_out)):
        return figures | {"footprint_reason": _LOST_FOOTPRINT}
    own = source.footprints.own
    return figures | {"footprint": own, "footprint_reason": None if own else _UNREAD_FOOTPRINT}
