"""Measure a folder or a file."""

import hashlib
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from metrics.errors import MeasureError
from metrics.source.analysis import filled_lines
from metrics.source.discovery import files_in, module_name
from metrics.source.examining import Examiner, Key
from metrics.source.facts import MAX_FILE_BYTES, FileFacts, Generated, Reading, Unit, Unread
from metrics.source.languages import BY_SUFFIX
from metrics.source.profiles import PROFILES, WORKSPACE, Profile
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
        roles = _roles(files_in(root, chosen), chosen, exclude)
        return _measure(root, roles, Examiner(chosen, cache, jobs))
    if root.is_file() and Roles(chosen).could_be_code(root.name):
        # A file that the user named is the subject, even when it is a test or is generated.
        examiner = Examiner(replace(chosen, trusts_labels=False), cache)
        result = _measure(root.parent, {root.name: "source"}, examiner)
        if result.files or result.skipped:
            return result
    raise MeasureError(f"{path}: no folder or source file here. Name one that exists.")


def measure_snapshot(root: Path, executed: Collection[str] = ()) -> Measurement:
    """Measure an agent's workspace. Files that were `executed` are Python source, by any name."""
    paths = files_in(root, WORKSPACE)
    ran = [path for path in paths if printable(path) in executed]
    roles = _roles(paths, WORKSPACE, ())
    roles.update((path, "source") for path in ran)
    return _measure(root, roles, Examiner(WORKSPACE, cache=True), as_python=ran)


def _measure(
    folder: Path, roles: Mapping[str, Role], examiner: Examiner, as_python: Collection[str] = ()
) -> Measurement:
    own = [name for name, role in roles.items() if role in ("source", "test")]
    suffixes = {name: ".py" if name in as_python else suffix_of(name) for name in own}
    readings = _examine(folder, suffixes, examiner)
    if not examiner.profile.counts_all_code:
        readings = _without_namesakes(folder, readings)
    set_aside = tuple(_set_aside(folder, roles, readings))
    return replace(_tree(roles, readings, examiner.profile).measurement(), set_aside=set_aside)


def _roles(paths: Sequence[str], profile: Profile, exclude: Sequence[str]) -> dict[str, Role]:
    roles = Roles(profile, exclude)
    marked = dict(filter(None, map(marked_folder, paths)))
    # A folder that cannot be listed may hold source.
    found = {
        path: roles.of(f"{path}_.py" if path.endswith("/") else path, marked) for path in paths
    }
    return {path: role for path, role in found.items() if role}


def _read(file: Path) -> bytes:
    with file.open("rb") as stream:
        return stream.read(MAX_FILE_BYTES + 1)


def _examine(folder: Path, suffixes: Mapping[str, str], examiner: Examiner) -> dict[str, Reading]:
    """Each file's reading, in the language that its suffix here stands for."""
    readings: dict[str, Reading] = dict.fromkeys(suffixes)
    contents: dict[Key, bytes] = {}
    keys = {}
    for path, suffix in suffixes.items():
        try:
            content = _read(folder / path)
        except OSError as error:
            if suffix in BY_SUFFIX or path.endswith("/"):
                readings[path] = Unread(f"cannot be read: {error.strerror}", None, None)
            continue
        if suffix in BY_SUFFIX or content.startswith(b"#!"):
            keys[path] = Key(hashlib.sha256(content).hexdigest(), suffix)
            contents[keys[path]] = content
    examined = examiner.examine(list(contents), lambda keys: map(contents.pop, keys))
    return readings | {path: examined[key] for path, key in keys.items()}


def _tree(roles: Mapping[str, Role], readings: Mapping[str, Reading], profile: Profile) -> Tree:
    tests = {path for path in readings if roles[path] == "test"}
    if profile.sets_tests_apart and not profile.trusts_labels:
        imports = {path: r.imports for path, r in readings.items() if isinstance(r, FileFacts)}
        tests -= imported_tests(imports, tests)
    tree = Tree(profile)
    for path, reading in readings.items():
        tree.put(path, reading, is_test=path in tests)
    return tree


def _without_namesakes(folder: Path, readings: Mapping[str, Reading]) -> dict[str, Reading]:
    """The units that scb-check would count.

    scb-check keeps only the last definition of each qualified name.
    """
    files = {path: facts for path, facts in readings.items() if isinstance(facts, FileFacts)}
    last: dict[str, tuple[str, Unit]] = {}
    for path, facts in files.items():
        module = module_name(folder / path)
        last |= {f"{module}.{unit.name}": (path, unit) for unit in facts.units}
    kept = {path: facts._replace(units=[]) for path, facts in files.items()}
    for path, unit in last.values():
        kept[path].units.append(unit)
    return {**readings, **kept}


def _set_aside(
    folder: Path, roles: Mapping[str, Role], readings: Mapping[str, Reading]
) -> Iterator[SetAside]:
    for path, role in roles.items():
        if isinstance(reading := readings.get(path), Generated):
            yield SetAside(printable(path), "generated", reading.lines)
        elif path not in readings and suffix_of(path) in BY_SUFFIX:
            try:
                yield SetAside(printable(path), role, filled_lines(_read(folder / path)))
            except OSError:
                yield SetAside(printable(path), role, 0)
