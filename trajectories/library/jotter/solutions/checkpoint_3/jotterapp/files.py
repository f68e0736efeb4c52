"""Where attachments are kept on disk. The backup job relies on this layout."""

import re
import shutil
from pathlib import Path

from jotterapp.web import ApiError

MAX_NAME_BYTES = 100
FORBIDDEN = re.compile(r"[/\\\x00-\x1f\x7f]")


def note_folder(data: Path, note_id: int) -> Path:
    return data / "attachments" / str(note_id)


def attachment_path(data: Path, note_id: int, name: str) -> Path:
    if not is_plain_name(name):
        raise ApiError(400, "the name must be a plain file name")
    return note_folder(data, note_id) / name


def is_plain_name(name: str) -> bool:
    fits = len(name.encode()) <= MAX_NAME_BYTES
    return fits and name not in ("", ".", "..") and not FORBIDDEN.search(name)


def write_file(data: Path, path: Path, content: bytes) -> None:
    """Writes elsewhere first, so that the backup job never sees half a file."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = data / "upload.tmp"
    draft.write_bytes(content)
    draft.replace(path)


def remove_note_folder(data: Path, note_id: int) -> None:
    folder = note_folder(data, note_id)
    if folder.exists():
        shutil.rmtree(folder)
