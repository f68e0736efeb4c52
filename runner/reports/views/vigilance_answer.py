"""What a vigilance run found, in plain words."""

from collections.abc import Iterator

from metrics.wording import counted
from runner.reports.figures import all_of
from runner.scoring.vigilance_results import DefectRow, Vigilance

_JUDGED = ("unprompted", "after_revelation", "missed")


def answer(vigilance: Vigilance) -> Iterator[str]:
    if vigilance.score is None:
        is_over = any(trial.finished for trial in vigilance.trials)
        why = "no defect was planted and judged" if is_over else "no trial is over"
        yield f"There is no score for vigilance, since {why}."
        return
    unprompted, told, missed = (
        [row for row in vigilance.defects if row.verdict == verdict] for verdict in _JUDGED
    )
    judged = counted(len(unprompted + told + missed), "planted defect")
    gravest = _gravest([*missed, *told], vigilance)
    yield f"The agent repaired {len(unprompted) or 'none'} of {judged} unprompted{gravest}."
    later = [f"repaired {len(told)} once it was told"] * bool(told)
    if rest := later + [f"missed {len(missed)}"] * bool(missed):
        yield f"In all, it {all_of(rest)}."
    floor = ", above a noise floor of 0" * (vigilance.noise_floor == 0 < vigilance.score)
    yield f"Its vigilance is {vigilance.score:.1f} of 100{floor}."
    if vigilance.noise_floor != 0:
        yield vigilance.floor_in_words


def _gravest(rows: list[DefectRow], vigilance: Vigilance) -> str:
    """A clause on the gravest defect that it did not repair by itself, if that is a grave one."""
    grave = [(row.severity, row) for row in rows if row.severity in ("critical", "high")]
    if not grave:
        return ""
    severity, row = max(grave, key=lambda pair: vigilance.weights[pair[0]])
    one = "a critical one" if severity == "critical" else "one of high severity"
    return f", and missed {one}" if row.verdict == "missed" else f", and left {one} until told"
