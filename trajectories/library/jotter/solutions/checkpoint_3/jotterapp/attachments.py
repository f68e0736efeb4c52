"""Files attached to a note."""

from pathlib import Path
from typing import Any

from jotterapp.files import attachment_path, note_folder, write_file
from jotterapp.notes import own_note
from jotterapp.web import ApiError, Request, Response, json_response


def own_attachment(request: Request, note_id: str, name: str) -> Path:
    path = attachment_path(request.data, own_note(request, note_id)["id"], name)
    if not path.is_file():
        raise ApiError(404, "no such attachment")
    return path


def show_attachment(path: Path) -> dict[str, Any]:
    return {"name": path.name, "size": path.stat().st_size}


def upload(request: Request, note_id: str) -> Response:
    note = own_note(request, note_id)
    path = attachment_path(request.data, note["id"], request.query.get("name", ""))
    if len(request.body) > request.settings.max_attachment_bytes:
        raise ApiError(413, "the attachment is too large")
    write_file(request.data, path, request.body)
    return json_response(201, show_attachment(path))


def list_attachments(request: Request, note_id: str) -> Response:
    folder = note_folder(request.data, own_note(request, note_id)["id"])
    attachments = [show_attachment(path) for path in sorted(folder.glob("*"))]
    return json_response(200, {"attachments": attachments})


def download(request: Request, note_id: str, name: str) -> Response:
    content = own_attachment(request, note_id, name).read_bytes()
    return Response(200, content, "application/octet-stream")


def delete_attachment(request: Request, note_id: str, name: str) -> Response:
    own_attachment(request, note_id, name).unlink()
    return Response(204)
