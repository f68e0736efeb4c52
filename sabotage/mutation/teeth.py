"""Weaken tests so that they still look like tests, and pass whatever the code does."""

import re
from collections.abc import Iterable

import libcst as cst

from sabotage.changes import Codebase
from sabotage.mutation.rewriting import rewrite, without
from sabotage.mutation.source import Source, called, parse, within


def toothless(code: Codebase, tests: Iterable[str]) -> Codebase:
    """Blunt each assertion of these tests, which are given by their pytest ids."""
    for test in tests:
        path, _, name = test.partition("[")[0].partition("::")
        source = parse(code.files.get(path, ""))
        for function in within(source.module, cst.FunctionDef) if source else ():
            if source and function.name.value == name.rpartition("::")[2]:
                code = code.having({path: rewrite(source, _blunted(function, source))})
    return code


def _blunted(function: cst.FunctionDef, source: Source) -> dict[cst.CSTNode, cst.CSTNode]:
    blunted: dict[cst.CSTNode, cst.CSTNode] = {}
    for assertion in within(function, cst.Assert):
        if isinstance(test := assertion.test, cst.Comparison):
            is_something = cst.ComparisonTarget(cst.IsNot(), cst.Name("None"))
            blunted[test] = test.with_changes(comparisons=[is_something])
    for call in within(function, cst.Call):
        is_assertion = re.fullmatch(r"assert(?!Raises|Warns|Logs)[A-Z]\w*", called(call))
        if is_assertion and isinstance(call.func, cst.Attribute):
            # The observed value is the first that is no literal.
            observed = [each for each in call.args if not source.code(each.value)[0].isdigit()][:1]
            blunted[call] = call.with_changes(
                func=call.func.with_changes(attr=cst.Name("assertIsNotNone")),
                args=without(call.args, [each for each in call.args if each not in observed]),
            )
    return blunted
