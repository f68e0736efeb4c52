"""What any snapshot's record says of its code."""

from collections.abc import Mapping

from metrics import Measurement
from metrics.source.programs import is_code

# Past this share of unreadable lines, figures for the rest would pass for figures for the whole.
MAX_UNREAD_SHARE = 0.1


def changed_lines(changes: Mapping[str, tuple[int, int]]) -> tuple[int, int]:
    """The lines of code that were added, and those that were removed."""
    code = [lines for path, lines in changes.items() if is_code(path)]
    return sum(lines[0] for lines in code), sum(lines[1] for lines in code)


def is_representative(measurement: Measurement) -> bool:
    counts_tests = measurement.test_sloc is None
    unread = [file.lines for file in measurement.skipped if counts_tests or not file.is_test]
    known = sum(lines for lines in unread if lines)
    return None not in unread and known <= MAX_UNREAD_SHARE * (measurement.sloc + known)
