"""Patterns that spend lines without saying anything."""

from collections import defaultdict
from collections.abc import Iterator

from metrics.source.facts import Span
from metrics.source.lines import span
from metrics.source.rules import (
    branches,
    classes,
    expressions,
    functions,
    guards,
    handlers,
    loops,
)
from metrics.source.rules.rule import Rule
from metrics.source.syntax import Syntax

RULES = {
    rule.name: rule
    for module in (branches, guards, loops, handlers, functions, classes, expressions)
    for rule in vars(module).values()
    if isinstance(rule, Rule)
}


def _by_kind() -> dict[str, list[Rule]]:
    rules = defaultdict(list)
    for rule in RULES.values():
        for kind in rule.kinds:
            rules[kind].append(rule)
    return rules


_BY_KIND = _by_kind()


def findings(syntax: Syntax, lines: list[int]) -> Iterator[Span]:
    for kind, rules in _BY_KIND.items():
        if not (nodes := syntax.of(kind)):
            continue
        checks = [(rule.name, rule.check) for rule in rules if rule.needs in syntax.source]
        for node in nodes if checks else ():
            for name, check in checks:
                if flagged := check(node):
                    yield span(name, lines, flagged[0], flagged[-1])
