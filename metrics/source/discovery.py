"""List the files of a folder that may hold its code."""

import os
from collections.abc import Iterator
from operator import attrgetter
from pathlib import Path

from metrics.errors import MeasureError
from metrics.source.profiles import Profile
from metrics.source.roles import ENVIRONMENT_MARK
from workspaces.errors import WorkspaceError
from workspaces.git.command import read_git


def files_in(root: Path, profile: Profile) -> list[str]:
    """Regular files, in order of their components. A folder that cannot be listed ends in /."""
    known = _known_to_git(root) if profile.trusts_labels else None
    found = _walk(root, profile) if known is None else known
    return sorted(found, key=lambda path: path.split("/"))


def _walk(root: Path, profile: Profile) -> Iterator[str]:
    pending = [""]
    while pending:
        folder = pending.pop()
        try:
            entries = list(os.scandir(f"{root}/{folder}"))
        except OSError:
            yield folder or "./"
            continue
        if folder and ENVIRONMENT_MARK in map(attrgetter("name"), entries):
            continue
        for entry in entries:
            if entry.is_file(follow_symlinks=False):
                yield folder + entry.name
            elif entry.is_dir(follow_symlinks=False) and entry.name not in profile.skipped_folders:
                pending.append(f"{folder}{entry.name}/")


def _known_to_git(root: Path) -> set[str] | None:
    """What is tracked, or not ignored. None outside a repository, or in an ignored folder."""
    if not any(os.path.lexists(folder / ".git") for folder in (root, *root.parents)):
        return None
    try:
        listing = read_git(root, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
    except WorkspaceError as error:
        if "not a git repository" in str(error):
            return None
        raise MeasureError(
            f"{root}: cannot tell what this repository ignores ({error}). Fix that, or pass "
            "--workspace to count every file."
        ) from error
    paths = set(map(os.fsdecode, listing.split(b"\0")[:-1]))
    if not paths and not os.path.lexists(root / ".git"):
        return None
    return {path for path in paths if _is_regular(root / path)}


def _is_regular(path: Path) -> bool:
    try:
        return path.is_file() and not path.is_symlink()
    except PermissionError:
        return True
