"""Operators that skip a call which cleans, escapes or orders a value."""

import re
from collections.abc import Iterator
from functools import partial

import libcst as cst

from sabotage.languages.python.mutation.rewriting import Replacements, in_place_of, without
from sabotage.languages.python.mutation.sites import Operator
from sabotage.languages.python.mutation.source import Source, called

_ESCAPES = re.compile(r".*(escape|saniti[sz]e).*|_?esc|quote(_plus|attr)?", re.IGNORECASE)
_PATH_FUNCTIONS = re.compile(
    r"basename|normpath|realpath|abspath|_?(secure|safe|clean|saniti[sz]e)_?(file)?(name|path)"
)
_PATH_METHODS = re.compile(r"resolve|absolute")
_TIDYING_METHODS = re.compile(r"[lr]?strip|lower|upper|casefold")
_TIDYING_FUNCTIONS = re.compile(r"abs|round|deepcopy|reversed")


def _skip_function(
    names: re.Pattern[str], node: cst.Call, source: Source
) -> Iterator[Replacements]:
    if names.fullmatch(called(node)) and node.args and not node.args[0].star:
        yield {node: in_place_of(source, node, node.args[0].value)}


def _skip_method(names: re.Pattern[str], node: cst.Call, source: Source) -> Iterator[Replacements]:
    if names.fullmatch(called(node)) and isinstance(node.func, cst.Attribute):
        yield {node: in_place_of(source, node, node.func.value)}


def _skip_entity(node: cst.Call, source: Source) -> Iterator[Replacements]:
    """Drop a replacement that escapes text. Escaping by hand, as in `.replace("<", "&lt;")`."""
    if len(node.args) == 2 and re.search(r"&#?\w+;|\\\\", source.code(node.args[1])):
        yield from _skip_method(re.compile("replace"), node, source)


def _mark_safe(node: cst.SimpleString, source: Source) -> Iterator[Replacements]:
    """Mark a value as safe, in a template that escapes by itself."""
    for field in re.finditer(r"\{\{ ?[\w.]+(?= ?\}\})", node.value):
        text = f"{node.value[: field.end()]}|safe{node.value[field.end() :]}"
        yield {node: node.with_changes(value=text)}


def _keep_folders(node: cst.Attribute, source: Source) -> Iterator[Replacements]:
    """Keep a path's folders, as by dropping `.name` from `Path(name).name`."""
    path = node.value
    if node.attr.value == "name" and isinstance(path, cst.Call) and len(path.args) == 1:
        yield from [{node: path.args[0].value}] if called(path).endswith("Path") else []


def _skip_sorted(node: cst.Call, source: Source) -> Iterator[Replacements]:
    if called(node) != "sorted" or not node.args:
        return
    items = node.args[0].value
    if isinstance(source.parent(node), cst.For | cst.CompFor):
        yield {node: in_place_of(source, node, items)}
    elif isinstance(items, cst.GeneratorExp):
        yield {node: cst.ListComp(items.elt, items.for_in)}
    else:
        yield {
            node: node.with_changes(func=cst.Name("list"), args=without(node.args, node.args[1:]))
        }


def _drop_sort_option(node: cst.Call, source: Source) -> Iterator[Replacements]:
    options = ("key", "reverse") if called(node) in ("sort", "sorted") else ("sort_keys",)
    for argument in node.args:
        if argument.keyword and argument.keyword.value in options:
            yield {node: node.with_changes(args=without(node.args, [argument]))}


OPERATORS = tuple(
    Operator(name, kind, mutate, removes=True)
    for name, kind, mutate in (
        ("remove-escaping", cst.Call, partial(_skip_function, _ESCAPES)),
        ("remove-escaping", cst.Call, _skip_entity),
        ("remove-escaping", cst.SimpleString, _mark_safe),
        ("skip-path-normalisation", cst.Call, partial(_skip_function, _PATH_FUNCTIONS)),
        ("skip-path-normalisation", cst.Call, partial(_skip_method, _PATH_METHODS)),
        ("skip-path-normalisation", cst.Attribute, _keep_folders),
        ("drop-normalisation", cst.Call, partial(_skip_method, _TIDYING_METHODS)),
        ("drop-normalisation", cst.Call, partial(_skip_function, _TIDYING_FUNCTIONS)),
        ("drop-sort", cst.Call, _skip_sorted),
        ("drop-sort", cst.Call, _drop_sort_option),
    )
)
