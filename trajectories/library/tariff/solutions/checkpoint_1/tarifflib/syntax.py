"""What a rules file can say."""

from __future__ import annotations

from typing import NamedTuple

from tarifflib.faults import Place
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


Node = Literal | Use | Apply


class Rule(NamedTuple):
    name: str
    place: Place
    condition: Node
    amount: Node
