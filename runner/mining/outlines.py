"""What a source file defines, and the strings that it holds, in any language that we parse."""

import re
from collections.abc import Iterator
from functools import lru_cache
from textwrap import dedent
from typing import NamedTuple

from tree_sitter import Node

from metrics.source.facts import Unreadable
from metrics.source.languages import BY_SUFFIX
from metrics.source.parsing import parse
from metrics.source.roles import suffix_of

DEFINING = ("_definition", "_declaration", "_spec", "_elem", "_signature", "_item", "_declarator")
STRINGS = (
    *("string", "concatenated_string", "template_string", "string_literal"),
    *("interpreted_string_literal", "raw_string_literal"),
)
_NO_DEFINITION = ("parameter_declaration", "variadic_parameter_declaration", "import_spec")


class Definition(NamedTuple):
    """Something with a name. `owner` is its class or type, and `header` its signature."""

    owner: str
    name: str
    header: str
    parameters: frozenset[str] = frozenset()
    documentation: str = ""


def is_private(path: str, name: str) -> bool:
    if path.endswith(".go"):
        return name[:1].islower()
    return name.startswith(("_", "#")) and not name.endswith("__")


@lru_cache(maxsize=256)
def syntax_of(path: str, content: bytes) -> Node | None:
    try:
        return parse(content, BY_SUFFIX[suffix_of(path)])
    except (KeyError, Unreadable):
        return None


def text_of(node: Node | None) -> str:
    return (node.text or b"").decode(errors="replace") if node else ""


def walk(root: Node) -> Iterator[Node]:
    """The nodes under one, in order. A string's parts are left out."""
    pending = [root]
    while pending:
        yield (node := pending.pop())
        pending += [] if node.type in STRINGS else reversed(node.named_children)


@lru_cache(maxsize=256)
def definitions(path: str, content: bytes) -> list[Definition]:
    """What a file defines outside its functions, and the attributes that its methods set."""
    root = syntax_of(path, content)
    functions = BY_SUFFIX[suffix_of(path)].functions if root else ()
    found: list[Definition] = []
    for node in walk(root) if root else ():
        above = list(ancestors(node)) if _may_define(node, path) else None
        if above is not None:
            is_local = any(each.type in functions for each in above)
            owners = (
                text_of(e.child_by_field_name("name")) for e in above if e.type not in functions
            )
            found += _defined_by(node, next(filter(None, owners), ""), is_local)
    return found


def _may_define(node: Node, path: str) -> bool:
    if node.type == "import_from_statement":
        return path.endswith("__init__.py")
    is_named = node.type.endswith(DEFINING) and node.type not in _NO_DEFINITION
    return is_named or node.type in ("assignment", "export_specifier")


def ancestors(node: Node) -> Iterator[Node]:
    while node.parent:
        yield (node := node.parent)


def _defined_by(node: Node, owner: str, is_local: bool) -> Iterator[Definition]:
    if node.type == "assignment":
        target = text_of(node.child_by_field_name("left"))
        name = target.removeprefix("self.")
        if name.isidentifier() and is_local == (name != target):
            yield Definition(owner, name, name)
    elif not is_local:
        for each in node.children_by_field_name("name"):
            name = text_of(each.child_by_field_name("alias") or each)
            is_import = node.type in ("import_from_statement", "export_specifier")
            yield Definition(owner, name, name) if is_import else _described(node, owner, name)


def _described(node: Node, owner: str, name: str) -> Definition:
    function = node.child_by_field_name("value") or node
    body = function.child_by_field_name("body")
    if body:
        comments = [e.start_byte for e in function.children if e.type == "comment"]
        end = min([body.start_byte, *comments]) - node.start_byte
        header = (node.text or b"")[:end].decode(errors="replace")
    else:
        header = re.split(r"\n| = ", text_of(node))[0]
    listed = function.child_by_field_name("parameters")
    texts = map(text_of, listed.named_children) if listed else ()
    parameters = frozenset(word for text in texts for word in re.findall(r"\w+", text)[:1])
    parameters -= {"self", "cls"}
    receiver = re.findall(r"\w+", text_of(node.child_by_field_name("receiver")))
    header = re.sub(r"(?<=\() |,? (?=\))", "", " ".join(header.split()))
    header = header.removesuffix("{").strip().removesuffix(":")
    return Definition(
        "".join(receiver[-1:]) or owner, name, header, parameters, documentation_of(node)
    )


def documentation_of(node: Node) -> str:
    """A definition's docstring, or the comment that stands right above it."""
    body = node.child_by_field_name("body")
    if body and body.named_children and _is_docstring(first := body.named_children[0]):
        opening, _, rest = text_of(first).lstrip("r").strip("\"'").partition("\n")
        return f"{opening}\n{dedent(rest)}"
    while (
        node.parent and node.parent.start_point.row == node.start_point.row and node.parent.parent
    ):
        node = node.parent
    lines: list[str] = []
    while (above := node.prev_named_sibling) and above.type == "comment":
        if above.end_point.row + 1 < node.start_point.row:
            break
        lines.insert(0, text_of(node := above))
    return re.sub(r"(?m)^\s*(//|/\*\*?|\*/|\*|#:?) ?|\*/$", "", "\n".join(lines))


def _is_docstring(node: Node | None) -> bool:
    parts = node.named_children if node and node.type == "expression_statement" else []
    return [part.type for part in parts] == ["string"]


@lru_cache(maxsize=256)
def literals(path: str, content: bytes) -> list[str]:
    """The lines of a file's string literals as they are written, less docstrings and imports."""
    root = syntax_of(path, content)
    strings = [node for node in (walk(root) if root else ()) if node.type in STRINGS]
    kept = (n for n in strings if n.parent and "import" not in n.parent.type)
    texts = (" ".join(map(text_of, _parts(n))) for n in kept if not _is_docstring(n.parent))
    return [line.strip() for text in texts for line in text.splitlines()]


def _parts(string: Node) -> list[Node]:
    return string.named_children if string.type == "concatenated_string" else [string]
