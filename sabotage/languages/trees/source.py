"""A parsed file, and its text with some parts replaced."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import PurePosixPath

from tree_sitter import Node

from metrics.source.facts import Unreadable
from metrics.source.languages import BY_SUFFIX
from metrics.source.parsing import parse

# From a byte, up to a byte, and the text that takes their place.
Splice = tuple[int, int, str]


class Source:
    """A file's text and its tree, byte for byte as it is stored."""

    def __init__(self, path: str, text: str) -> None:
        self.path, self.text, self.content = path, text, text.encode()
        self.grammar = BY_SUFFIX[PurePosixPath(path).suffix]
        self.root = parse(self.content, self.grammar)
        self.newline = "\r\n" if "\r\n" in text else "\n"

    @classmethod
    def of(cls, path: str, text: str) -> "Source | None":
        """The parsed file, or None if it does not parse."""
        try:
            source = cls(path, text)
        except Unreadable:
            return None
        return None if source.root.has_error else source

    @cached_property
    def _nodes(self) -> list[Node]:
        return list(walk(self.root))

    def nodes(self, *kinds: str) -> list[Node]:
        """The named nodes of these kinds, in the file's order."""
        return [node for node in self._nodes if node.type in kinds]

    def replacing(self, splices: Iterable[Splice]) -> str:
        """The text after splices that do not overlap. What they add gets the file's newlines."""
        parts, done = [], 0
        for start, end, new in sorted(splices, key=lambda splice: splice[:2]):
            added = new.replace("\r\n", "\n").replace("\n", self.newline)
            parts += [self.content[done:start].decode(), added]
            done = end
        return "".join(parts) + self.content[done:].decode()


def walk(node: Node) -> Iterator[Node]:
    """A node and the named nodes inside it, in the file's order."""
    pending = [node]
    while pending:
        yield (node := pending.pop())
        pending += reversed(node.named_children)


def text_of(node: Node | None) -> str:
    return (node.text or b"").decode() if node else ""


def line_range(node: Node) -> range:
    """The numbers, from 1, of a node's lines."""
    return range(node.start_point[0] + 1, node.end_point[0] + 2)


def swap(node: Node, new: str) -> Splice:
    return node.start_byte, node.end_byte, new
