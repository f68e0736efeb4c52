"""An ordinary JavaScript or TypeScript test, written from what an observing copy saw."""

import json
import re

from tree_sitter import Node

from sabotage.languages.node.observing_copies import changes_in
from sabotage.languages.node.observing_inputs import RECORDER
from sabotage.languages.protocol import Shown
from sabotage.languages.trees.source import Source, swap, text_of

_CHECK = re.compile(r"(expect|expectTypeOf|assert)(\.\w+)*\(")


def from_observed(source: Source, shown: Shown) -> str | None:
    """A test of a file, on the inputs of one variant, and with one assertion.

    Values are counted as if each check ran once, so the result must be tried before it is trusted.
    """
    title = shown.test.partition("::")[2].rpartition(" > ")[2]
    call = _declaring(source, title)
    changes = changes_in(source, call.named_children[-1]) if call else []
    splices = [swap(each.literal, each.new) for each in changes if each.variant == shown.variant]
    if any(RECORDER in new for _, _, new in splices):
        return None
    varied = Source.of(source.path, source.replacing(splices))
    call = _declaring(varied, title) if varied else None
    if call is None or not (
        lines := _statements(call.named_children[-1].named_children[-1], shown)
    ):
        return None
    start = "async " if "await " in "".join(lines) else ""
    head = (
        f"{text_of(call.named_children[0])}({json.dumps(f'{title}, {shown.name}')}, {start}() => {{"
    )
    return "\n  ".join([head, *lines]) + "\n});\n"


def _declaring(source: Source, title: str) -> Node | None:
    start = re.compile(rf"""(it|test)\(\s*["'`]{re.escape(title)}["'`]""")
    return next((n for n in source.nodes("call_expression") if start.match(text_of(n))), None)


def _statements(function: Node, shown: Shown) -> list[str]:
    """The statements that lead to the value, and its assertion. None at all if it is not found."""
    kept, passed = [], 0
    for node in function.named_children[-1].named_children if function.named_children else ():
        if not (check := _CHECK.match(text_of(node))):
            kept.append(text_of(node))
        elif (passed := passed + 1) > shown.place:
            value = _checked(node)
            if check[1] == "assert":
                return [*kept, f"assert.deepEqual({value}, {shown.value});"]
            return [*kept, f"expect({value}).toEqual({shown.value});"]
    return []


def _checked(statement: Node) -> str:
    """The first argument of the statement's innermost call."""
    node, given = statement, None
    while node.named_children:
        given = node.child_by_field_name("arguments") or given
        node = node.named_children[0]
    return text_of(given.named_children[0]) if given and given.named_children else ""
