"""Read a journal and the files that it includes into records, in the order they take effect."""

import datetime
from pathlib import Path
from typing import NamedTuple

from tallybook.faults import Invalid, Place, at, require
from tallybook.parsing import parse_date, parse_entry
from tallybook.spreadsheet import csv_words


class Record(NamedTuple):
    place: Place
    entry: tuple
    date: datetime.date


def read_journal(path):
    return sorted(_read_file(path, Place(path, 0), set()), key=lambda record: record.date)


def _read_file(path, named_at, seen):
    with at(named_at):
        lines = _read_lines(path)
        require(Path(path).resolve() not in seen, "duplicate-include")
    seen.add(Path(path).resolve())
    for number, words in csv_words(path, lines) if path.endswith(".csv") else _journal_words(lines):
        match words:
            case ["include", other]:
                yield from _read_file(str(Path(path).parent / other), Place(path, number), seen)
            case _:
                yield _record(Place(path, number), words)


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
