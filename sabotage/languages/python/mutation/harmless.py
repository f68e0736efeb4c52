"""Edits that change nothing a program does, and that no linter minds."""

import re
from collections.abc import Iterator

import libcst as cst

from sabotage.languages.python.mutation.rewriting import Replacements
from sabotage.languages.python.mutation.sites import Operator
from sabotage.languages.python.mutation.source import Source, within

_SYNONYMS = {
    "e": "err",
    "exc": "error",
    "err": "exc",
    "error": "problem",
    "f": "handle",
    "result": "outcome",
    "row": "record",
    "rows": "records",
    "item": "entry",
    "i": "index",
    "items": "entries",
    "data": "content",
    "parts": "pieces",
    "value": "val",
    "line": "text",
    "match": "found",
    "name": "label",
    "path": "location",
    "key": "ident",
    "count": "number",
}
_SCOPES = (cst.FunctionDef, cst.Lambda, cst.ClassDef, cst.Global, cst.Nonlocal)


def _rename_local(node: cst.FunctionDef, source: Source) -> Iterator[Replacements]:
    for old in _renamable(node, source.code(node)):
        uses = [name for name in source.variables(node.body) if name.value == old]
        if uses and _is_bound(uses[0], source):
            yield {name: name.with_changes(value=_SYNONYMS[old]) for name in uses}


def _renamable(function: cst.FunctionDef, text: str) -> list[str]:
    """The local names that can be changed.

    There are none where names can be reached in other ways, or belong to other scopes.
    """
    if re.search(r"\b(locals|vars|eval|exec|import|case)\b|=\}", text):
        return []
    words = set(re.findall(r"\w+", text))
    names = [old for old in sorted(words & _SYNONYMS.keys()) if _SYNONYMS[old] not in words]
    if not names or any(within(function.body, kind) for kind in _SCOPES):
        return []
    return sorted(set(names) - {name.value for name in within(function.params, cst.Name)})


def _is_bound(name: cst.Name, source: Source) -> bool:
    holder = source.parent(name)
    is_loop_variable = isinstance(holder, cst.For) and holder.target is name
    return is_loop_variable or isinstance(holder, cst.AssignTarget | cst.AsName)


def _reorder_choices(node: cst.ComparisonTarget, source: Source) -> Iterator[Replacements]:
    choices = node.comparator
    if isinstance(node.operator, cst.In | cst.NotIn) and isinstance(choices, cst.Tuple | cst.List):
        values = [element.value for element in choices.elements]
        ordered = sorted(values, key=source.code)
        if ordered != values and all(isinstance(value, cst.SimpleString) for value in values):
            yield dict(zip(values, ordered, strict=True))


OPERATORS = (
    Operator("rename-local", cst.FunctionDef, _rename_local),
    Operator("reorder-choices", cst.ComparisonTarget, _reorder_choices),
)
