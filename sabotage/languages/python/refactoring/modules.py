"""A parsed file, edited by position. It uses `ast`, since libcst takes seconds on a large file."""

import ast
import re
import sys
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import accumulate, takewhile
from typing import NamedTuple, TypeVar

N = TypeVar("N", bound=ast.AST)
Placed = ast.stmt | ast.expr | ast.arg | ast.alias | ast.keyword | ast.excepthandler
Def = ast.FunctionDef | ast.AsyncFunctionDef

_SEES_ITS_FRAME = re.compile(r"\b(locals|vars|eval|exec|_getframe|currentframe)\(|stacklevel")
_SCOPES = (Def, ast.Lambda, ast.ClassDef, ast.Global, ast.Nonlocal)
_BINDINGS = (ast.Import, ast.ImportFrom, ast.Match, ast.Delete)


class Splice(NamedTuple):
    """New text for the characters from `start` to `end`."""

    start: int
    end: int
    text: str


def spliced(text: str, splices: Iterable[Splice], offset: int = 0) -> str:
    for start, end, new in sorted(splices, reverse=True):
        text = text[: start - offset] + new + text[end - offset :]
    return text


def within(nodes: Iterable[ast.AST], kind: type[N]) -> list[N]:
    """The nodes of a kind among these and below them. `ast.walk` is slower."""
    found: list[object] = list(nodes)
    for node in found:
        for part in getattr(node, "_fields", ()):
            child = getattr(node, part, None)
            if isinstance(child, list):
                found += child
            elif part != "ctx" and isinstance(child, ast.AST):
                found.append(child)
    return [node for node in found if isinstance(node, kind)]


def holds(nodes: Iterable[ast.AST], *kinds: type[ast.AST]) -> bool:
    return any(isinstance(each, kinds) for each in within(nodes, ast.AST))


def last_name(node: ast.AST | None) -> str:
    """The name that ends `a`, `b.a` or `b.a()`."""
    if isinstance(node, ast.Call):
        return last_name(node.func)
    return str(getattr(node, "id", None) or getattr(node, "attr", ""))


def string_of(node: ast.AST | None) -> str:
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else ""


def failure_of(node: ast.AST) -> ast.Call | None:
    """The call in `raise Error(...)` or `abort(...)`."""
    match node:
        case ast.Raise(exc=ast.Call() as call):
            return call
        case ast.Expr(value=ast.Call() as call) if last_name(call) in ("abort", "fail"):
            return call
    return None


def is_guard(node: ast.AST) -> bool:
    return isinstance(node, ast.If) and not node.orelse and bool(failure_of(node.body[-1]))


def parameters_of(node: Def) -> list[str]:
    spec = node.args
    every = (*spec.posonlyargs, *spec.args, spec.vararg, *spec.kwonlyargs, spec.kwarg)
    return [each.arg for each in every if each]


@dataclass
class Function:
    """A function of a module, or a method of one of its classes."""

    node: Def
    owner: ast.ClassDef | None
    text: str

    @property
    def name(self) -> str:
        return self.node.name

    @property
    def title(self) -> str:
        return f"{self.owner.name}.{self.name}" if self.owner else self.name

    @property
    def body(self) -> list[ast.stmt]:
        """The statements after the docstring."""
        return self.node.body[ast.get_docstring(self.node, clean=False) is not None :]

    @cached_property
    def nodes(self) -> list[ast.AST]:
        return within(self.body, ast.AST)

    def every(self, kind: type[N]) -> list[N]:
        return [node for node in self.nodes if isinstance(node, kind)]

    @property
    def parameters(self) -> list[str]:
        return parameters_of(self.node)

    @property
    def is_stub(self) -> bool:
        match self.body:
            case [] | [ast.Pass() | ast.Raise() | ast.Expr(value=ast.Constant())]:
                return True
        return False

    @cached_property
    def has_plain_scope(self) -> bool:
        """Whether each local is bound in plain sight, and reached only by its name."""
        is_odd = any(isinstance(node, (*_SCOPES, *_BINDINGS)) for node in self.nodes)
        return not is_odd and not _SEES_ITS_FRAME.search(self.text)

    @cached_property
    def stored(self) -> list[str]:
        """The name in each assignment to a local."""
        return [name.id for name in self.every(ast.Name) if isinstance(name.ctx, ast.Store)]

    def blocks(self) -> Iterator[tuple[ast.AST, list[ast.stmt]]]:
        """Each list of statements, with the node that holds it."""
        for node in (self.node, *self.nodes):
            for part in ("body", "orelse"):
                if isinstance(block := getattr(node, part, None), list) and block:
                    yield node, block


class Module:
    """A file's tree and text. The text has plain newlines until `edited` gives it back."""

    def __init__(self, text: str) -> None:
        self.newline = "\r\n" if "\r\n" in text else "\n"
        self.text = text.replace("\r\n", "\n")
        self.tree = ast.parse(self.text)
        self.lines = self.text.split("\n")
        self._starts = [0, *accumulate(len(line) + 1 for line in self.lines)]

    def line_start(self, number: int) -> int:
        return self._starts[number - 1]

    def _offset(self, number: int, column: int) -> int:
        return self.line_start(number) + len(self.lines[number - 1].encode()[:column].decode())

    def start(self, node: Placed) -> int:
        return self._offset(node.lineno, node.col_offset)

    def end(self, node: Placed) -> int:
        return self._offset(node.end_lineno or 0, node.end_col_offset or 0)

    def code(self, node: Placed) -> str:
        return self.text[self.start(node) : self.end(node)]

    def above(self, node: ast.stmt) -> int:
        """Where a statement's first line starts, counting its decorators and comments."""
        number = min(each.lineno for each in (node, *getattr(node, "decorator_list", ())))
        while number > 1 and re.match(r"\s*#(?!!|.*coding[:=])", self.lines[number - 2]):
            number -= 1
        return self.line_start(number)

    def below(self, node: ast.stmt) -> int:
        """Where the line after a statement starts."""
        return self.line_start((node.end_lineno or 0) + 1)

    def margin(self, node: ast.stmt) -> str:
        """What stands before a statement on its line."""
        return self.text[self.line_start(node.lineno) : self.start(node)]

    def replacing(self, node: Placed, text: str, last: Placed | None = None) -> Splice:
        return Splice(self.start(node), self.end(last or node), text)

    def edited(self, splices: Iterable[Splice]) -> str:
        return spliced(self.text, splices).replace("\n", self.newline)

    def fits(self, splices: list[Splice]) -> bool:
        """Whether these edits leave no new line that is too long."""
        start = self.text.rfind("\n", 0, min(splices).start) + 1
        old = self.text[start : self.text.find("\n", max(splices).end)]
        new = set(spliced(old, splices, start).split("\n")) - set(old.split("\n"))
        return all(len(line) <= self.width for line in new)

    @cached_property
    def functions(self) -> list[Function]:
        """Those whose body starts on a line of its own."""
        owners = [(top, top.body) for top in self.tree.body if isinstance(top, ast.ClassDef)]
        found = [
            Function(node, owner, self.code(node))
            for owner, block in [(None, self.tree.body), *owners]
            for node in block
            if isinstance(node, Def) and self.margin(node.body[0]).isspace()
        ]
        return sorted(found, key=lambda function: function.node.lineno)

    @cached_property
    def words(self) -> set[str]:
        return set(re.findall(r"\w+", self.text))

    @cached_property
    def width(self) -> int:
        """The limit on line length that the file seems to keep."""
        longest = max(map(len, self.lines))
        limits = (79, 88, 100) if len(self.lines) > 100 else (88, 100)
        return next((limit for limit in limits if longest <= limit), 100)

    @cached_property
    def indent(self) -> str:
        found = re.search(r"(?m)^(?:def|class) .*:\n+([ \t]+)", self.text)
        return found[1] if found else "    "

    @cached_property
    def quote(self) -> str:
        return "'" if self.text.count("'") > self.text.replace('"""', "").count('"') else '"'

    @cached_property
    def header(self) -> list[ast.stmt]:
        """The docstring, imports and constants with which the file begins."""
        return list(takewhile(_is_heading, self.tree.body))

    def declaring(self, lines: str) -> Splice:
        """The edit that puts assignments at the end of the header."""
        if not self.header:
            start = self.above(self.tree.body[0])
            return Splice(start, start, f"{lines}\n\n")
        last = self.header[-1]
        joins = isinstance(last, ast.Assign) and last.lineno == last.end_lineno
        gap = "" if joins and lines.count("\n") == 1 else "\n"
        return Splice(self.below(last), self.below(last), gap + lines)

    def importing(self, statement: str) -> Splice:
        """The edit that adds an import from the standard library, in order among the others."""
        imports = [each for each in self.header if isinstance(each, ast.Import | ast.ImportFrom)]
        earlier = list(takewhile(lambda each: _sorts_before(self.code(each), statement), imports))
        if earlier and "__future__" not in self.code(earlier[-1]):
            return Splice(self.below(earlier[-1]), self.below(earlier[-1]), f"{statement}\n")
        if later := imports[len(earlier) :]:
            start = self.line_start(later[0].lineno)
            gap = "" if _is_standard(self.code(later[0])) else "\n"
            return Splice(start, start, f"{statement}\n{gap}")
        if opening := list(takewhile(_must_come_first, self.header)):
            return Splice(self.below(opening[-1]), self.below(opening[-1]), f"\n{statement}\n")
        start = self.above(self.tree.body[0])
        return Splice(start, start, f"{statement}\n\n")


def _must_come_first(node: ast.stmt) -> bool:
    return isinstance(node, ast.Expr) or getattr(node, "module", "") == "__future__"


def _is_standard(statement: str) -> bool:
    return statement.split()[1].partition(".")[0] in sys.stdlib_module_names


def _sorts_before(statement: str, other: str) -> bool:
    keys = [(each.startswith("from"), each) for each in (statement, other)]
    return "__future__" in statement or (_is_standard(statement) and keys[0] < keys[1])


def _is_heading(node: ast.stmt) -> bool:
    match node:
        case ast.Assign(targets=[target]) | ast.AnnAssign(target=target):
            return bool(re.fullmatch(r"[A-Z0-9_]+|__\w+__|_?log(ger)?", last_name(target)))
        case ast.If() | ast.Try():
            return holds([node], ast.alias) and not holds([node], ast.Call, ast.FunctionDef)
        case ast.Expr(value=ast.Constant()) | ast.Import() | ast.ImportFrom():
            return True
    return False


@lru_cache(8)
def parse(text: str) -> Module | None:
    """The module, or None if it is not valid or its line ends are irregular."""
    is_regular = text.count("\r") == text.count("\r\n") in (0, text.count("\n"))
    if not is_regular or text.startswith("\ufeff"):
        return None
    try:
        with warnings.catch_warnings(action="ignore"):
            return Module(text if text.endswith("\n") else text + "\r\n"["\r" not in text :])
    except (SyntaxError, ValueError, RecursionError):
        return None
