"""Totals of a user's time."""

from datetime import date

from jotterapp.dates import parse_date
from jotterapp.tokens import current_user
from jotterapp.web import ApiError, Request, Response, json_response


def parse_range(query: dict[str, str]) -> tuple[str, str]:
    first = parse_date("from", query.get("from", date.min.isoformat()))
    last = parse_date("to", query.get("to", date.max.isoformat()))
    if first > last:
        raise ApiError(400, "from must not be later than to")
    return first, last


def report(request: Request) -> Response:
    user = current_user(request)
    first, last = parse_range(request.query)
    notes = request.db.execute(
        "SELECT note_id, title, SUM(minutes) AS minutes, SUM(billable_minutes) AS billable_minutes"
        " FROM time_entries JOIN notes ON notes.id = note_id"
        " WHERE owner_id = ? AND date BETWEEN ? AND ? GROUP BY note_id ORDER BY note_id",
        (user["id"], first, last),
    ).fetchall()
    totals = {
        "minutes": sum(note["minutes"] for note in notes),
        "billable_minutes": sum(note["billable_minutes"] for note in notes),
    }
    return json_response(200, {**totals, "notes": [dict(note) for note in notes]})
