"""Rewrite valid Python that tree-sitter's grammar rejects, without moving or adding a line.

It rejects a default for a type parameter, and a line inside brackets that is indented less than
its block. Either would let one line take a whole file out of the figures.
"""

import re

_LEXEME = re.compile(
    rb"""\#[^\n]*
    | \"\"\"(?:\\.|[^\\])*?\"\"\" | '''(?:\\.|[^\\])*?'''
    | "(?:\\.|[^\\"\n])*+" | '(?:\\.|[^\\'\n])*+'
    | \b(?P<generic>(?:def|class|type)[ \t]+\w+[ \t]*\[)
    | [][(){}=] | \n[ \t]*""",
    re.VERBOSE | re.DOTALL,
)


def for_the_grammar(source: bytes) -> bytes:
    # For each open bracket, whether it holds type parameters.
    brackets: list[bool] = []
    margin = b"\n"

    def rewrite(match: re.Match[bytes]) -> bytes:
        nonlocal margin
        lexeme = match[0]
        if match["generic"] or lexeme in b"([{":
            brackets.append(bool(match["generic"]))
        elif lexeme in b")]}":
            del brackets[-1:]
        elif lexeme == b"=" and brackets[-1:] == [True]:
            return b","
        elif lexeme.startswith(b"\n"):
            margin = margin if brackets else lexeme
            return max(lexeme, margin, key=len)
        return lexeme

    return _LEXEME.sub(rewrite, source)
