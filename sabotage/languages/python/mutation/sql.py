"""Operators on SQL."""

import re
from collections.abc import Iterator
from functools import partial

import libcst as cst

from sabotage.languages.python.mutation.conditions import OWNERSHIP
from sabotage.languages.python.mutation.queries import PLACEHOLDER, Fragment, Literal
from sabotage.languages.python.mutation.rewriting import Replacements
from sabotage.languages.python.mutation.sites import Operator
from sabotage.languages.python.mutation.source import Source
from sabotage.languages.python.mutation.values import lookalikes

_SQL = re.compile(
    r"\b(SELECT|WHERE|AND|OR|LIKE|VALUES|SET|ORDER BY)\b|(?i:\bselect\b.*\bfrom\b|instr\()"
    r"|[<>=] ?\?"
)
_VALUE = rf"(?:{PLACEHOLDER.pattern}|'[^']*'|[\w.]+)"
_TERM = rf"(?:NOT )?[\w.]+(?: ?(?:[<>!]?=|<>|[<>]|LIKE|IS(?: NOT)?) ?{_VALUE})?"
_TERM_ENDS = r"(?=\s*(?:$|\)|;|AND\b|ORDER\b|GROUP\b|LIMIT\b))"
_CONDITIONS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"\s*\bAND {_TERM}{_TERM_ENDS}",
        rf"(?<=WHERE ){_TERM}\s+AND\s+",
        rf"\s*\bWHERE {_TERM}(?!\s*AND\b){_TERM_ENDS}",
    )
]
_ORDER = re.compile(r"\s*\bORDER BY .+?(?=\s+LIMIT\b|\s*$|;)", re.IGNORECASE | re.DOTALL)
_AGGREGATED = re.compile(r"\b(?:SUM|TOTAL|AVG|MIN|MAX)\((?:\w+\.)?(\w+)\)", re.IGNORECASE)


def _without(text: Fragment, span: re.Match[str]) -> Iterator[Replacements]:
    """Cut a part of the text, and the values that were bound in it."""
    items = [item for offset, item in text.bound().items() if span.start() <= offset < span.end()]
    rest = text.body[: span.start()] + text.body[span.end() :]
    needs_values = re.search(r"\?|%s", span[0])
    if rest.strip() and (items or not needs_values):
        yield text.reading(rest, unbound=items)


def _drop_condition(of_owner: bool, node: Literal, source: Source) -> Iterator[Replacements]:
    text = Fragment(node, source)
    for pattern in _CONDITIONS if _SQL.search(text.body) else ():
        for span in pattern.finditer(text.body):
            if bool(OWNERSHIP.search(span[0].rpartition(".")[2])) == of_owner:
                yield from _without(text, span)


def _drop_order(node: Literal, source: Source) -> Iterator[Replacements]:
    text = Fragment(node, source)
    for span in _ORDER.finditer(text.body) if _SQL.search(text.body) else ():
        yield from _without(text, span)


def _wrong_column(node: Literal, source: Source) -> Iterator[Replacements]:
    text = Fragment(node, source)
    for use in _AGGREGATED.finditer(text.body):
        for name in lookalikes(use[1], _AGGREGATED.findall(source.text)):
            yield text.reading(text.body[: use.start(1)] + name + text.body[use.end(1) :])


def _shift_boundary(node: Literal, source: Source) -> Iterator[Replacements]:
    text = Fragment(node, source)
    for sign in re.finditer(r"(?<= [<>])=(?= )", text.body) if _SQL.search(text.body) else ():
        yield text.reading(text.body[: sign.start()] + text.body[sign.end() :])


def _interpolate(node: Literal, source: Source) -> Iterator[Replacements]:
    text = Fragment(node, source)
    if not _SQL.search(text.body) or ("{" in text.body and not text.is_formatted):
        return
    bound = text.bound()
    spelled = {offset: _spelled(item, text) for offset, item in bound.items()}
    for value in dict.fromkeys(filter(None, spelled.values())):
        offsets = [offset for offset in bound if spelled[offset] == value]
        body = _filled(text.body, offsets, value)
        yield text.reading(body, formatted=True, unbound=[bound[offset] for offset in offsets])


def _filled(body: str, offsets: list[int], value: str) -> str:
    return PLACEHOLDER.sub(lambda mark: value if mark.start() in offsets else mark[0], body)


def _spelled(item: cst.CSTNode, text: Fragment) -> str | None:
    """A bound value as it would stand in the text, in SQL's quotes."""
    value, quote = item.value, text.node.quote  # type: ignore[attr-defined]
    if isinstance(value, cst.FormattedString):
        inner = Fragment(value, text.source).body
    else:
        inner = f"{{{text.source.code(value)}}}"
    if len(quote) == 1:
        inner = inner.replace(quote, "'" if quote == '"' else '"')
    mark = "\\'" if quote == "'" else "'"
    return None if re.search(r"[\\\n#]", inner) else f"{mark}{inner}{mark}"


OPERATORS = (
    Operator("interpolate-sql", Literal, _interpolate, removes=True),
    Operator("drop-ownership-filter", Literal, partial(_drop_condition, True), removes=True),
    Operator("drop-condition", Literal, partial(_drop_condition, False), removes=True),
    Operator("drop-sort", Literal, _drop_order, removes=True),
    Operator("shift-boundary", Literal, _shift_boundary),
    Operator("wrong-field", Literal, _wrong_column),
)
