"""The places where an audit's defect could go, the project's own code first."""

import ast
import re
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import PurePosixPath
from string import Template
from typing import Any

import libcst as cst

from sabotage.audit.catalogue import Added, AuditDefect
from sabotage.changes import Codebase
from sabotage.languages.python.mutation import OPERATORS, hazards
from sabotage.languages.python.mutation.sites import Operator, Site, sites
from sabotage.languages.python.mutation.source import parse
from sabotage.planting.candidates import edits, mutant
from sabotage.seeded import seeded_key

_NOT_THE_PRODUCT = re.compile(
    r"(.*/)?(docs?|examples?|benchmarks?|migrations|_?vendor\w*|fixtures)/.*"
    r"|(.*/)?(setup|noxfile|__main__)\.py"
)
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

    `safe` is the code before the defect, with any files that it had to bring.
    """

    safe: Codebase
    make: Callable[[], Codebase | None]
    path: str
    function: str | None = None
    is_added: bool = False
    is_mutant: bool = False


def product_files(code: Codebase, seed: int) -> list[str]:
    """The source that ships, in an order that other files' coming and going does not change."""
    shipped = [path for path in code.source if not _NOT_THE_PRODUCT.fullmatch(path)]
    return sorted(shipped, key=lambda path: seeded_key(seed, path))


def constants_by_function(text: str) -> dict[str, list[Any]]:
    """Each function and method, with the literals in it and the module's constants that it uses."""
    with suppress(SyntaxError, ValueError, RecursionError):
        body = ast.parse(text).body
        named = {
            ast.unparse(each.targets[0]): each for each in body if isinstance(each, ast.Assign)
        }
        holders = [
            ("", body),
            *((f"{c.name}.", c.body) for c in body if isinstance(c, ast.ClassDef)),
        ]
        return {
            prefix + node.name: _literals(node, named)
            for prefix, members in holders
            for node in members
            if isinstance(node, ast.FunctionDef) and node.name != "main"
        }
    return {}


def _literals(function: ast.FunctionDef, named: dict[str, ast.Assign]) -> list[Any]:
    used = [named[n.id] for n in ast.walk(function) if isinstance(n, ast.Name) and n.id in named]
    nodes = [node for tree in (function, *used) for node in ast.walk(tree)]
    values = [node.value for node in nodes if isinstance(node, ast.Constant)]
    return [each for each in values if type(each) in (int, str) and len(str(each)) < 30]


def operator_sites(
    defect: AuditDefect, code: Codebase, path: str, seed: int
) -> list[tuple[Site, Proposal]]:
    """The sites in one file's functions and methods."""
    is_promising = re.search(_SIGNS.get(defect.canary, ""), code.files[path])
    source = parse(code.files[path]) if is_promising else None
    found = [
        (
            site,
            Proposal(code, partial(mutant, code, path, site.mutated), path, name, is_mutant=True),
        )
        for site in (sites(source, _operators(defect)) if source else ())
        if (name := _qualified_name(site))
    ]
    return sorted(
        found, key=lambda each: seeded_key(seed, defect.id, each[0].source.code(each[0].node))
    )


def _operators(defect: AuditDefect) -> list[Operator]:
    known = [*(form for forms in OPERATORS.values() for form in forms), *hazards.OPERATORS]
    return [operator for operator in known if operator.name in defect.operators]


def _qualified_name(site: Site) -> str | None:
    kinds = cst.FunctionDef | cst.ClassDef
    match [each for each in site.source.lineage(site.node) if isinstance(each, kinds)][::-1]:
        case [cst.FunctionDef() as function, *_]:
            return function.name.value
        case [cst.ClassDef() as owner, cst.FunctionDef() as method, *_]:
            return f"{owner.name.value}.{method.name.value}"
    return None


def edited(defect: AuditDefect, code: Codebase, secret: str, seed: int) -> Iterator[Proposal]:
    """The candidates of each way in turn."""
    shipped = {path for path in product_files(code, seed) if not path.endswith("__init__.py")}
    for way in defect.ways:
        found = edits(code, way, "", {"secret": secret})
        for each in sorted(found, key=lambda each: seeded_key(seed, defect.id, each.path)):
            if each.path in shipped or not each.path.endswith(".py"):
                yield Proposal(code, each.make, each.path)


def added(addition: Added, code: Codebase, secret: str) -> Proposal | None:
    """New files beside the project's own. None if one of their names is taken."""
    package = _busiest(product_files(code, 0), depth=2 if _has_src(code) else 1)
    tests = _busiest([path for path in code.python if "test_" in path], depth=1) or "tests"
    module = ".".join((*PurePosixPath(package).parts, "")).removeprefix("src.")
    values = {"package": package or ".", "tests": tests, "module": module, "secret": secret}

    def filled(text: str) -> str:
        return Template(text).safe_substitute(values)

    safe = {str(PurePosixPath(filled(path))): filled(text) for path, text in addition.files.items()}
    planted = dict(safe)
    for old, new in addition.edits:
        planted = {path: text.replace(old, filled(new)) for path, text in planted.items()}
    if not code.files.keys().isdisjoint(safe):
        return None
    make = partial(code.having, planted)
    return Proposal(code.having(safe), make, next(iter(safe)), addition.function, is_added=True)


def _has_src(code: Codebase) -> bool:
    return any(path.startswith("src/") for path in code.source)


def _busiest(paths: list[str], depth: int) -> str:
    """The folder, at most so deep, that holds most of these files."""
    folders = Counter("/".join(PurePosixPath(path).parent.parts[:depth]) for path in sorted(paths))
    return folders.most_common(1)[0][0] if folders else ""
