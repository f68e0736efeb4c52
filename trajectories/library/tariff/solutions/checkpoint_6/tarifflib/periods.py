"""The days on which a statement is in force."""

from contextlib import suppress
from datetime import date
from typing import NamedTuple

from tarifflib.faults import Fault, Place
from tarifflib.tokens import Tokens


class Period(NamedTuple):
    place: Place
    start: date | None
    end: date | None

    def covers(self, day: date | None) -> bool:
        if day:
            return (self.start or day) <= day and not (self.end and self.end <= day)
        if self.start or self.end:
            raise Fault(self.place, "missing-date")
        return True


def parse_period(tokens: Tokens) -> Period:
    place = tokens.next.place
    start = _limit(tokens, "from", after=None)
    return Period(place, start, _limit(tokens, "until", after=start))


def parse_date(text: str, place: Place) -> date:
    with suppress(ValueError):
        day = date.fromisoformat(text)
        if day.isoformat() == text:
            return day
    raise Fault(place, "bad-date")


def _limit(tokens: Tokens, word: str, after: date | None) -> date | None:
    if not tokens.accept(word):
        return None
    token = tokens.expect("TEXT")
    day = parse_date(token.text.strip('"'), token.place)
    if after and day <= after:
        raise Fault(token.place, "bad-date")
    return day
