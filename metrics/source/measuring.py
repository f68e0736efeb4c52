"""Measure a folder or a file."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from metrics.errors import MeasureError
from metrics.source.examining import Examiner
from metrics.source.facts import FileFacts, Generated, Reading, Unit
from metrics.source.files import Files, FolderFiles
from metrics.source.languages import BY_SUFFIX
from metrics.source.profiles import PROFILES, SCBENCH, WORKSPACE, Profile
from metrics.source.results import Measurement, SetAside
from metrics.source.roles import Role, Roles, imported_tests, marked_folder, suffix_of
from metrics.source.tree import Tree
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
        return _measure(files, roles, Examiner(chosen, cache, jobs))
    if root.is_file() and Roles(chosen).could_be_code(root.name):
        # A file that the user named is the subject, even when it is a test or is generated.
        examiner = Examiner(replace(chosen, trusts_labels=False), cache)
        result = _measure(FolderFiles(root.parent), {root.name: "source"}, examiner)
        if result.files or result.skipped:
            return result
    raise MeasureError(f"{path}: no folder or source file here. Name one that exists.")


def measure_snapshot(files: Files, executed: Collection[str] = ()) -> Measurement:
    """Measure an agent's workspace. Files that were `executed` are Python source, by any name."""
    roles, ran = _snapshot_roles(files, executed)
    return _measure(files, roles, Examiner(WORKSPACE, cache=True), as_python=ran)


def measure_as_scbench(files: Files) -> Measurement:
    roles = _roles(files.paths(SCBENCH), SCBENCH, ())
    return _measure(files, roles, Examiner(SCBENCH, cache=True))


def snapshot_readings(
    files: Files, executed: Collection[str] = ()
) -> tuple[dict[str, Reading], set[str]]:
    """The readings from which a workspace is measured, and which of them are of tests."""
    roles, ran = _snapshot_roles(files, executed)
    readings = _readings(files, roles, Examiner(WORKSPACE, cache=True), ran)
    return readings, _tests(roles, readings, WORKSPACE)


def _snapshot_roles(files: Files, executed: Collection[str]) -> tuple[dict[str, Role], list[str]]:
    paths = files.paths(WORKSPACE)
    ran = [path for path in paths if printable(path) in executed] if executed else []
    roles = _roles(paths, WORKSPACE, ())
    roles.update((path, "source") for path in ran)
    return roles, ran


def _measure(
    files: Files, roles: Mapping[str, Role], examiner: Examiner, as_python: Collection[str] = ()
) -> Measurement:
    readings = _readings(files, roles, examiner, as_python)
    if not examiner.profile.counts_all_code:
        readings = _without_namesakes(files, readings)
    tree, tests = Tree(examiner.profile), _tests(roles, readings, examiner.profile)
    for path, reading in readings.items():
        tree.put(path, reading, is_test=path in tests)
    return replace(tree.measurement(), set_aside=tuple(_set_aside(files, roles, readings)))


def _roles(paths: Sequence[str], profile: Profile, exclude: Sequence[str]) -> dict[str, Role]:
    roles = Roles(profile, exclude)
    marked = dict(filter(None, map(marked_folder, paths)))
    # A folder that cannot be listed may hold source.
    found = {
        path: roles.of(f"{path}_.py" if path.endswith("/") else path, marked) for path in paths
    }
    return {path: role for path, role in found.items() if role}


def _readings(
    files: Files, roles: Mapping[str, Role], examiner: Examiner, as_python: Collection[str]
) -> dict[str, Reading]:
    own = [name for name, role in roles.items() if role in ("source", "test")]
    suffixes = {name: ".py" if name in as_python else suffix_of(name) for name in own}
    return files.examine(suffixes, examiner)


def _tests(
    roles: Mapping[str, Role], readings: Mapping[str, Reading], profile: Profile
) -> set[str]:
    tests = {path for path in readings if roles[path] == "test"}
    if profile.sets_tests_apart and not profile.trusts_labels:
        imports = {path: r.imports for path, r in readings.items() if isinstance(r, FileFacts)}
        tests -= imported_tests(imports, tests)
    return tests


def _without_namesakes(files: Files, readings: Mapping[str, Reading]) -> dict[str, Reading]:
    """The units that scb-check would count.

    scb-check keeps only the last definition of each qualified name.
    """
    read = {path: facts for path, facts in readings.items() if isinstance(facts, FileFacts)}
    last: dict[str, tuple[str, Unit]] = {}
    for path, facts in read.items():
        module = files.module_name(path)
        last |= {f"{module}.{unit.name}": (path, unit) for unit in facts.units}
    kept = {path: facts._replace(units=[]) for path, facts in read.items()}
    for path, unit in last.values():
        kept[path].units.append(unit)
    return {**readings, **kept}


def _set_aside(
    files: Files, roles: Mapping[str, Role], readings: Mapping[str, Reading]
) -> Iterator[SetAside]:
    unread = [path for path in roles if path not in readings and suffix_of(path) in BY_SUFFIX]
    lines = dict(zip(unread, files.filled_lines(unread), strict=True))
    for path, role in roles.items():
        if isinstance(reading := readings.get(path), Generated):
            yield SetAside(printable(path), "generated", reading.lines)
        elif path in lines:
            yield SetAside(printable(path), role, lines[path])
