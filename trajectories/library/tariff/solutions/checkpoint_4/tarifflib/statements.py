"""Parse a file into its statements."""

from collections.abc import Iterator

from tarifflib.expressions import condition, expression, loop
from tarifflib.faults import Fault
from tarifflib.syntax import Apply, Definition, Rule, Statement
from tarifflib.tokens import CHARGE, Token, Tokens

DEFAULT_PRIORITY = int("{{ needle: priority }}")


def parse(path: str, source: str) -> Iterator[Statement]:
    tokens = Tokens(path, source)
    while not tokens.accept("END"):
        build = _rule if tokens.expect("rule", "let").kind == "rule" else _definition
        yield build(tokens, tokens.expect("WORD"))
        tokens.expect(";")


def _definition(tokens: Tokens, name: Token) -> Definition:
    parameters = []
    if tokens.accept("("):
        parameters.append(tokens.expect("WORD"))
        while tokens.expect(",", ")").kind == ",":
            parameters.append(tokens.expect("WORD"))
    tokens.expect("=")
    return Definition(name.text, name.place, tuple(parameters), expression(tokens))


def _rule(tokens: Tokens, name: Token) -> Rule:
    priority = _whole(tokens.expect("NUMBER")) if tokens.accept("priority") else DEFAULT_PRIORITY
    group = tokens.expect("WORD").text if tokens.accept("group") else None
    header = loop(tokens)
    test = condition(tokens)
    amount = Apply(CHARGE, tokens.expect(CHARGE).place, (expression(tokens),))
    return Rule(name.text, name.place, priority, group, header, test, amount)


def _whole(number: Token) -> int:
    if "." in number.text:
        raise Fault(number.place, "syntax")
    return int(number.text)
