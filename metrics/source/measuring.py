"""Measure a folder or a file."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path

from metrics.errors import MeasureError
from metrics.source.examining import Examiner
from metrics.source.files import Files, FolderFiles
from metrics.source.profiles import PROFILES, SCBENCH, WORKSPACE
from metrics.source.programs import other_languages, other_source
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
        examiner = Examiner(chosen, cache, jobs)
        return _survey(FolderFiles(root), examiner, exclude).measurement()
    if root.is_file() and Roles(chosen).could_be_code(root.name):
        # A file that the user named is the subject, even when it is a test or is generated.
        examiner = Examiner(replace(chosen, trusts_labels=False), cache)
        result = Survey.of(FolderFiles(root.parent), {root.name: "source"}, examiner).measurement()
        if result.files or result.skipped:
            return result
    raise MeasureError(f"{path}: no folder or source file here. Name one that exists.")


def survey_snapshot(files: Files, executed: Collection[str] = ()) -> Survey:
    """Survey an agent's workspace. Files that were `executed` are Python source, by any name."""
    return _survey(files, Examiner(WORKSPACE, cache=True), executed=executed)


def survey_as_scbench(files: Files) -> Survey:
    return _survey(files, Examiner(SCBENCH, cache=True))


def _survey(
    files: Files, examiner: Examiner, exclude: Sequence[str] = (), executed: Collection[str] = ()
) -> Survey:
    paths, rules = files.paths(examiner.profile), Roles(examiner.profile, exclude)
    ran = [path for path in paths if printable(path) in executed] if executed else []
    roles = _roles(paths, rules)
    roles.update((path, "source") for path in ran)
    survey = Survey.of(files, roles, examiner, as_python=ran)
    if not examiner.profile.reads_all_languages:
        return survey
    others = [path for path in other_source(paths, rules) if path not in roles]
    return replace(survey, other_languages=other_languages(others, files.filled_lines))


def _roles(paths: Sequence[str], rules: Roles) -> dict[str, Role]:
    marked = marked_folders(paths)
    # A folder that cannot be listed may hold source.
    found = {
        path: rules.of(f"{path}_.py" if path.endswith("/") else path, marked) for path in paths
    }
    return {path: role for path, role in found.items() if role}
