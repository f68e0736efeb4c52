"""Start a new trajectory from a small one that works, or from a project's own suite."""

import json
import os
import re
import string
import uuid
from pathlib import Path

from trajectories.errors import TrajectoryError
from trajectories.layout import checked_name
from trajectories.suites import Suite
from workspaces import WorkspaceError
from workspaces.contents import list_contents
from workspaces.files import files_under, make_folders, overlay, scratch_folder
from workspaces.git.command import read_git
from workspaces.runtimes.registry import RUNTIMES, RuntimeName, runtime_of

_SCAFFOLD = Path(__file__).with_name("scaffold")
_FOR_A_SUITE = Path(__file__).with_name("suite_scaffold")
_ENTRY_FILE = "wordcount.py"


def scaffold(folder: Path, starter: Path | None = None) -> list[str]:
    """Write the whole trajectory or nothing. Returns the files of `starter` that were left out."""
    folder = folder.expanduser().resolve()
    checked_name(folder.name, folder)
    if os.path.lexists(folder) and (not folder.is_dir() or any(folder.iterdir())):
        raise TrajectoryError(f"{folder}: this holds something already. Name a new folder.")
    files = _starter_files(starter) if starter else []
    folder.parent.mkdir(parents=True, exist_ok=True)
    with scratch_folder(str(folder.parent)) as scratch:
        if starter and (runtime := runtime_of(files)) != "other" and _has_tests(files, runtime):
            _write_for_suite(scratch, runtime, starter)
        else:
            _write_example(scratch, entry_file=_unused_name(files))
        left_out = _copy(starter, files, scratch / "starter") if starter else []
        folder.mkdir(exist_ok=True)
        for part in list(scratch.iterdir()):
            part.rename(folder / part.name)
    return left_out


def _starter_files(starter: Path) -> list[str]:
    """The files to copy as starter code.

    Of a repository, only what it tracks: the rest may hold keys.
    """
    if not starter.is_dir():
        raise TrajectoryError(f"{starter}: no such folder. Name the code to start from.")
    try:
        files = list(map(os.fsdecode, read_git(starter, "ls-files", "-z").split(b"\0")[:-1]))
    except WorkspaceError as error:
        if os.path.lexists(starter / ".git"):
            raise TrajectoryError(f"{starter}: {error}.") from error
        files = []
    if not files and not os.path.lexists(starter / ".git"):
        files = list(map(str, list_contents(starter, ()).sizes))
    if not files:
        raise TrajectoryError(f"{starter}: there is no file to start from. Commit some first.")
    return files


def _has_tests(files: list[str], runtime: RuntimeName) -> bool:
    suite = Suite(RUNTIMES[runtime].test_files)
    return any(
        suite.holds(path) and re.search("test|spec", path) and "requirements" not in path
        for path in files
    )


def _write_for_suite(folder: Path, runtime: RuntimeName, project: Path) -> None:
    """A first amendment that the project's own suite can grade: a clean-up."""
    values = {
        "RUNTIME": runtime,
        "FILES": json.dumps(RUNTIMES[runtime].test_files),
        "NAMES": json.dumps(sorted(RUNTIMES[runtime].published_names(project))),
        "SETUP": json.dumps(RUNTIMES[runtime].default_setup(project)),
    }
    for path in files_under(_FOR_A_SUITE):
        text = string.Template(path.read_text("utf-8")).substitute(values)
        (folder / path.name.removesuffix(".template")).write_text(text, encoding="utf-8")


def _unused_name(files: list[str]) -> str:
    name = _ENTRY_FILE
    while name in files:
        name = f"new_{name}"
    return name


def _write_example(folder: Path, entry_file: str) -> None:
    marker = str(uuid.uuid4())
    for path in files_under(_SCAFFOLD):
        target = folder / str(path.relative_to(_SCAFFOLD)).replace(_ENTRY_FILE, entry_file)
        target.parent.mkdir(parents=True, exist_ok=True)
        text = path.read_text("utf-8").replace("MARKER_ID", marker)
        target.write_text(text.replace(_ENTRY_FILE, entry_file), encoding="utf-8")


def _copy(source: Path, files: list[str], target: Path) -> list[str]:
    """Copy the starter's files.

    Submodules and deleted files are left out, and so is any link that leads outside.
    """
    left_out = []
    target.mkdir()
    for name in files:
        path = source / name
        if not path.resolve().is_relative_to(source.resolve()) or not path.is_file():
            left_out.append(name)
            continue
        make_folders(target, Path(name).parent)
        overlay(path, target / name)
    return left_out
