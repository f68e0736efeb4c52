"""Cut a file into tokens, and hand them to the parser one by one."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from tarifflib.faults import Fault, Place

CHARGE = "{{ needle: charge }}"
COMMENT = "{{ needle: comment }}"
RESERVED = re.compile(f"rule|when|{CHARGE}|if|then|else|or|and|not|true|false|order")
TOKEN = re.compile(
    rf"{re.escape(COMMENT)}.*"
    r"|(?P<WORD>[A-Za-z][A-Za-z0-9_]*)"
    r"|(?P<NUMBER>[0-9]+(?:\.[0-9]+)?)"
    r'|(?P<TEXT>"[^"]*")'
    r"|(?P<SYMBOL>[=!<>]=|[^ \t])"
)


class Token(NamedTuple):
    """The kind of a symbol or a reserved word is its own text."""

    kind: str
    text: str
    place: Place


class Tokens:
    def __init__(self, path: str, source: str) -> None:
        self._ahead = list(_scan(path, source))[::-1]

    @property
    def next(self) -> Token:
        return self._ahead[-1]

    def accept(self, *kinds: str) -> Token | None:
        return self._ahead.pop() if self.next.kind in kinds else None

    def expect(self, *kinds: str) -> Token:
        if token := self.accept(*kinds):
            return token
        raise Fault(self.next.place, "syntax")

    def expect_word(self) -> Token:
        """Take a name or a reserved word."""
        return self.expect(self.next.kind if RESERVED.fullmatch(self.next.text) else "WORD")


def _scan(path: str, source: str) -> Iterator[Token]:
    lines = source.split("\n")
    for number, line in enumerate(lines, 1):
        for match in TOKEN.finditer(line):
            if kind := match.lastgroup:
                text = match.group()
                fixed = kind == "SYMBOL" or RESERVED.fullmatch(text)
                yield Token(text if fixed else kind, text, Place(path, number, match.start() + 1))
    yield Token("END", "", Place(path, len(lines), len(lines[-1]) + 1))
