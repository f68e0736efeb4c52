"""Days are kept as ISO text, which sorts as the calendar does."""

import datetime

from stockroomlib.faults import Fault


def parse(text: str) -> str:
    try:
        day = datetime.date.fromisoformat(text)
    except ValueError as error:
        raise Fault("bad-date", text) from error
    if day.isoformat() != text:
        raise Fault("bad-date", "write it as YYYY-MM-DD")
    return text


def or_today(date: str | None) -> str:
    return date or datetime.date.today().isoformat()
