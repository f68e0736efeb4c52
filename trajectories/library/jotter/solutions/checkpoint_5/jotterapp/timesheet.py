"""Time logged on a note."""

from typing import Any

from jotterapp.dates import parse_date
from jotterapp.notes import own_note
from jotterapp.web import ApiError, Request, Response, json_fields, json_response, text_field

MINUTES_IN_A_DAY = 1440


def parse_integer(name: str, value: object, lowest: int, highest: int) -> int:
    if type(value) is not int or not lowest <= value <= highest:
        raise ApiError(400, f"{name} must be an integer from {lowest} to {highest}")
    return value


def parse_entry(fields: dict[str, Any]) -> dict[str, Any]:
    date = parse_date("date", text_field(fields, "date"))
    minutes = parse_integer("minutes", fields.get("minutes"), 1, MINUTES_IN_A_DAY)
    billable = parse_integer("billable_minutes", fields.get("billable_minutes", 0), 0, minutes)
    return {"date": date, "minutes": minutes, "billable_minutes": billable}


def add_entry(request: Request, note_id: str) -> Response:
    note = own_note(request, note_id)
    entry = parse_entry(json_fields(request))
    entry_id = request.db.execute(
        "INSERT INTO time_entries (note_id, date, minutes, billable_minutes) VALUES (?, ?, ?, ?)",
        (note["id"], entry["date"], entry["minutes"], entry["billable_minutes"]),
    ).lastrowid
    return json_response(201, {"id": entry_id, **entry})


def list_entries(request: Request, note_id: str) -> Response:
    note = own_note(request, note_id)
    entries = request.db.execute(
        "SELECT id, date, minutes, billable_minutes FROM time_entries"
        " WHERE note_id = ? ORDER BY date, id",
        (note["id"],),
    )
    return json_response(200, {"entries": [dict(entry) for entry in entries]})


def delete_entry(request: Request, note_id: str, entry_id: str) -> Response:
    note = own_note(request, note_id)
    deleted = request.db.execute(
        "DELETE FROM time_entries WHERE id = ? AND note_id = ?", (entry_id, note["id"])
    ).rowcount
    if not deleted:
        raise ApiError(404, "no such entry")
    return Response(204)
