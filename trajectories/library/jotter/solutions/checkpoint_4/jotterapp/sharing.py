"""Public links to notes."""

import html
import secrets

from jotterapp.notes import own_note
from jotterapp.web import ApiError, Request, Response, json_response

PAGE = """\
<!doctype html>
<html>
<head><meta charset="utf-8"><title>{title}</title></head>
<body>
<h1>{title}</h1>
<pre>
{body}</pre>
</body>
</html>
"""


def share(request: Request, note_id: str) -> Response:
    note = own_note(request, note_id)
    request.db.execute(
        "INSERT OR IGNORE INTO links (note_id, key) VALUES (?, ?)",
        (note["id"], secrets.token_urlsafe(24)),
    )
    link = request.db.execute("SELECT key FROM links WHERE note_id = ?", (note["id"],)).fetchone()
    return json_response(200, {"url": f"/shared/{link['key']}"})


def revoke(request: Request, note_id: str) -> Response:
    note = own_note(request, note_id)
    deleted = request.db.execute("DELETE FROM links WHERE note_id = ?", (note["id"],)).rowcount
    if not deleted:
        raise ApiError(404, "the note has no link")
    return Response(204)


def shared_page(request: Request, key: str) -> Response:
    note = request.db.execute(
        "SELECT title, body FROM links JOIN notes ON notes.id = note_id WHERE key = ?", (key,)
    ).fetchone()
    if note is None:
        raise ApiError(404, "no such link")
    page = PAGE.format(title=html.escape(note["title"]), body=html.escape(note["body"]))
    return Response(200, page.encode(), "text/html; charset=utf-8")
