"""Read a journal's file into records."""

import datetime
from pathlib import Path
from typing import NamedTuple

from tallybook.faults import Invalid, Place, at
from tallybook.parsing import parse_date, parse_entry


class Record(NamedTuple):
    place: Place
    entry: tuple
    date: datetime.date


def read_journal(path):
    with at(Place(path, 0)):
        lines = _read_lines(path)
    return [_record(Place(path, number), words) for number, words in _journal_words(lines)]


def _record(place, words):
    with at(place):
        return Record(place, parse_entry(words), parse_date(words[0]))


def _journal_words(lines):
    for number, line in enumerate(lines, 1):
        if words := line.partition(";")[0].split():
            yield number, words


def _read_lines(path):
    try:
        return Path(path).read_text(encoding="utf-8-sig").split("\n")
    except (OSError, UnicodeError):
        raise Invalid("unreadable") from None
