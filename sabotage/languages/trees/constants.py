"""Constants for the strings whose meaning shows in where they stand."""

import re
from collections.abc import Iterator
from pathlib import PurePosixPath

from tree_sitter import Node

from sabotage.changes import Codebase
from sabotage.languages.trees import navigation as nav
from sabotage.languages.trees.layout import at_top, styled
from sabotage.languages.trees.navigation import field
from sabotage.languages.trees.source import Source, swap, text_of
from sabotage.languages.trees.wording import Work, camel, mentions, place, words

_ARTICLES = ("a", "an", "the")
_SEPARATORS = {",": "list", "=": "pair", "\\n": "line"}


def constants(code: Codebase, source: Source) -> Iterator[Work]:
    found: dict[tuple[str, str], list[Node]] = {}
    for node in source.nodes(*nav.STRINGS):
        parts = _meaning(source, node) if nav.enclosing(node, *nav.FUNCTIONS) else []
        if parts and not nav.enclosing(node, "literal_type"):
            name = camel(parts) if nav.is_go(source) else "_".join(parts).upper()
            found.setdefault((name, text_of(node)), []).append(node)
    for (name, value), nodes in found.items():
        if not any(mentions(text, name) for text in code.files.values()):
            yield _extracted(source, name, value, nodes)


def _extracted(source: Source, name: str, value: str, nodes: list[Node]) -> Work:
    line = f"const {name} = {value}" + ("" if nav.is_go(source) else styled(source, ";"))
    where = place(source, map(nav.function_around, nodes))
    subjects = (
        f"Extract the {name} constant",
        f"Replace a literal in {where} with a constant",
    )
    return Work(subjects, [at_top(source, line), *(swap(node, name) for node in nodes)])


def _own_words(value: str) -> list[str]:
    return [word for word in words(re.sub(r"%\S*|\\.", "", value)) if word not in _ARTICLES]


def _meaning(source: Source, node: Node) -> list[str]:
    """The words of a name for this string, if there is a good one."""
    value, above = text_of(node)[1:-1], nav.holder(node)
    own = _own_words(value)
    if above.type in ("arguments", "argument_list"):
        return _as_argument(source, node, own)
    if above.type in ("assignment_pattern", "required_parameter"):
        return ["default", *words(text_of(nav.items(above)[0]))]
    if not 0 < len(own) <= 3 or len(value) < 3 or value in ("true", "false"):
        return []
    if field(above, "operator") in ("==", "===", "!=", "!=="):
        return _as_compared(own, field(above, "left"))
    is_type = above.type == "return_statement" and nav.function_around(node) == "Type"
    return [*words(value), "type", "name"] if is_type else []


def _as_compared(own: list[str], other: str) -> list[str]:
    if "toString.call" in other:
        return [own[-1], "tag"]
    return [*own, *words(other)[-1:]] if re.fullmatch(r"[\w.]*[a-zA-Z]{3}", other) else []


def _as_argument(source: Source, node: Node, own: list[str]) -> list[str]:
    call, value = nav.parent(nav.holder(node)), text_of(node)[1:-1]
    callee = field(call, "function") or field(call, "constructor")
    is_first = nav.items(nav.holder(node))[0] == node
    if is_first and 0 < len(own) <= 5 and re.search(r"Error$|Errorf$|errors\.New$|^panic$", callee):
        return [*own, "format" if "%" in value else "message"]
    if value in _SEPARATORS and re.search(r"\.(split|join)N?$", callee, re.I):
        # The files of a Go package share their names.
        stem = words(PurePosixPath(source.path).stem) if nav.is_go(source) else []
        return [*stem, _SEPARATORS[value], "separator"]
    return []
