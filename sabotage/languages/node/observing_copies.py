"""Write the observing copy of a JavaScript or TypeScript test file."""

import json
import re
from collections.abc import Collection, Iterator
from pathlib import Path

from tree_sitter import Node

from sabotage.languages.node.observing_inputs import RECORDER, inputs_of
from sabotage.languages.observing_edges import Change, choose_changes
from sabotage.languages.trees.source import Source, Splice, swap, text_of

_HELPER = Path(__file__).with_name("observing_helper.js.txt")
_LOAD = '(name) => typeof require === "function" ? require(name) : process.getBuiltinModule(name)'
_REGISTERS = re.compile(
    r"(?s)(it|test|describe|suite)(\.(only|concurrent|sequential|fails|failing|it|describe))*"
    r"(\.(each|for|skipIf|runIf)[(<`].*)?"
)
_MODIFIERS = re.compile(r"^(\w+)(\.(concurrent|fails|failing))+")
_FROM_ASSERT = re.compile(
    r"""\{([^{}]*)\}\s*(?:from\s*|=\s*require\()["'](?:node:)?assert(?:/strict)?["']"""
)
_FUNCTIONS = ("arrow_function", "function_expression")


def copy_tests(source: Source, path: str) -> str | None:
    """The text of the copy that will stand at `path`, or None if the file has no test."""
    checkers = _checkers(source.text)
    calls = source.nodes("call_expression")
    splices = [splice for call in calls for splice in _registration(call, checkers)]
    if not any(f"{RECORDER}.test(" in new for _, _, new in splices):
        return None
    splices += _checks(source, checkers)
    copied = source.replacing([*_prelude(source, path), *splices])
    # Some versions of TypeScript call this directive unused where nothing is checked.
    return copied.replace("@ts-expect-error", "@ts-ignore")


def _checkers(text: str) -> dict[str, str]:
    """The names that assert, and the part of the recorder that stands in for each."""
    names = dict.fromkeys(("expect", "expectTypeOf"), "expect") | {"assert": "assert"}
    for imported in _FROM_ASSERT.findall(text):
        for name, alias in re.findall(r"(\w+)(?:(?:\s+as\s+|\s*:\s*)(\w+))?", imported):
            names[alias or name] = f"assert.{name}"
    return names


def _prelude(source: Source, path: str) -> Iterator[Splice]:
    """The recorder. Runners read a file's first comments, and "use strict" must stay first."""
    code = [n for n in source.root.named_children if n.type not in ("comment", "hash_bang_line")]
    start = next(node for node in code if text_of(node)[0] not in "\"'").start_byte
    helper = json.dumps(_HELPER.read_text(encoding="utf-8"))
    yield code[0].start_byte, code[0].start_byte, "// @ts-nocheck\n"
    made = f'new Function("file", "load", {helper})({json.dumps(path)}, {_LOAD})'
    yield start, start, f"const {RECORDER} = {made};\n"


def _registration(call: Node, checkers: Collection[str]) -> Iterator[Splice]:
    """The changes to a call that declares a test or a group of them."""
    called, given = call.child_by_field_name("function"), call.child_by_field_name("arguments")
    if not called or not given or given.type != "arguments" or given.named_child_count < 2:
        return
    if text_of(called) == "t.test":
        yield swap(called, f"{RECORDER}.subtest(t)")
    elif _REGISTERS.fullmatch(text_of(called)):
        yield from _wrapped(called, given, checkers)


def _wrapped(called: Node, given: Node, checkers: Collection[str]) -> Iterator[Splice]:
    start, end, text = called.start_byte, called.end_byte, text_of(called)
    is_group = re.match(r"(test\.)?describe|suite", text)
    # Node's runner takes a test's file from the place of the call, so that stays in the copy.
    yield start, start, f"{RECORDER}.{'describe' if is_group else 'test'}((...__given) => "
    if modified := _MODIFIERS.match(text):
        yield start + modified.end(1), start + modified.end(), ""
    if is_group:
        yield end, end, "(...__given))"
        return
    changes = _changes(given, checkers)
    words = [change.words.replace(f"{RECORDER}.", "") for change in changes]
    yield end, end, f"(...__given), {json.dumps(['', *words])})"
    for variant, node, new in changes:
        yield node.start_byte, node.start_byte, f"({RECORDER}.is({variant}) ? {new} : "
        yield node.end_byte, node.end_byte, ")"


def changes_in(source: Source, given: Node) -> list[Change]:
    """What each variant changes in a test. `given` are the arguments that declare it."""
    return _changes(given, _checkers(source.text))


def _changes(given: Node, checkers: Collection[str]) -> list[Change]:
    bodies = [node for node in given.named_children if node.type in _FUNCTIONS]
    inputs = [each for body in bodies for each in inputs_of(body, checkers)]
    return choose_changes(text_of(given.named_children[0]), inputs)


def _checks(source: Source, checkers: dict[str, str]) -> Iterator[Splice]:
    for node in source.nodes("call_expression", "member_expression"):
        first = node.named_children[0]
        name = text_of(first).removeprefix("t.")
        if name in checkers:
            yield swap(first, f"{RECORDER}.{checkers[name]}")
