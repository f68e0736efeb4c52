"""What a rules file can say."""

from __future__ import annotations

from typing import NamedTuple

from tarifflib.faults import Place
from tarifflib.tokens import Token
from tarifflib.values import Value


class Literal(NamedTuple):
    value: Value


class Use(NamedTuple):
    """A name, with its arguments if it is called."""

    name: str
    place: Place
    operands: tuple[Node, ...] = ()


class Apply(NamedTuple):
    """An operator, or a word such as `when` that demands a kind of its operand."""

    name: str
    place: Place
    operands: tuple[Node, ...]


class Listing(NamedTuple):
    operands: tuple[Node, ...]


class Loop(NamedTuple):
    variable: str
    place: Place
    source: Node


class Comprehension(NamedTuple):
    loop: Loop
    condition: Node
    item: Node


Node = Literal | Use | Apply | Listing | Comprehension


class Definition(NamedTuple):
    """A function, or with no parameters a named value."""

    name: str
    place: Place
    parameters: tuple[Token, ...]
    body: Node


class Rule(NamedTuple):
    name: str
    place: Place
    condition: Node
    amount: Node

    parameters = ()

    @property
    def body(self) -> Node:
        """The whole rule as one expression, for the passes that evaluate nothing."""
        return Listing((self.condition, self.amount))


Statement = Definition | Rule
