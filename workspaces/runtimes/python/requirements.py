"""Read what a solution asks to have installed, without running any of it."""

import re
import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from packaging.requirements import InvalidRequirement, Requirement

_SCRIPT_BLOCK = re.compile(r"^# /// script\n((?:#(?: .*)?\n)+?)# ///$", re.MULTILINE)
_COMMENT = re.compile(r"(^|\s)#.*")


@dataclass(frozen=True)
class Requirements:
    """Lines for the installer. With paths, URLs or options they need the `project` they are from.

    `project_digest` then stands for that folder's content in the cache. Only with `editable`
    does `-e .` point at the workspace of whichever job uses the environment. Each Python of
    the environment imports the file `startup` first, as `_startup`.
    """

    lines: tuple[str, ...] = ()
    project: Path | None = None
    project_digest: str = ""
    editable: bool = False
    startup: Path | None = None


def declared_by(project: Path, entry_file: str, digest: str) -> Requirements:
    """Gather requirements.txt, pyproject.toml's dependencies and the entry file's inline ones."""
    listed = _read(project, "requirements.txt").splitlines()
    lines = [line for raw in listed if (line := _COMMENT.sub("", raw).strip())]
    others = _dependencies(_toml(_read(project, "pyproject.toml")).get("project"))
    if block := _SCRIPT_BLOCK.search(_read(project, entry_file)):
        others += _dependencies(_toml(re.sub(r"(?m)^# ?", "", block[1])))
    if all(map(is_plain, lines + others)):
        return Requirements(tuple(sorted({*lines, *others})))
    included = ["-r requirements.txt"] if lines else []
    return Requirements((*included, *others), project, digest)


def is_plain(line: str) -> bool:
    """Whether a line only names a package on the index."""
    try:
        requirement = Requirement(line)
    except InvalidRequirement:
        return False
    return requirement.url is None and not requirement.name.endswith((".whl", ".zip", ".gz"))


def _read(project: Path, name: str) -> str:
    path = project / name
    try:
        # A link must not make us read a file of the host on the solution's behalf.
        if not path.resolve().is_relative_to(project.resolve()) or not path.is_file():
            return ""
    except (RuntimeError, OSError):  # A loop of links.
        return ""
    data = path.read_bytes()
    encoding = "utf-16" if data.startswith((b"\xff\xfe", b"\xfe\xff")) else "utf-8-sig"
    return data.decode(encoding, errors="replace").replace("\r\n", "\n")


def _toml(text: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError):
        return {}


def _dependencies(table: object) -> list[str]:
    listed = table.get("dependencies") if isinstance(table, dict) else None
    return [str(item) for item in listed] if isinstance(listed, list) else []
