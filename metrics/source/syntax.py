"""Walk a parsed file once. Every analysis then looks up the nodes and tokens that it needs.

tree-sitter brings its own grammars, so the result does not depend on the Python that runs it.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from importlib import import_module
from itertools import chain, compress, count
from operator import attrgetter
from typing import NamedTuple

from tree_sitter import Language, Node

from metrics.source.facts import Unreadable
from metrics.source.languages import Grammar

MAX_TREE_DEPTH = 5000
# A name is its own bytes, and any other token is the number of its kind.
Word = bytes | int

_START = attrgetter("start_byte")
_PLAIN_STRING_NODES = 4
_STATEMENT = re.compile(r"[a-z]\w*_statement|\w*(var|variable|lexical|let)_declaration|match_arm")
_UNPLAIN_PREFIXES = frozenset("bft")


class Hole(NamedTuple):
    """Text that does not parse, within one line. It `is_whole` if it is all of that line's code."""

    line: int
    start: int
    text: bytes
    is_whole: bool


class Vocabulary:
    """A grammar's kinds of node, by number."""

    def __init__(self, grammar: Grammar) -> None:
        module, _, function = grammar.entry.partition(".")
        self.language = Language(getattr(import_module(module), function)())
        self.id = cache(self._id)
        self.names, self.strings, self.comments = (
            self.ids(*kinds) for kinds in (grammar.names, grammar.strings, grammar.comments)
        )

    @cached_property
    def statements(self) -> set[str]:
        kinds = map(self.language.node_kind_for_id, range(self.language.node_kind_count))
        return {kind for kind in kinds if kind and _STATEMENT.fullmatch(kind)}

    def _id(self, kind: str, *, named: bool = True) -> int:
        """The number of a kind of node. 0 for a kind that the grammar lacks."""
        return self.language.id_for_node_kind(kind, named) or 0

    def ids(self, *kinds: str, named: bool = True) -> frozenset[int]:
        return frozenset(self.id(kind, named=named) for kind in kinds)


vocabulary = cache(Vocabulary)


class Syntax:
    """A parsed file, indexed by kind of node.

    `words` are the tokens in source order, and `starts` their offsets. Comments are left out, and a
    string is one token, with all that it holds. `holes` were blanked so that the rest would parse.
    """

    def __init__(
        self, source: bytes, root: Node, grammar: Grammar, holes: Sequence[Hole] = ()
    ) -> None:
        self.source, self.root, self.grammar, self.holes = source, root, grammar, holes
        self.vocabulary = vocabulary(grammar)
        self.lines = source.split(b"\n")
        self.words: list[Word] = []
        self.starts: list[int] = []
        self._by_kind: dict[int, list[Node]] = defaultdict(list)
        if root.child_count:
            self._walk()

    def of(self, *kinds: str) -> list[Node]:
        """All nodes of these kinds, in source order. Plain tokens are not kept as nodes."""
        by_kind, id_of = self._by_kind, self.vocabulary.id
        if len(kinds) == 1:
            return by_kind[id_of(kinds[0])]
        return sorted(chain(*map(by_kind.__getitem__, map(id_of, kinds))), key=_START)

    def indices(self, *tokens: str) -> Iterator[int]:
        """Where these keywords or marks stand among the `words`."""
        wanted = self.vocabulary.ids(*tokens, named=False)
        return compress(count(), map(wanted.__contains__, self.words))

    @cached_property
    def blocks(self) -> list[tuple[Node, list[Node]]]:
        """A Python module and each block in it, with their statements."""
        return [(block, parts(block)) for block in (self.root, *self.of("block"))]

    @cached_property
    def lone_strings(self) -> list[Node]:
        source, statements = self.source, self.of("expression_statement")
        quoted = (each for each in statements if source[each.end_byte - 1] in b"'\"")
        return list(filter(is_lone_string, quoted))

    def _walk(self) -> None:
        """Index every node.

        The hot loop. It has no recursion: a chain of `+` nests deeper than Python's stack.
        """
        cursor, by_kind, source = self.root.walk(), self._by_kind, self.source
        add_word, add_start = self.words.append, self.starts.append
        names, wholes = self.vocabulary.names, self.vocabulary.strings | self.vocabulary.comments
        depth = 0
        while True:
            node: Node = cursor.node  # type: ignore[assignment]
            kind = node.kind_id
            if kind in names:
                add_start(start := node.start_byte)
                add_word(source[start : node.end_byte])
            elif kind in wholes:
                self._note_whole(node)
            elif cursor.goto_first_child():
                by_kind[kind].append(node)
                if (depth := depth + 1) > MAX_TREE_DEPTH:
                    raise Unreadable(f"nested over {MAX_TREE_DEPTH} levels", first_line(node))
                continue
            else:
                add_start(node.start_byte)
                add_word(kind)
            while not cursor.goto_next_sibling():
                if not (depth := depth - 1):
                    return
                cursor.goto_parent()

    def _note_whole(self, node: Node) -> None:
        """Index a node whose parts do not matter.

        A comment or a string. The expressions inside a string are nodes, and no tokens.
        """
        self._by_kind[node.kind_id].append(node)
        if node.kind_id in self.vocabulary.comments:
            return
        self.starts.append(node.start_byte)
        self.words.append(node.kind_id)
        pending = node.children[::-1] if node.descendant_count > _PLAIN_STRING_NODES else []
        while pending:
            inner = pending.pop()
            if children := inner.children:
                self._by_kind[inner.kind_id].append(inner)
                pending += reversed(children)


def first_line(node: Node) -> int:
    return node.start_point[0] + 1


def last_line(node: Node) -> int:
    return node.end_point[0] + 1


def text(node: Node) -> str:
    return (node.text or b"").decode()


def parts(node: Node) -> list[Node]:
    """A node's named children, without comments."""
    return [child for child in node.named_children if not child.is_extra]


def field(node: Node, name: str) -> Node:
    """A child that the grammar guarantees."""
    child = node.child_by_field_name(name)
    assert child is not None, f"{node.type} has no {name}"
    return child


def unwrapped(node: Node) -> Node:
    while node.type == "parenthesized_expression":
        node = parts(node)[0]
    return node


def string_prefix(string: Node) -> str:
    return text(string.child(0) or string).rstrip("'\"").lower()


def is_lone_string(statement: Node) -> bool:
    """Whether a statement is a docstring, or any other plain string that stands alone."""
    if statement.type != "expression_statement" or statement.child_count != 1:
        return False
    if (value := statement.child(0)) is None or value.type != "string":
        return False
    return _UNPLAIN_PREFIXES.isdisjoint(string_prefix(value))
