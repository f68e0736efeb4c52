"""A Python project as its files declare it, whichever tool it is made with."""

import ast
import configparser
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from workspaces.runtimes.manifests import from_toml, listed, read_manifest, table
from workspaces.runtimes.python.pyproject import dependencies_of, groups_of
from workspaces.runtimes.python.requirements import is_plain, lines_of

LOCK_FILES = ("uv.lock", "poetry.lock", "pdm.lock")

_FOR_TESTS = re.compile(r"tests?|testing|pytest|unit-?tests?|hatch-test")
_FOR_DEVELOPERS = re.compile(r"dev|devel|develop|development")
_GROUP_FILE = re.compile(r"requirements[-_/](\w+)\.txt|(\w+)[-_]requirements\.txt")
# These are slow to install, and no test needs them.
_NOT_FOR_TESTS = re.compile(
    r"(sphinx|mkdocs|types-|flake8|pre-commit|tox|pallets-sphinx|pip-compile).*|.*-stubs|furo"
    r"|myst-parser|mypy|pyright|ty|ruff|black|isort|pylint|twine|nox|hatch|ipython|pip-tools|uv"
)


def name_of(line: str) -> str:
    return canonicalize_name(Requirement(line).name)


@dataclass(frozen=True)
class Project:
    """The declarations in a project's folder. Nothing in it is run."""

    folder: Path

    @cached_property
    def pyproject(self) -> dict[str, Any]:
        return from_toml(read_manifest(self.folder, "pyproject.toml"))

    @property
    def name(self) -> str | None:
        name = self._field("name")
        return name if name and is_plain(name) else None

    @property
    def version(self) -> str:
        version = self._field("version") or ""
        return version if re.fullmatch(r"\d[\w.+!-]*", version) else "0"

    @property
    def import_roots(self) -> list[str]:
        """The folders from which its packages are imported."""
        found = [self.folder / name for name in ("src", "lib") if (self.folder / name).is_dir()]
        return [*(each.name for each in found if not (each / "__init__.py").exists()), "."]

    @property
    def entry_points(self) -> dict[str, dict[str, Any]]:
        own, poetry = table(self.pyproject, "project"), table(self.pyproject, "tool", "poetry")
        groups = table(own, "entry-points") | table(poetry, "plugins")
        scripts = table(own, "scripts") | table(poetry, "scripts")
        return {name: table(each) for name, each in groups.items()} | {"console_scripts": scripts}

    @property
    def dependencies(self) -> list[str]:
        """The packages that it needs to run."""
        in_cfg = lines_of(self._cfg.get("options", "install_requires", fallback=""))
        in_py = listed(self._setup_py.get("install_requires"))
        declared = [*dependencies_of(self.pyproject), *in_cfg, *in_py]
        return list(self._from_index([*declared, *self._file("requirements.txt")]))

    @property
    def test_dependencies(self) -> list[str]:
        """The packages of its groups for tests and for developers, less tools that no test uses."""
        names = [n for n in self._groups if _FOR_TESTS.fullmatch(n) or _FOR_DEVELOPERS.fullmatch(n)]
        return [
            line for line in self.in_groups(names) if not _NOT_FOR_TESTS.fullmatch(name_of(line))
        ]

    @property
    def group_names(self) -> list[str]:
        """Its extras, its groups of dependencies, and its files of requirements for a purpose."""
        return list(self._groups)

    def in_groups(self, names: Iterable[str]) -> list[str]:
        return list(self._from_index(line for name in names for line in self._groups.get(name, ())))

    def locked_versions(self, lines: Iterable[str]) -> list[str]:
        """What its lock file pins of these requirements, and of all that they need."""
        versions: dict[str, list[str]] = defaultdict(list)
        needs: dict[str, list[str]] = defaultdict(list)
        for file in LOCK_FILES:
            for package in listed(from_toml(read_manifest(self.folder, file)).get("package")):
                name = name_of(package["name"])
                versions[name] += [package["version"]] if "version" in package else []
                needs[name] += _names(package.get("dependencies", ()))
        reached, pending = set(), [*map(name_of, lines)]
        while pending:
            reached.add(name := pending.pop())
            pending += set(needs[name]) - reached
        # Where a lock has several versions, the installer finds the one for this Python.
        return sorted(f"{n}=={versions[n][0]}" for n in reached if len(versions[n]) == 1)

    @cached_property
    def _groups(self) -> dict[str, list[str]]:
        groups: dict[str, list[str]] = defaultdict(list)
        extras = table(self._setup_py.get("extras_require"))
        for name, lines in (*groups_of(self.pyproject), *extras.items()):
            groups[name] += listed(lines)
        groups["tests"] += listed(self._setup_py.get("tests_require"))
        if self._cfg.has_section("options.extras_require"):
            for name, text in self._cfg.items("options.extras_require"):
                groups[name] += lines_of(text)
        for path in (*self.folder.glob("*.txt"), *self.folder.glob("requirements/*.txt")):
            name = path.relative_to(self.folder).as_posix()
            if group := _GROUP_FILE.fullmatch(name):
                groups[group[1] or group[2]] += self._file(name)
        groups["tests"] += self._file("tests/requirements.txt")
        return groups

    def _from_index(self, lines: Iterable[str], depth: int = 0) -> Iterator[str]:
        """The lines that name packages of an index, with the project's own extras spelled out."""
        for line in (each for each in lines if isinstance(each, str) and is_plain(each)):
            if name_of(line) != canonicalize_name(self.name or ""):
                yield line
            elif depth < 3:
                for extra in Requirement(line).extras:
                    yield from self._from_index(self._groups.get(extra, ()), depth + 1)

    def _file(self, name: str, depth: int = 0) -> Iterator[str]:
        for line in lines_of(read_manifest(self.folder, name).replace("\\\n", " ")):
            if not line.startswith("-r"):
                yield line.partition(" --hash")[0].strip()
            elif depth < 3:
                yield from self._file(str(Path(name).parent / line[2:].strip()), depth + 1)

    def _field(self, key: str) -> str | None:
        tables = (table(self.pyproject, "project"), table(self.pyproject, "tool", "poetry"))
        values = [each.get(key) for each in (*tables, self._setup_py)]
        values.append(self._cfg.get("metadata", key, fallback=None))
        return next((value for value in values if isinstance(value, str)), None)

    @cached_property
    def _cfg(self) -> configparser.RawConfigParser:
        settings = configparser.RawConfigParser(strict=False)
        with suppress(configparser.Error):
            settings.read_string(read_manifest(self.folder, "setup.cfg"))
        return settings

    @cached_property
    def _setup_py(self) -> dict[str, Any]:
        """The keywords in setup.py whose values are written out, there or in a variable."""
        try:
            nodes = list(ast.walk(ast.parse(read_manifest(self.folder, "setup.py"))))
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            return {}
        named = {ast.unparse(n.targets[0]): n.value for n in nodes if isinstance(n, ast.Assign)}
        calls = [n for n in nodes if isinstance(n, ast.Call) and "setup" in ast.unparse(n.func)]
        found = {}
        for keyword in (keyword for call in calls for keyword in call.keywords):
            with suppress(ValueError, TypeError):
                value = named.get(ast.unparse(keyword.value), keyword.value)
                found[keyword.arg or ""] = ast.literal_eval(value)
        return found


def _names(dependencies: Iterable[Any]) -> list[str]:
    """The names in a lock file's entry: tables in uv's, keys in Poetry's, and lines in PDM's."""
    lines = (each["name"] if isinstance(each, dict) else each for each in dependencies)
    return [name_of(line) for line in lines if is_plain(line)]
