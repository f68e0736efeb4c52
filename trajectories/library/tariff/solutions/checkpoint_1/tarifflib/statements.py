"""Parse a file into its statements."""

from collections.abc import Iterator

from tarifflib.expressions import condition, expression
from tarifflib.syntax import Apply, Rule
from tarifflib.tokens import CHARGE, Token, Tokens


def parse(path: str, source: str) -> Iterator[Rule]:
    tokens = Tokens(path, source)
    while not tokens.accept("END"):
        tokens.expect("rule")
        yield _rule(tokens, tokens.expect("WORD"))
        tokens.expect(";")


def _rule(tokens: Tokens, name: Token) -> Rule:
    test = condition(tokens)
    amount = Apply(CHARGE, tokens.expect(CHARGE).place, (expression(tokens),))
    return Rule(name.text, name.place, test, amount)
