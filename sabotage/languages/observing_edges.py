"""The changes that observing tests make to literals, as source text that Go and JavaScript read."""

import re
import zlib
from collections.abc import Sequence
from itertools import islice, zip_longest
from typing import NamedTuple

from tree_sitter import Node

from sabotage.languages.protocol import VARIANTS
from sabotage.languages.trees.source import text_of

_CHARACTER = re.compile(r"(?s)\\(?:x\w\w|u\{\w+\}|u\w{4}|U\w{8}|[0-7]{1,3}|.)|.")


class Change(NamedTuple):
    """What one variant has in place of a literal."""

    variant: int
    literal: Node
    new: str

    @property
    def words(self) -> str:
        old, new = (" ".join(text.splitlines())[:80] for text in (text_of(self.literal), self.new))
        return f"{old} became {new}"


def string_edges(literal: str, others: Sequence[str]) -> list[str]:
    """Strings near a quoted one. `others` are the test's other strings."""
    quote, characters = literal[0], _CHARACTER.findall(literal[1:-1])
    text = "".join(characters)
    recased = "".join(each.swapcase() if len(each) == 1 else each for each in characters)
    edges = ["", f" {text} ", recased, text * 2, "".join(characters[:-1]), "".join(characters[1:])]
    # The last word of a text such as --size=3 is often the value.
    if last := re.fullmatch(r"([^\\]*[=:,/ ])([\w.]+)", text):
        edges += [last[1], f"{last[1]} {last[2]} ", f"{last[1]}-1", last[1] + last[2].swapcase()]
    later = [*others[others.index(literal) :], *others] if literal in others else others
    other = islice((each for each in later if each != literal), 1)
    return [*(quote + edge + quote for edge in edges), *other]


def number_edges(literal: str) -> list[str]:
    if re.fullmatch(r"-?(0|[1-9]\d{0,14})", literal):
        return [str(int(literal) + 1), str(int(literal) - 1), "0", "-1"]
    return ["0.0", "-1.0"] if re.fullmatch(r"-?\d*\.\d+", literal) else []


def choose_changes(test: str, inputs: Sequence[tuple[Node, Sequence[str]]]) -> list[Change]:
    """A change for each variant from 1, spread over a test's literals and over their edges."""
    step = max(1, len(inputs) / (VARIANTS - 1))
    turns = []
    for place in range(min(len(inputs), VARIANTS - 1)):
        literal, edges = inputs[int(place * step)]
        # Tests that look alike begin at different edges.
        drawn = sorted((zlib.crc32(f"{e}{place}{test}".encode()), e) for e in set(edges))
        turns.append([(literal, edge) for _, edge in drawn if edge != text_of(literal)])
    pairs = (pair for turn in zip_longest(*turns) for pair in turn if pair)
    return [Change(number, *pair) for number, pair in zip(range(1, VARIANTS), pairs, strict=False)]
