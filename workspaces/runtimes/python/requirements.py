"""Read what a solution asks to have installed, without running any of it."""

import re
from dataclasses import dataclass
from pathlib import Path

from packaging.requirements import InvalidRequirement, Requirement

from workspaces.runtimes.manifests import from_toml, listed, read_manifest, table

_SCRIPT_BLOCK = re.compile(r"^# /// script\n((?:#(?: .*)?\n)+?)# ///$", re.MULTILINE)
_COMMENT = re.compile(r"(^|\s)#.*")


@dataclass(frozen=True)
class Requirements:
    """Lines for the installer. With paths, URLs or options they need the `project` they are from.

    `project_digest` then stands for that folder's content in the cache. Only with `editable`
    does `-e .` point at the workspace of whichever job uses the environment. Each Python of
    the environment imports the file `startup` first, as `_startup`. `constraints` hold versions
    back, and the packages in `without` are left out, whatever asks for them.
    """

    lines: tuple[str, ...] = ()
    project: Path | None = None
    project_digest: str = ""
    editable: bool = False
    startup: Path | None = None
    constraints: tuple[str, ...] = ()
    without: tuple[str, ...] = ()


def declared_by(project: Path, entry_file: str, digest: str) -> Requirements:
    """Gather requirements.txt, pyproject.toml's dependencies and the entry file's inline ones."""
    lines = lines_of(read_manifest(project, "requirements.txt"))
    others = _dependencies(table(from_toml(read_manifest(project, "pyproject.toml")), "project"))
    if block := _SCRIPT_BLOCK.search(read_manifest(project, entry_file)):
        others += _dependencies(from_toml(re.sub(r"(?m)^# ?", "", block[1])))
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


def lines_of(text: str) -> list[str]:
    """The lines of a requirements file, without comments."""
    return [line for raw in text.splitlines() if (line := _COMMENT.sub("", raw).strip())]


def _dependencies(project: dict[str, object]) -> list[str]:
    return [str(item) for item in listed(project.get("dependencies"))]
