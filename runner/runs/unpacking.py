"""Copy a folder or a zip that someone has handed in, and find the project in it."""

import lzma
import shutil
import stat
import zipfile
import zlib
from pathlib import Path, PurePosixPath
from typing import IO

from runner.agents.manual import PROMPT, WORKSPACE
from runner.errors import RunError
from workspaces.contents import MAX_ENTRIES
from workspaces.files import is_folder, make_folders, mirror, overlay, remove
from workspaces.processes import MIB

_LITTER = ("__MACOSX", ".DS_Store")
_BAD_ZIP = (
    *(zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError),
    *(RuntimeError, OSError, ValueError),
)
_LONGEST_LINK = 4096


def unpack(source: Path, target: Path, entry_file: str, max_bytes: int) -> Path:
    target.mkdir()
    if source.is_dir():
        overlay(source, target)
        project = _project_in(target, entry_file).relative_to(target)
        mirror(source / project / ".git", target / project / ".git")
    elif source.is_file():
        try:
            _extract(source, target, max_bytes)
        except _BAD_ZIP as error:
            raise RunError(
                f"{source}: cannot unpack this ({error}). Hand in a folder or a plain zip."
            ) from error
    else:
        raise RunError(f"{source}: there is nothing here. Name a folder or a zip.")
    return _project_in(target, entry_file)


def _extract(source: Path, target: Path, max_bytes: int) -> None:
    with zipfile.ZipFile(source) as archive:
        members = archive.infolist()
        if (
            sum(member.file_size for member in members) > max_bytes
            or len(members) > 4 * MAX_ENTRIES
        ):
            raise ValueError(f"it holds over {max_bytes // MIB:,} MiB or {4 * MAX_ENTRIES:,} files")
        for member in members:
            name = PurePosixPath(member.filename.replace("\\", "/"))
            if name.is_absolute() or ".." in name.parts:
                raise ValueError(f"{name} would land outside the project")
            if not member.filename.endswith(("/", "\\")) and not set(name.parts) & set(_LITTER):
                make_folders(target, Path(name.parent))
                with archive.open(member) as content:
                    _write(target / name, content, member.external_attr >> 16)


def _write(path: Path, content: IO[bytes], mode: int) -> None:
    remove(path)
    if stat.S_ISLNK(mode):
        path.symlink_to(content.read(_LONGEST_LINK).decode())
        return
    with path.open("wb") as file:
        shutil.copyfileobj(content, file)
    path.chmod(0o755 if mode & stat.S_IXUSR else 0o644)


def _project_in(folder: Path, entry_file: str) -> Path:
    """Look through the folders that zipping wraps around a project, if they lead to it."""
    inner = folder
    while not (inner / entry_file).exists():
        children = [child for child in inner.iterdir() if child.name not in _LITTER]
        if (inner / PROMPT).is_file() and is_folder(inner / WORKSPACE):
            return inner / WORKSPACE
        if len(children) != 1 or not is_folder(children[0]):
            return folder
        inner = children[0]
    return inner
