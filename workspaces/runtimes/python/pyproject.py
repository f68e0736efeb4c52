"""What a pyproject.toml asks for, in the standard's tables or in Poetry's."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from packaging.specifiers import InvalidSpecifier, SpecifierSet

from workspaces.interpreters import Interpreter
from workspaces.runtimes.manifests import listed, table
from workspaces.sandboxes import Sandbox

_PYTHONS = (None, "3.12", "3.13", "3.14", "3.11", "3.10")


def interpreter_for(
    sandbox: Sandbox, pyproject: dict[str, Any], preferred: str | None = None
) -> Interpreter:
    """An installed Python that the project accepts, or else Longwatch's own."""
    poetry = _specifier(table(pyproject, "tool", "poetry", "dependencies").get("python"))
    with suppress(InvalidSpecifier):
        wanted = SpecifierSet(str(table(pyproject, "project").get("requires-python", poetry)))
        for python in map(sandbox.python, (preferred, *_PYTHONS)):
            if wanted.contains(python.version, prereleases=True):
                return python
    return sandbox.python(None)


def dependencies_of(pyproject: dict[str, Any]) -> list[str]:
    """What the project needs to run."""
    standard = _texts(table(pyproject, "project").get("dependencies"))
    return standard or list(_from_poetry(table(pyproject, "tool", "poetry", "dependencies")))


def groups_of(pyproject: dict[str, Any]) -> Iterator[tuple[str, list[str]]]:
    """Each extra and each group of dependencies, with its name."""
    groups, poetry = table(pyproject, "dependency-groups"), table(pyproject, "tool", "poetry")
    for name, items in table(pyproject, "project", "optional-dependencies").items():
        yield name, _texts(items)
    for name in groups:
        yield name, list(_group(groups, name, frozenset()))
    for name in table(poetry, "group"):
        yield name, list(_from_poetry(table(poetry, "group", name, "dependencies")))
    yield "dev", list(_from_poetry(table(poetry, "dev-dependencies")))
    yield "dev", _texts(table(pyproject, "tool", "uv").get("dev-dependencies"))
    for name, items in table(pyproject, "tool", "pdm", "dev-dependencies").items():
        yield name, _texts(items)
    for name, settings in table(pyproject, "tool", "hatch", "envs").items():
        yield name.replace("default", "dev"), _texts(table(settings).get("dependencies"))


def _texts(items: object) -> list[str]:
    return [item for item in listed(items) if isinstance(item, str)]


def _group(groups: dict[str, Any], name: str, seen: frozenset[str]) -> Iterator[str]:
    for item in () if name in seen else listed(groups.get(name)):
        if isinstance(item, str):
            yield item
        else:
            yield from _group(groups, str(table(item).get("include-group")), seen | {name})


def _from_poetry(dependencies: dict[str, Any]) -> Iterator[str]:
    for name, given in dependencies.items():
        details = table(given)
        is_elsewhere = not details.keys().isdisjoint({"path", "git", "url"})
        if name != "python" and not is_elsewhere and not details.get("optional"):
            extras = ",".join(_texts(details.get("extras")))
            version = _specifier(details.get("version", given))
            markers = [details.get("markers"), _python_marker(details.get("python"))]
            marker = " and ".join(f"({each})" for each in markers if each)
            yield f"{name}[{extras}]".removesuffix("[]") + f"{version}; {marker}".removesuffix("; ")


def _python_marker(wanted: object) -> str:
    choices = (re.findall(r"([<>=!~]+)([\w.*]+)", _specifier(e)) for e in str(wanted).split("||"))
    each = (" and ".join(f"python_version {a} '{b}'" for a, b in parts) for parts in choices)
    return " or ".join(filter(None, each)) if wanted else ""


def _specifier(wanted: object) -> str:
    """A Poetry constraint as a standard one. What has none, such as a choice, allows all."""
    if not isinstance(wanted, str) or "|" in wanted:
        return ""
    parts = re.findall(r"([\^~<>=!]*)\s*(\d[\w.*]*)", wanted)
    return ",".join(_bounds(mark, version) for mark, version in parts)


def _bounds(mark: str, version: str) -> str:
    if mark not in ("^", "~"):
        return f"{mark or '=='}{version}"
    numbers = [int(part) for part in re.findall(r"(?:^|\.)(\d+)", version)]
    fixed = next((n for n, number in enumerate(numbers) if number), len(numbers) - 1)
    place = fixed if mark == "^" else min(1, len(numbers) - 1)
    upper = ".".join(map(str, [*numbers[:place], numbers[place] + 1]))
    return f">={version},<{upper}"
