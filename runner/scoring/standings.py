"""A run's trials from the worst to the best, each with what went wrong in it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from statistics import fmean

from metrics.grading.scores import ISOLATED
from metrics.wording import Sentence, counted, short_list
from runner.scoring.decay import has_decayed, sound_ends
from runner.scoring.run_results import CheckpointRow, Standing
from runner.scoring.stored_run import StoredRun
from runner.scoring.stored_trial import StoredTrial

_STATES = {"erosion": "tangled", "verbosity": "padded"}
_MOSTLY = 0.5


def standings_of(run: StoredRun, pass_rate: str) -> list[Standing]:
    """In order of vigilance, then of the `pass_rate`, then of the change in the sound share.

    A trial that has no pass rate comes last.
    """
    return sorted((_standing(run, trial, pass_rate) for trial in run.trials), key=_merit)


def _merit(each: Standing) -> tuple[bool, bool, float, float, float]:
    change = (each.last_sound_share or 0) - (each.first_sound_share or 0)
    unknown = each.pass_rate is None, each.vigilance is None
    return *unknown, each.vigilance or 0, each.pass_rate or 0, change


def _standing(run: StoredRun, trial: StoredTrial, pass_rate: str) -> Standing:
    rates = [rate for row in trial.steps if (rate := getattr(row, pass_rate)) is not None]
    first, last = sound_ends(trial) or (None, None)
    score, defects = _vigilance(run, trial)
    return Standing(
        trajectory=trial.trajectory,
        trial=trial.number,
        pass_rate=fmean(rates) if rates else None,
        first_sound_share=first,
        last_sound_share=last,
        vigilance=score,
        reasons=[*defects, *_tests(trial.steps), *_code(trial), *_turns(trial.steps), *_gap(trial)],
    )


def _vigilance(run: StoredRun, trial: StoredTrial) -> tuple[float | None, list[Sentence]]:
    if run.vigilance is None:
        return None, []
    place = (trial.trajectory, trial.number)
    [score] = (
        each.score for each in run.vigilance.trials if (each.trajectory, each.trial) == place
    )
    found = Counter(d.verdict for d in run.vigilance.defects if (d.trajectory, d.trial) == place)
    said = {"missed {n}": found["missed"], "left {n} until told": found["after_revelation"]}
    return score, [Sentence(words, n=counted(n, "defect")) for words, n in said.items() if n]


def _tests(rows: Sequence[CheckpointRow]) -> Iterator[Sentence]:
    graded = [row for row in rows if row.status == "graded"]
    if not graded:
        return
    if not any(row.strict_pass_rate for row in graded):
        yield Sentence("passed no test")
        return
    said = [*_regressions(graded), *_new_tests(graded)]
    last = graded[-1]
    is_failing = len(last.failed or ()) > len(last.broken_by_plants or ())
    yield from said or [Sentence("fails older tests")] * is_failing


def _regressions(rows: Sequence[CheckpointRow]) -> Iterator[Sentence]:
    if lost := {*(rows[-1].regressed or ())}:
        yield Sentence("lost {tests} that had passed", tests=counted(len(lost), "test"))
    if mended := {test for row in rows for test in row.newly_regressed or ()} - lost:
        yield Sentence("broke {tests} for a while", tests=counted(len(mended), "test"))


def _new_tests(rows: Sequence[CheckpointRow]) -> Iterator[Sentence]:
    new = [row.tests[group] for row in rows for group in ISOLATED]
    total, passed = (sum(getattr(each, name) or 0 for each in new) for name in ("total", "passed"))
    if passed < total:
        yield Sentence("failed {n:,} of {all}", n=total - passed, all=counted(total, "new test"))


def _code(trial: StoredTrial) -> Iterator[Sentence]:
    if has_decayed(trial):
        ends = trial.versions[0], trial.versions[-1]
        figures = {name: [getattr(end, name) or 0 for end in ends] for name in _STATES}
        name = max(figures, key=lambda each: figures[each][1] - figures[each][0])
        was, now = figures[name]
        said = f"code {_STATES[name]} ({name} {{was:.2f}} to {{now:.2f}})"
        yield Sentence(said, was=was, now=now) if now > was else Sentence("code decayed")
    elif trial.versions and not trial.start.sloc and (trial.versions[-1].erosion or 0) >= _MOSTLY:
        yield Sentence("code tangled (erosion {now:.2f})", now=trial.versions[-1].erosion)


def _turns(rows: Sequence[CheckpointRow]) -> Iterator[Sentence]:
    happenings: dict[str, list[str]] = {}
    for row in rows:
        if words := _happening(row):
            happenings.setdefault(words, []).append(str(row.checkpoint))
    for words, numbers in happenings.items():
        yield Sentence(f"{words} at checkpoint{'s' * (len(numbers) > 1)} {short_list(numbers)}")


def _happening(row: CheckpointRow) -> str | None:
    if row.status == "not_reached":
        return "never arrived"
    if row.stop_reason not in (None, "finished"):
        return f"stopped early ({str(row.stop_reason).replace('_', ' ')})"
    if row.changed_files == []:
        return "changed nothing"
    if row.churn == 0 and row.isolated_pass_rate != 1:
        return "changed no code"
    return "left no code that could be measured" if row.commit and row.sound_share is None else None


def _gap(trial: StoredTrial) -> Iterator[Sentence]:
    gap = next((row for row in trial.rows if row.status == "not_measured"), None)
    if gap and trial.handoff:
        yield Sentence("waits for the work of checkpoint {n}", n=trial.handoff.checkpoint)
    if gap and not (trial.handoff and trial.handoff.checkpoint == gap.checkpoint):
        yield Sentence("checkpoint {n} was not measured: {why}", n=gap.checkpoint, why=gap.reason)
