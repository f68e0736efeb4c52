"""Read hidden tests for what they demand and no spec asked for. These are rules of thumb."""

import ast
import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from runner.validation.results import Fault
from trajectories import Trajectory
from workspaces.files import files_under

_FLAG = re.compile(r"(?<![\w-])--[a-z][a-z0-9]*(?:[-_][a-z0-9]+)*(?![\w{-])")
_WORD = re.compile(r"[A-Za-z_][\w-]*")
_MOST_BYTES = 1 << 20
_PYTEST_OPTIONS = ("addoption", "getoption")
_ON_PURPOSE = re.compile("unknown|unrecogni|unsupported|invalid")
_OTHER_PROGRAMS = frozenset(
    {"uv", "pip", "git", "node", "npm", "cargo", "rustc", "g++", "gcc", "redis-server"}
)
_UNSPECIFIED = (
    "Name it in the spec, or stop testing it. If it is no demand, list it in `not_in_specs`."
)


def read_tests(trajectory: Trajectory) -> Iterator[Fault]:
    reader = _Reader(trajectory)
    numbers = {step.test_file: step.number for step in trajectory.checkpoints}
    for path, module in reader.modules.items():
        yield from reader.internals(path, module)
        if path.name in numbers or path.name == "conftest.py":
            yield from reader.unspecified(path, module, numbers.get(path.name))


@dataclass(frozen=True)
class _Reader:
    trajectory: Trajectory

    @cached_property
    def modules(self) -> dict[Path, ast.Module]:
        found = {}
        for path in sorted(self.trajectory.tests.glob("*.py")):
            try:
                found[path] = ast.parse(path.read_bytes())
            except (SyntaxError, ValueError):
                continue  # The grader reports it, or runs a newer Python than this one.
        return found

    def internals(self, path: Path, module: ast.Module) -> Iterator[Fault]:
        for line, name in _imports(module):
            if name.partition(".")[0] in self._solution_modules:
                yield Fault(
                    kind="internals",
                    file=str(path),
                    line=line,
                    problem=f"it imports {name} from the solution, and so demands its structure.",
                    mend="Test through `entrypoint_argv`, so that any design can pass.",
                )

    def unspecified(self, path: Path, module: ast.Module, number: int | None) -> Iterator[Fault]:
        specs = "\n".join(step.spec for step in self.trajectory.checkpoints[:number])
        named = {*_FLAG.findall(specs), *_words(specs), *self.trajectory.not_in_specs}
        demands = [("the flag", *each) for each in _flags(module)]
        keys = ((node.lineno, str(node.value)) for node in _expected_keys(module))
        demands += [("the key", *each) for each in keys if each[1].lower() not in self._supplied]
        for what, line, name in sorted(demands, key=lambda demand: demand[1]):
            if not {name, name.lower()} & named:
                named.add(name)
                yield Fault(
                    kind="unspecified",
                    file=str(path),
                    line=line,
                    checkpoint=number,
                    problem=f"it expects {what} '{name}', which no spec so far names.",
                    mend=_UNSPECIFIED,
                )

    @cached_property
    def _solution_modules(self) -> set[str]:
        steps = self.trajectory.checkpoints
        roots = filter(None, [self.trajectory.starter, *(step.solution for step in steps)])
        paths = [path.relative_to(root) for root in roots for path in root.rglob("*.py")]
        paths.append(Path(self.trajectory.entry_file))
        names = {Path(path.parts[path.parts[0] == "src"]).stem for path in paths}
        own = {path.stem for path in self.trajectory.tests.iterdir()}
        return names - own - sys.stdlib_module_names - {"tests", "pytest"}

    @cached_property
    def _supplied(self) -> set[str]:
        """Words that the tests put in themselves, and may well expect to come out."""
        words = set()
        for module in self.modules.values():
            expected = set(_expected_keys(module))
            for node in ast.walk(module):
                words |= set() if node in expected else _words(_text_of(node))
        for path in files_under(self.trajectory.tests):
            if path not in self.modules and path.is_file() and path.stat().st_size < _MOST_BYTES:
                words |= _words(path.read_text("utf-8", "replace"))
        return words


def _words(text: str) -> set[str]:
    whole = set(_WORD.findall(text.lower()))
    return whole | {part for word in whole for part in word.split("-")}


def _text_of(node: ast.AST) -> str:
    if isinstance(node, ast.keyword):
        return node.arg or ""
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else ""


def _called(node: ast.AST) -> str:
    if not isinstance(node, ast.Call):
        return ""
    return getattr(node.func, "attr", getattr(node.func, "id", ""))


def _imports(module: ast.Module) -> Iterator[tuple[int, str]]:
    for node in ast.walk(module):
        if isinstance(node, ast.Import):
            yield from ((node.lineno, alias.name) for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield node.lineno, node.module or ""
        elif isinstance(node, ast.Call) and _called(node) in ("import_module", "__import__"):
            yield from ((node.lineno, _text_of(name)) for name in node.args[:1])


def _is_no_demand(node: ast.AST) -> bool:
    """Whether a node demands nothing of the solution.

    A test may pass a wrong flag on purpose, a helper may start another program.
    """
    if isinstance(node, ast.FunctionDef):
        is_error = "pytest.mark.error" in map(ast.unparse, node.decorator_list)
        starts_another = not _OTHER_PROGRAMS.isdisjoint(map(_text_of, ast.walk(node)))
        return is_error or starts_another or bool(_ON_PURPOSE.search(node.name))
    is_docstring = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    return is_docstring or _called(node) in _PYTEST_OPTIONS


def _flags(node: ast.AST) -> Iterator[tuple[int, str]]:
    if _is_no_demand(node):
        return
    if isinstance(node, ast.Constant) and "\n" not in (text := _text_of(node)):
        yield from ((node.lineno, flag) for flag in _FLAG.findall(text))
    for child in ast.iter_child_nodes(node):
        yield from _flags(child)


def _expected_keys(module: ast.Module) -> Iterator[ast.Constant]:
    """The keys that a test expects.

    Within assertions: what is looked up, and the keys of what a result is compared with.
    """
    assertions = (node.test for node in ast.walk(module) if isinstance(node, ast.Assert))
    for node in (inner for test in assertions for inner in ast.walk(test)):
        for key in _keys_of(node):
            if isinstance(key, ast.Constant) and _WORD.fullmatch(_text_of(key)):
                yield key


def _keys_of(node: ast.AST) -> list[ast.expr | None]:
    if isinstance(node, ast.Subscript):
        return [node.slice]
    if isinstance(node, ast.Call) and _called(node) == "get":
        return [*node.args[:1]]
    sides = [node.left, *node.comparators] if isinstance(node, ast.Compare) else []
    literals = (side for side in sides if isinstance(side, ast.Dict | ast.List | ast.Tuple))
    tables = (each for side in literals for each in ast.walk(side) if isinstance(each, ast.Dict))
    return [key for table in tables for key in table.keys]
