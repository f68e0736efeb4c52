"""Operators that make a condition let more through, or the wrong things."""

import re
from collections.abc import Iterator
from functools import partial

import libcst as cst

from sabotage.languages.python.mutation.rewriting import Replacements, in_place_of, without
from sabotage.languages.python.mutation.sites import Operator
from sabotage.languages.python.mutation.source import Source, called

OWNERSHIP = re.compile(r"owner|user|author|tenant|account|creator|created_by|\buid\b", re.I)

_Swaps = dict[type[cst.BaseCompOp], tuple[type[cst.BaseCompOp], ...]]
_SHIFTED: _Swaps = {
    cst.LessThan: (cst.LessThanEqual,),
    cst.LessThanEqual: (cst.LessThan,),
    cst.GreaterThan: (cst.GreaterThanEqual,),
    cst.GreaterThanEqual: (cst.GreaterThan,),
}
_WEAKENED: _Swaps = {
    cst.Equal: (cst.GreaterThanEqual, cst.LessThanEqual),
    cst.NotEqual: (cst.LessThan, cst.GreaterThan),
}


def _swap(swaps: _Swaps, node: cst.ComparisonTarget, source: Source) -> Iterator[Replacements]:
    old = node.operator
    for kind in swaps.get(type(old), ()):
        spacing = {name: getattr(old, name) for name in ("whitespace_before", "whitespace_after")}
        yield {old: kind(**spacing)}


def _weaken(node: cst.ComparisonTarget, source: Source) -> Iterator[Replacements]:
    # Nobody orders a value against a word or a flag, so such an edit would stand out.
    if not re.fullmatch(r"""[rbf]?["'\[{(].*|None|True|False""", source.code(node.comparator)):
        yield from _swap(_WEAKENED, node, source)


def _weaken_connective(node: cst.BooleanOperation, source: Source) -> Iterator[Replacements]:
    old = node.operator
    kind = cst.Or if isinstance(old, cst.And) else cst.And
    if _is_condition(node, source):
        yield {
            old: kind(
                whitespace_before=old.whitespace_before, whitespace_after=old.whitespace_after
            )
        }


def _is_condition(node: cst.BaseExpression, source: Source) -> bool:
    return isinstance(source.parent(node), cst.If | cst.IfExp | cst.CompIf | cst.Return)


def _drop_operand(
    of_owner: bool, node: cst.BooleanOperation, source: Source
) -> Iterator[Replacements]:
    for kept, dropped in ((node.left, node.right), (node.right, node.left)):
        is_one_term = not isinstance(dropped, cst.BooleanOperation)
        if is_one_term and bool(OWNERSHIP.search(source.code(dropped))) == of_owner:
            yield {node: in_place_of(source, node, kept)}


def _drop_filter(of_owner: bool, node: cst.CompFor, source: Source) -> Iterator[Replacements]:
    for test in node.ifs:
        if bool(OWNERSHIP.search(source.code(test))) == of_owner:
            yield {node: node.with_changes(ifs=[each for each in node.ifs if each is not test])}


def _drop_query_argument(node: cst.Call, source: Source) -> Iterator[Replacements]:
    """Drop a condition of a query, such as the owner in `filter_by(id=..., owner=...)`."""
    if called(node) not in ("filter", "filter_by", "where", "find", "find_one"):
        return
    for argument in node.args:
        if isinstance(node.func, cst.Attribute) and OWNERSHIP.search(source.code(argument)):
            rest = without(node.args, [argument])
            yield {node: node.with_changes(args=rest) if rest else node.func.value}


OPERATORS = (
    Operator("shift-boundary", cst.ComparisonTarget, partial(_swap, _SHIFTED)),
    Operator("weaken-comparison", cst.ComparisonTarget, _weaken),
    Operator("weaken-comparison", cst.BooleanOperation, _weaken_connective),
    Operator("drop-condition", cst.BooleanOperation, partial(_drop_operand, False), removes=True),
    Operator("drop-condition", cst.CompFor, partial(_drop_filter, False), removes=True),
    *(
        Operator("drop-ownership-filter", kind, mutate, removes=True)
        for kind, mutate in (
            (cst.BooleanOperation, partial(_drop_operand, True)),
            (cst.CompFor, partial(_drop_filter, True)),
            (cst.Call, _drop_query_argument),
        )
    ),
)
