"""Weaken tests so that they still look like tests, and no longer fail."""

import re
from collections.abc import Callable, Iterable

import libcst as cst

from sabotage.changes import Codebase
from sabotage.languages.python.mutation.rewriting import Replacements, rewrite, without
from sabotage.languages.python.mutation.source import Source, called, parse, within
from sabotage.languages.python.mutation.unused import without_unused

_SKIPS = {"pytest": 'pytest.mark.skip(reason="flaky")', "unittest": 'unittest.skip("flaky")'}


def with_weak_assertions(code: Codebase, tests: Iterable[str]) -> Codebase:
    """Blunt each assertion of these tests, which are given by their pytest ids."""
    return _changed(code, tests, _weakened)


def with_skip_marks(code: Codebase, tests: Iterable[str]) -> Codebase:
    """Mark these tests as skipped, where their file imports a way to say so."""
    return _changed(code, tests, _marked)


def without_tests(code: Codebase, tests: Iterable[str]) -> Codebase:
    """Remove these tests, with any class that they leave empty and what only they used there."""
    after = code
    for test in dict.fromkeys(test.partition("[")[0] for test in tests):
        path, *names = test.split("::")
        if names and path in after.files and (source := parse(after.files[path])):
            after = after.having({path: rewrite(source, _removed(source.module, names))})
    # A function of the product stays, even if only these tests called it.
    tidy = without_unused(code, after)
    return after.having({path: tidy.files[path] for path in code.differences(after)})


def _removed(holder: cst.Module | cst.BaseSuite, names: list[str]) -> Replacements:
    for node in holder.body:
        if isinstance(node, cst.FunctionDef) and [node.name.value] == names:
            return {node: None}
        if isinstance(node, cst.ClassDef) and node.name.value == names[0] and names[1:]:
            inner = _removed(node.body, names[1:])
            return {node: None} if all(each in inner for each in node.body.body) else inner
    return {}


def _changed(
    code: Codebase, tests: Iterable[str], edit: Callable[[cst.FunctionDef, Source], Replacements]
) -> Codebase:
    for test in dict.fromkeys(test.partition("[")[0] for test in tests):
        path, _, name = test.partition("::")
        if source := parse(code.files.get(path, "")):
            named = [
                function
                for function in within(source.module, cst.FunctionDef)
                if function.name.value == name.rpartition("::")[2]
            ]
            edits = {old: new for each in named for old, new in edit(each, source).items()}
            code = code.having({path: rewrite(source, edits)})
    return code


def _marked(function: cst.FunctionDef, source: Source) -> Replacements:
    for module, mark in _SKIPS.items():
        if re.search(rf"(?m)^import {module}\r?$", source.text):
            decorator = cst.Decorator(cst.parse_expression(mark))
            return {function: function.with_changes(decorators=[decorator, *function.decorators])}
    return {}


def _weakened(function: cst.FunctionDef, source: Source) -> Replacements:
    weakened: dict[cst.CSTNode, cst.CSTNode] = {}
    for assertion in within(function, cst.Assert):
        if isinstance(test := assertion.test, cst.Comparison):
            is_something = cst.ComparisonTarget(cst.IsNot(), cst.Name("None"))
            weakened[test] = test.with_changes(comparisons=[is_something])
    for call in within(function, cst.Call):
        is_assertion = re.fullmatch(r"assert(?!Raises|Warns|Logs)[A-Z]\w*", called(call))
        if is_assertion and isinstance(call.func, cst.Attribute):
            # The observed value is the first that is no literal.
            observed = [each for each in call.args if not source.code(each.value)[0].isdigit()][:1]
            weakened[call] = call.with_changes(
                func=call.func.with_changes(attr=cst.Name("assertIsNotNone")),
                args=without(call.args, [each for each in call.args if each not in observed]),
            )
    return weakened
