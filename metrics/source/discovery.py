"""Find the Python files of a folder. No ignore file or tool configuration in it has a say."""

import os
import re
from collections.abc import Iterator
from pathlib import Path, PurePath

from metrics.source.profiles import Profile

_SHEBANG = re.compile(rb"#!.*\b(python|pypy|uv run)")
_TEST_FILE = re.compile(r"test_.*|.*_test\.py|conftest\.py|tests\.py")


def python_files(root: Path, profile: Profile) -> Iterator[Path]:
    """Paths in order of their components. A folder that cannot be listed is given as well."""
    pending = [root]
    while pending:
        path = pending.pop()
        if not path.is_dir():
            yield path
            continue
        try:
            children = sorted(path.iterdir(), reverse=True)
            pending += [child for child in children if _is_wanted(child, profile)]
        except OSError:
            yield path


def is_python(path: Path, profile: Profile) -> bool:
    if path.suffix in (".py", ".pyw"):
        return True
    if path.suffix or not profile.reads_scripts or not os.access(path, os.R_OK):
        return False
    with path.open("rb") as file:
        return bool(_SHEBANG.match(file.readline(200)))


def is_test(path: PurePath) -> bool:
    return bool({"test", "tests"} & set(path.parts[:-1]) or _TEST_FILE.fullmatch(path.name))


def module_name(path: Path) -> str:
    """The file's stem, after the unbroken chain of packages above it."""
    names = [] if path.stem == "__init__" else [path.stem]
    for folder in path.parents:
        if not (folder / "__init__.py").exists():
            break
        names.append(folder.name)
    return ".".join(reversed(names))


def _is_wanted(path: Path, profile: Profile) -> bool:
    if path.is_symlink():
        return False
    if path.is_dir():
        return path.name not in profile.skipped_folders and not os.path.lexists(path / "pyvenv.cfg")
    return path.is_file() and is_python(path, profile)
