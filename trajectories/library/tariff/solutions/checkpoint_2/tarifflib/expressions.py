"""Parse an expression."""

from collections.abc import Callable
from fractions import Fraction
from functools import partial

from tarifflib.syntax import Apply, Comprehension, Listing, Literal, Loop, Node, Use
from tarifflib.tokens import Tokens

Parser = Callable[[Tokens], Node]


def expression(tokens: Tokens) -> Node:
    word = tokens.accept("if")
    if not word:
        return _either(tokens)
    test = expression(tokens)
    tokens.expect("then")
    chosen = expression(tokens)
    tokens.expect("else")
    return Apply("if", word.place, (test, chosen, expression(tokens)))


def condition(tokens: Tokens) -> Node:
    """Parse an optional `when`."""
    word = tokens.accept("when")
    return Apply("when", word.place, (expression(tokens),)) if word else Literal(True)


def loop(tokens: Tokens) -> Loop | None:
    """Parse an optional `for`."""
    word = tokens.accept("for")
    if not word:
        return None
    variable = tokens.expect("WORD")
    tokens.expect("in")
    return Loop(variable.text, word.place, expression(tokens))


def _chain(symbols: tuple[str, ...], operand: Parser, tokens: Tokens) -> Node:
    node = operand(tokens)
    while symbol := tokens.accept(*symbols):
        node = Apply(symbol.text, symbol.place, (node, operand(tokens)))
    return node


def _negation(tokens: Tokens) -> Node:
    if word := tokens.accept("not"):
        return Apply("not", word.place, (_negation(tokens),))
    left = _terms(tokens)
    symbol = tokens.accept("==", "!=", "<", "<=", ">", ">=", "in")
    return Apply(symbol.text, symbol.place, (left, _terms(tokens))) if symbol else left


def _signed(tokens: Tokens) -> Node:
    if sign := tokens.accept("-"):
        return Apply("negate", sign.place, (_signed(tokens),))
    node = _atom(tokens)
    while dot := tokens.accept("."):
        node = Apply(".", dot.place, (node, Literal(tokens.expect_word().text)))
    return node


def _atom(tokens: Tokens) -> Node:
    token = tokens.expect("NUMBER", "TEXT", "true", "false", "(", "[", "WORD", "order")
    match token.kind:
        case "NUMBER":
            return Literal(Fraction(token.text))
        case "TEXT":
            return Literal(token.text.strip('"'))
        case "true" | "false":
            return Literal(token.kind == "true")
        case "(":
            inner = expression(tokens)
            tokens.expect(")")
            return inner
        case "[":
            return Listing(()) if tokens.accept("]") else _filled_list(tokens)
        case "WORD" if tokens.accept("("):
            return Use(token.text, token.place, _series(tokens, expression(tokens), ")"))
    return Use(token.text, token.place)


def _filled_list(tokens: Tokens) -> Node:
    first = expression(tokens)
    if header := loop(tokens):
        node = Comprehension(header, condition(tokens), first)
        tokens.expect("]")
        return node
    return Listing(_series(tokens, first, "]"))


def _series(tokens: Tokens, first: Node, closer: str) -> tuple[Node, ...]:
    nodes = [first]
    while tokens.expect(",", closer).kind == ",":
        nodes.append(expression(tokens))
    return tuple(nodes)


_factors = partial(_chain, ("*", "/"), _signed)
_terms = partial(_chain, ("+", "-"), _factors)
_both = partial(_chain, ("and",), _negation)
_either = partial(_chain, ("or",), _both)
