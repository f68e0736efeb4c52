"""Dates stay text, since YYYY-MM-DD sorts as the calendar does."""

from datetime import date

from jotterapp.web import ApiError


def parse_date(name: str, text: str) -> str:
    try:
        valid = date.fromisoformat(text).isoformat() == text
    except ValueError:
        valid = False
    if not valid:
        raise ApiError(400, f"{name} must be a day of the calendar, written YYYY-MM-DD")
    return text
