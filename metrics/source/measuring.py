"""Measure a folder or a file."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path

from metrics.errors import MeasureError
from metrics.source.examining import Examiner
from metrics.source.files import Files, FolderFiles
from metrics.source.profiles import PROFILES, SCBENCH, WORKSPACE, Profile
from metrics.source.results import Measurement
from metrics.source.roles import Role, Roles, marked_folders
from metrics.source.survey import Survey
from workspaces.contents import printable


def measure(
    path: str | Path,
    *,
    profile: str = "strict",
    cache: bool = True,
    exclude: Sequence[str] = (),
    workspace: bool = False,
    jobs: int = 1,
) -> Measurement:
    """Measure the source at `path`. Files that cannot be read are listed in `skipped`.

    In an agent's `workspace`, no ignore file, folder name or header can set code aside.
    """
    if profile not in PROFILES:
        raise MeasureError(f"unknown profile '{profile}'. Choose from: {', '.join(PROFILES)}.")
    root, chosen = Path(path).resolve(), PROFILES[profile]
    if root.is_dir():
        chosen = replace(chosen, trusts_labels=False) if workspace else chosen
        files = FolderFiles(root)
        roles = _roles(files.paths(chosen), chosen, exclude)
        return Survey.of(files, roles, Examiner(chosen, cache, jobs)).measurement()
    if root.is_file() and Roles(chosen).could_be_code(root.name):
        # A file that the user named is the subject, even when it is a test or is generated.
        examiner = Examiner(replace(chosen, trusts_labels=False), cache)
        result = Survey.of(FolderFiles(root.parent), {root.name: "source"}, examiner).measurement()
        if result.files or result.skipped:
            return result
    raise MeasureError(f"{path}: no folder or source file here. Name one that exists.")


def survey_snapshot(files: Files, executed: Collection[str] = ()) -> Survey:
    """Survey an agent's workspace. Files that were `executed` are Python source, by any name."""
    paths = files.paths(WORKSPACE)
    ran = [path for path in paths if printable(path) in executed] if executed else []
    roles = _roles(paths, WORKSPACE, ())
    roles.update((path, "source") for path in ran)
    return Survey.of(files, roles, Examiner(WORKSPACE, cache=True), as_python=ran)


def survey_as_scbench(files: Files) -> Survey:
    roles = _roles(files.paths(SCBENCH), SCBENCH, ())
    return Survey.of(files, roles, Examiner(SCBENCH, cache=True))


def _roles(paths: Sequence[str], profile: Profile, exclude: Sequence[str]) -> dict[str, Role]:
    roles = Roles(profile, exclude)
    marked = marked_folders(paths)
    # A folder that cannot be listed may hold source.
    found = {
        path: roles.of(f"{path}_.py" if path.endswith("/") else path, marked) for path in paths
    }
    return {path: role for path, role in found.items() if role}
