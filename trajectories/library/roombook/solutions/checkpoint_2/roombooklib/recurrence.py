"""The days on which a series meets."""

import calendar
import itertools
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from typing import Any

from roombooklib import fields, times
from roombooklib.faults import require

MOST_OCCURRENCES = int("{{ needle: most }}")
WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
READERS = {
    "unit": fields.text("day|week|month"),
    "interval": fields.whole(1, 12),
    "weekdays": fields.distinct(fields.text("|".join(WEEKDAYS), WEEKDAYS.index), 1),
    "count": fields.positive,
    "until": fields.day,
    "skip": fields.distinct(fields.day, 0),
}


@dataclass(frozen=True)
class Rule:
    unit: str
    interval: int = 1
    weekdays: Collection[int] = ()
    count: int | None = None
    until: date = date.max
    skip: Collection[date] = ()

    def starts(self, start: int) -> list[int]:
        first = times.to_datetime(start)
        kept = (day for day in self.days(first.date()) if day not in self.skip)
        days = list(itertools.islice(kept, MOST_OCCURRENCES + 1))
        require(days, "no_dates")
        require(len(days) <= MOST_OCCURRENCES, "too_many")
        return [times.to_minutes(datetime.combine(day, first.time())) for day in days]

    def days(self, first: date) -> Iterator[date]:
        """The days from the first to the rule's end, skipped ones included."""
        steps = itertools.count(step=self.interval)
        endless = (day for step in steps for day in self.days_in(first, step) if day >= first)
        for counted, day in enumerate(endless):
            if counted == self.count or day > self.until:
                break
            yield day

    def days_in(self, first: date, step: int) -> list[date]:
        """The days picked in the day, week or month so many after that of the first."""
        if self.unit == "day":
            return [first + timedelta(days=step)]
        if self.unit == "week":
            weekdays = sorted(self.weekdays) or [first.weekday()]
            return [first + timedelta(weeks=step, days=each - first.weekday()) for each in weekdays]
        years, months = divmod(first.month - 1 + step, 12)
        year, month = first.year + years, months + 1
        _, length = calendar.monthrange(year, month)
        return [date(year, month, first.day)] if first.day <= length else []


def read(value: Any) -> Rule:
    given = fields.read(value, READERS, "unit")
    require(("count" in given) != ("until" in given))
    require(given["unit"] == "week" or "weekdays" not in given)
    return Rule(**given)
