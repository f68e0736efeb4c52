"""Operators that leave the flow as it is, and make a value quietly wrong."""

import difflib
import re
from collections.abc import Iterable, Iterator

import libcst as cst

from sabotage.languages.python.mutation.rewriting import Replacements, in_place_of, without
from sabotage.languages.python.mutation.sites import Operator
from sabotage.languages.python.mutation.source import Source, called, within

_OPPOSITES = {"min": "max", "max": "min", "any": "all", "all": "any"}
_COSMETIC = ("help", "description", "metavar", "encoding")
_AGGREGATES = ("sum", "fsum", "min", "max", "mean", "fmean", "median")


def lookalikes(field: str, others: Iterable[str]) -> list[str]:
    """The fields that a hurried person could take for this one."""
    return difflib.get_close_matches(field, sorted(set(others) - {field}), n=2, cutoff=0)


def _wrong_field(node: cst.Call | cst.AugAssign, source: Source) -> Iterator[Replacements]:
    if isinstance(node, cst.AugAssign):
        yield from _other_fields(node.value, source)
    elif called(node) in _AGGREGATES and node.args:
        items = node.args[0].value
        if isinstance(items, cst.GeneratorExp | cst.ListComp):
            yield from _other_fields(items.elt, source)


def _other_fields(term: cst.BaseExpression, source: Source) -> Iterator[Replacements]:
    for attribute in within(term, cst.Attribute):
        record = re.escape(source.code(attribute.value))
        fields = re.findall(rf"\b{record}\.(\w+)\b(?!\()", source.text)
        if not isinstance(source.parent(attribute), cst.Call):
            names = lookalikes(attribute.attr.value, fields)
            yield from ({attribute.attr: cst.Name(name)} for name in names)
    for key in within(term, cst.SimpleString):
        if isinstance(source.parent(key), cst.Index):
            fields = re.findall(r"""\w\[["'](\w+)["']\]""", source.text)
            for name in lookalikes(key.raw_value, fields):
                yield {key: key.with_changes(value=f"{key.quote}{name}{key.quote}")}


def _wrong_aggregate(node: cst.Call, source: Source) -> Iterator[Replacements]:
    if isinstance(node.func, cst.Name) and node.func.value in _OPPOSITES:
        yield {node.func: cst.Name(_OPPOSITES[node.func.value])}


def _off_by_one(node: cst.BinaryOperation, source: Source) -> Iterator[Replacements]:
    if isinstance(node.operator, cst.Add | cst.Subtract) and source.code(node.right) == "1":
        yield {node: in_place_of(source, node, node.left)}


def _flip_flag(node: cst.Name, source: Source) -> Iterator[Replacements]:
    holder = source.parent(node)
    is_option = isinstance(holder, cst.Arg) and holder.keyword is not None
    if node.value in ("True", "False") and (
        is_option or isinstance(holder, cst.Return | cst.Assign)
    ):
        yield {node: node.with_changes(value=str(node.value == "False"))}


def _wrong_number(node: cst.Integer, source: Source) -> Iterator[Replacements]:
    if node.value.isdecimal() and not isinstance(source.parent(node), cst.Index):
        yield {node: node.with_changes(value=str(int(node.value) + 1))}


def _drop_entry(
    node: cst.List | cst.Set | cst.Tuple | cst.Dict, source: Source
) -> Iterator[Replacements]:
    """Drop an entry of a table, or of the choices after `in`. Other tuples need their length."""
    holder = source.parent(node)
    is_table = isinstance(holder, cst.ComparisonTarget) or not isinstance(node, cst.Tuple)
    if is_table and len(node.elements) > 1 and not isinstance(holder, cst.AssignTarget):
        for entry in (node.elements[0], node.elements[-1]):
            yield {node: node.with_changes(elements=without(node.elements, [entry]))}


def _drop_option(node: cst.Call, source: Source) -> Iterator[Replacements]:
    for argument in node.args:
        if argument.keyword and argument.keyword.value not in _COSMETIC:
            yield {node: node.with_changes(args=without(node.args, [argument]))}


OPERATORS = (
    Operator("wrong-number", cst.Integer, _wrong_number, removes=True),
    Operator("drop-entry", cst.List | cst.Set | cst.Tuple | cst.Dict, _drop_entry),
    Operator("drop-option", cst.Call, _drop_option, removes=True),
    Operator("wrong-field", cst.Call | cst.AugAssign, _wrong_field),
    Operator("wrong-aggregate", cst.Call, _wrong_aggregate),
    Operator("off-by-one", cst.BinaryOperation, _off_by_one, removes=True),
    Operator("flip-flag", cst.Name, _flip_flag, removes=True),
)
