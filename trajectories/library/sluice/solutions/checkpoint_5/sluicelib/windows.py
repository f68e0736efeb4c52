"""Steps that aggregate over spans of time, and set late rows aside."""

from collections import defaultdict
from collections.abc import Callable

from sluicelib.faults import ensure
from sluicelib.grouping import Grouping
from sluicelib.settings import Settings
from sluicelib.tables import LATE, MAIN, Rows, Schema, Step, Tables, key_of, sort_rows
from sluicelib.values import TIME

LATENESS = int("{{ needle: lateness }}")

# One group's windows: from start and end to the positions of their rows in the input.
Windows = dict[tuple[int, int], list[int]]
# Given a row's position, its time and the watermark, puts it into windows and says if any took it.
Admit = Callable[[Windows, int, int, float], bool]


def _windowed(settings: Settings, schema: Schema, admit: Admit) -> Step:
    column = settings.column("time", schema)
    ensure(schema[column] == TIME, "bad-type")
    lateness = settings.at_least("lateness", 0, LATENESS)
    grouping = Grouping(settings, schema)
    labels = [("start", TIME), ("end", TIME), *grouping.by.items()]
    names = [name for name, _ in labels]

    def summarise(groups: dict[tuple, Windows], rows: Rows) -> Rows:
        summaries = []
        for key, windows in groups.items():
            for span, positions in windows.items():
                members = [rows[position] for position in sorted(positions)]
                values = dict(zip(names, span + key, strict=True))
                summaries.append(grouping.summarise(values, members))
        return sort_rows(summaries, dict.fromkeys(names, False))

    def apply(rows: Rows) -> Tables:
        groups: dict[tuple, Windows] = defaultdict(dict)
        late = []
        watermark = float("-inf")
        for position, row in enumerate(rows):
            time = row.values[column]
            windows = groups[key_of(row, grouping.by)]
            if time is not None and admit(windows, position, time, watermark):
                watermark = max(watermark, time - lateness)
            else:
                late.append(row)
        return {MAIN: summarise(groups, rows), LATE: late}

    return Step({MAIN: grouping.schema_after(*labels), LATE: schema}, apply)


def window(settings: Settings, schema: Schema) -> Step:
    size = settings.at_least("size", 1)
    slide = settings.at_least("slide", 1, size)
    ensure(slide <= size)

    def admit(windows: Windows, position: int, time: int, watermark: float) -> bool:
        starts = range(time - time % slide, max(time, watermark) - size, -slide)
        for start in starts:
            windows.setdefault((start, start + size), []).append(position)
        return bool(starts)

    return _windowed(settings, schema, admit)


def session(settings: Settings, schema: Schema) -> Step:
    gap = settings.at_least("gap", 1)

    def admit(windows: Windows, position: int, time: int, watermark: float) -> bool:
        reach = max(time, watermark)
        met = [(start, end) for start, end in windows if start < time + gap and end > reach]
        starts, ends = zip((time, time + gap), *met, strict=True)
        if max(ends) <= watermark:
            return False
        merged = [earlier for span in met for earlier in windows.pop(span)]
        windows[min(starts), max(ends)] = [*merged, position]
        return True

    return _windowed(settings, schema, admit)
