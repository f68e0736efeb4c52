"""A time is a whole number of minutes since the start of the year 2000."""

from datetime import datetime, timedelta

EPOCH = datetime.fromisoformat("2000-01-01T00:00")
MINUTE = timedelta(minutes=1)


def to_minutes(moment: datetime) -> int:
    return (moment - EPOCH) // MINUTE


def to_datetime(time: int) -> datetime:
    return EPOCH + time * MINUTE


def to_text(time: int) -> str:
    return to_datetime(time).isoformat(timespec="minutes")
