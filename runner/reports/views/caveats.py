"""The warnings that open a report, and the advice that closes an unfinished one."""

from collections.abc import Hashable, Iterable, Sequence

from metrics.wording import Sentence, counted, short_list
from runner.reports.document import Bullets, Section, Text, details

RESUME = Text(
    "Next, fix any fault that is named above, and repeat the `longwatch run` command. It resumes, "
    "and repeats no finished turn. --details says what each trial lacks."
)
_MOST_LEADING = 4


def leading_warnings(warnings: Iterable[str]) -> list[str]:
    """The first few. They come in order of importance, and `further_warnings` has the rest."""
    said = _merged(warnings)
    if len(said) <= _MOST_LEADING + 1:
        return said
    more = counted(len(said) - _MOST_LEADING, "further warning")
    return [*said[:_MOST_LEADING], f"The full report ends with {more}."]


def further_warnings(warnings: Iterable[str]) -> list[Section]:
    rest = _merged(warnings)[_MOST_LEADING:]
    return [details(Bullets(rest), title="Further warnings")] if rest[1:] else []


def _merged(warnings: Iterable[str]) -> list[str]:
    """The warnings, with those that say the same of several trajectories made into one."""
    groups: dict[Hashable, list[str]] = {}
    for warning in dict.fromkeys(warnings):
        groups.setdefault(_apart_from_trajectory(warning), []).append(warning)
    return [f"{first} {_likewise(rest)}" if rest else first for first, *rest in groups.values()]


def _likewise(warnings: Sequence[str]) -> str:
    return f"The same holds for {short_list(list(map(_trajectory, warnings)))}."


def _apart_from_trajectory(value: object) -> Hashable:
    if not isinstance(value, Sentence):
        return str(value)
    others = (each for name, each in value.values.items() if name != "trajectory")
    return value.template, *map(_apart_from_trajectory, others)


def _trajectory(value: object) -> str:
    if not isinstance(value, Sentence):
        return ""
    return str(value.values.get("trajectory") or "".join(map(_trajectory, value.values.values())))
