"""The places where an audit's defect could go, the project's own code first."""

import ast
import re
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import PurePosixPath
from string import Template
from typing import Any

from metrics.source.roles import suffix_of
from sabotage.audit.catalogue import Added, AuditDefect
from sabotage.audit.discovery.workflows import is_idle
from sabotage.audit.language import product_files
from sabotage.changes import Codebase
from sabotage.languages.protocol import Mutant
from sabotage.languages.python.mutation import hazards
from sabotage.languages.python.mutation.sites import sites
from sabotage.languages.python.mutation.source import parse
from sabotage.languages.registry import MUTATORS, mutator_of
from sabotage.planting.candidates import edits, mutant
from sabotage.seeded import seeded_key

_Function = ast.FunctionDef | ast.AsyncFunctionDef
# A file without these words has no site, and need not be parsed.
_SIGNS = {
    "shell": r"subprocess\.",
    "sql": r"\.execute\(",
    "evaluation": "literal_eval",
    "yaml": "safe_load",
    "certificates": r"create_default_context|requests\.|httpx\.",
    "hash": r"hashlib\.sha",
}


@dataclass(frozen=True)
class Proposal:
    """A place where a defect could go.

    `safe` is the code before the defect, with any files that it had to bring. A mutant matters
    only if one of its `lines` runs.
    """

    safe: Codebase
    make: Callable[[], Codebase | None]
    path: str
    function: str | None = None
    lines: range = range(0)
    is_added: bool = False
    probe: str | None = None


def constants_by_function(text: str) -> dict[str, list[Any]]:
    """Each function and method, with the literals in it and the module's constants that it uses."""
    body = _statements(text)
    named = {ast.unparse(each.targets[0]): each for each in body if isinstance(each, ast.Assign)}
    return {name: _literals(node, named) for name, node in _functions(body) if name != "main"}


def _statements(text: str) -> list[ast.stmt]:
    with suppress(SyntaxError, ValueError, RecursionError):
        return ast.parse(text).body
    return []


def _functions(body: list[ast.stmt], prefix: str = "") -> Iterator[tuple[str, _Function]]:
    for node in body:
        if isinstance(node, _Function):
            yield prefix + node.name, node
        elif isinstance(node, ast.ClassDef) and not prefix:
            yield from _functions(node.body, f"{node.name}.")


def _literals(function: _Function, named: dict[str, ast.Assign]) -> list[Any]:
    used = [named[n.id] for n in ast.walk(function) if isinstance(n, ast.Name) and n.id in named]
    nodes = [node for tree in (function, *used) for node in ast.walk(tree)]
    values = [node.value for node in nodes if isinstance(node, ast.Constant)]
    return [each for each in values if type(each) in (int, str) and len(str(each)) < 30]


def mutants_in(defect: AuditDefect, code: Codebase, path: str, seed: int) -> Iterator[Proposal]:
    """The edits in one file's functions and methods, in an order that the seed draws."""
    text, met = code.files[path], Counter[object]()
    if not re.search(_SIGNS.get(defect.canary, ""), text):
        return
    functions = list(_functions(_statements(text))) if path.endswith(".py") else None
    drawn = []
    for each in _mutants(defect, path, text):
        name = each.function if functions is None else _holder(functions, each.lines)
        met[kind := (name, each.operator)] += 1
        proposal = Proposal(code, partial(mutant, code, path, each.make), path, name, each.lines)
        if name or functions is None:
            drawn.append((seeded_key(seed, defect.id, kind, met[kind]), proposal))
    yield from (proposal for _, proposal in sorted(drawn, key=lambda each: each[0]))


def _mutants(defect: AuditDefect, path: str, text: str) -> Iterable[Mutant]:
    """Python has operators of its own for what its linters look for. They replace the general."""
    own = [each for each in hazards.OPERATORS if each.name in defect.operators]
    if own and path.endswith(".py"):
        found = sites(source, own) if (source := parse(text)) else ()
        return (Mutant(s.operator.name, s.function, s.lines, s.mutated) for s in found)
    general = MUTATORS[suffix_of(path)].mutants(path, text)
    return (each for each in general if each.operator in defect.operators)


def _holder(functions: list[tuple[str, _Function]], lines: range) -> str | None:
    holding = (n for n, f in functions if f.lineno <= lines.start <= (f.end_lineno or 0))
    return next(holding, None)


def in_turn(files: Iterable[Iterator[Proposal]]) -> Iterator[Proposal]:
    """One proposal of each file, then a second of each, and so on."""
    waiting = deque(files)
    while waiting:
        if proposal := next(file := waiting.popleft(), None):
            yield proposal
            waiting.append(file)


def edited(defect: AuditDefect, code: Codebase, secret: str, seed: int) -> Iterator[Proposal]:
    """The candidates of each way in turn."""
    shipped = {path for path in product_files(code, seed) if not path.endswith("__init__.py")}
    for way in defect.ways:
        found = edits(code, way, "", {"secret": secret})
        for each in sorted(found, key=lambda each: seeded_key(seed, defect.id, each.path)):
            if each.path in shipped if mutator_of(each.path) else not is_idle(each.path, code):
                yield Proposal(code, each.make, each.path)


def added(addition: Added, code: Codebase, secret: str) -> Proposal | None:
    """New files beside the project's own. None if one of their names is taken."""
    values = {**_placeholders(code), "secret": secret}

    def filled(text: str) -> str:
        return Template(text).safe_substitute(values)

    safe = {str(PurePosixPath(filled(path))): filled(text) for path, text in addition.files.items()}
    planted = dict(safe)
    for old, new in addition.edits:
        planted = {path: text.replace(old, filled(new)) for path, text in planted.items()}
    if not code.files.keys().isdisjoint(safe):
        return None
    make = partial(code.having, planted)
    path, function = next(iter(safe)), addition.function
    return Proposal(code.having(safe), make, path, function, is_added=True, probe=addition.probe)


def _placeholders(code: Codebase) -> dict[str, str]:
    """The folder for a new module, and how the modules there are named and begin."""
    product = product_files(code, 0)
    package = _busiest(product, depth=9 if "go.mod" in code.files else 1 + _has_src(code)) or "."
    beside = [path for path in product if str(PurePosixPath(path).parent) == package]
    clause = re.search(r"(?m)^package (\w+)", "".join(code.files[path] for path in beside))
    suffix = ".ts" if ".ts" in map(suffix_of, beside) else ".mjs"
    return {"package": package, "suffix": suffix, "clause": clause[1] if clause else "main"}


def _has_src(code: Codebase) -> bool:
    return any(path.startswith("src/") for path in product_files(code, 0))


def _busiest(paths: list[str], depth: int) -> str:
    """The folder, at most so deep, that holds most of these files."""
    folders = Counter("/".join(PurePosixPath(path).parent.parts[:depth]) for path in sorted(paths))
    return folders.most_common(1)[0][0] if folders else ""
