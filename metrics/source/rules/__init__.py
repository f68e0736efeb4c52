"""Patterns that spend lines without saying anything."""

from collections.abc import Iterator

from metrics.source.facts import Span
from metrics.source.rules import branches, expressions, functions, handlers, loops
from metrics.source.rules.rule import Rule
from metrics.source.syntax import Syntax, first_line, last_line

RULES = {
    rule.name: rule
    for module in (branches, loops, handlers, functions, expressions)
    for rule in vars(module).values()
    if isinstance(rule, Rule)
}


def findings(syntax: Syntax) -> Iterator[Span]:
    for rule in RULES.values():
        for node in syntax.of(*rule.kinds):
            if flagged := rule.check(node):
                yield Span(rule.name, first_line(flagged[0]), last_line(flagged[-1]))
