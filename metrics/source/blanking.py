"""Blank what a grammar cannot parse, so that the rest of the file can be measured.

Nothing here knows any one form. First go the tokens that the parser skipped. If the line still
fails, its statement goes, and then the statement around that.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate, groupby

from tree_sitter import Node

from metrics.source.facts import COMPLEXITY_LIMIT
from metrics.source.languages import PYTHON, Grammar
from metrics.source.syntax import Hole

# A file may lose so many whole lines, or this share of its lines if that is more.
MOST_LOST_LINES, MOST_LOST_SHARE = 10, 0.1

_MOST_ROUNDS = 12
_TRIES_AT_TOKENS = 2
_CLOSING = (b")", b"]", b"}", b"</", b"/>", b">")
_CLAUSE = re.compile(rb"(elif|else|except|finally)\b")
_COMMENT = (b"#", b"//", b"/*", b"* ", b"*/")
_QUOTED = re.compile(rb""""(?:\\.|[^\\"])*+"|'(?:\\.|[^\\'])*+'|\s(?:#|//).*""")


def errors_in(root: Node) -> Iterator[Node]:
    """The innermost places at which the parser failed, in source order."""
    pending = [root] if root.has_error else []
    while pending:
        node = pending.pop()
        inner = [child for child in node.children if child.has_error]
        is_narrow = node.is_error and node.start_point[0] == node.end_point[0]
        if is_narrow or not inner:
            yield node
        else:
            pending += reversed(inner)


def _is_balanced(code: bytes) -> bool:
    """Whether code closes what it opens. If not, no newer grammar would take it."""
    return all(code.count(left) == code.count(right) for left, right in (b"()", b"[]", b"{}"))


class Blanker:
    """A file's text, of which more is blanked in each round. No byte or line moves."""

    def __init__(self, source: bytes, grammar: Grammar) -> None:
        self._lines, self._grammar = source.split(b"\n"), grammar
        self._starts = [0, *accumulate(len(line) + 1 for line in self._lines)]
        self._source, self._rest = source, bytearray(source)
        self._tokens: dict[int, set[tuple[int, int]]] = {}
        self._lost: set[int] = set()
        self._tries: Counter[int] = Counter()
        self._rounds = 0
        filled = sum(map(bool, map(bytes.strip, self._lines)))
        self._most_lost = max(MOST_LOST_LINES, MOST_LOST_SHARE * filled)

    def blank(self, errors: Sequence[Node]) -> bool:
        """Blank more at each error. False once that takes too much."""
        by_row: dict[int, list[Node]] = {}
        for error in errors:
            by_row.setdefault(min(error.start_point[0], len(self._lines) - 1), []).append(error)
        for row, nodes in by_row.items():
            self._tries[row] += 1
            if not self._blank_tokens(row, nodes):
                self._blank_statement(row)
            if len(self._lost) > self._most_lost:
                return False
        self._rounds += 1
        return self._rounds <= _MOST_ROUNDS

    def rest(self) -> bytes:
        return bytes(self._rest)

    def holes(self) -> list[Hole]:
        found = [Hole(row + 1, self._code_start(row), self._lines[row], True) for row in self._lost]
        found += [
            Hole(row + 1, start, self._source[start:end], False)
            for row in self._tokens.keys() - self._lost
            for start, end in self._tokens[row]
        ]
        return sorted(found)

    def is_plausible(self) -> bool:
        """Whether the lost lines could be valid code, and are too plain to hide a tangle."""
        code = filter(self._is_code, range(len(self._lines)))
        runs = [list(rows) for is_lost, rows in groupby(code, self._lost.__contains__) if is_lost]
        lost = b"\n".join(self._lines[row] for row in self._lost)
        is_plain = len(re.findall(self._grammar.branch_words, lost)) < COMPLEXITY_LIMIT
        return is_plain and all(_is_balanced(b"".join(map(self._unquoted, run))) for run in runs)

    def _blank_tokens(self, row: int, errors: list[Node]) -> bool:
        """Blank what the parser skipped, unless that is all of the line or half of a bracket."""
        skipped = {each.byte_range for each in errors if each.is_error and each.end_point[0] == row}
        if not skipped or self._tries[row] > _TRIES_AT_TOKENS or row in self._lost:
            return False
        first, code = self._starts[row], self._unquoted(row)
        if not _is_balanced(b"".join(code[start - first : end - first] for start, end in skipped)):
            return False
        for start, end in skipped:
            self._rest[start:end] = b" " * (end - start)
        self._tokens.setdefault(row, set()).update(skipped)
        return self._close_up(row)

    def _close_up(self, row: int) -> bool:
        """Move what is left of a line to where its code began. False if no code is left."""
        place = slice(self._code_start(row), self._starts[row + 1] - 1)
        left = self._rest[place].lstrip()
        self._rest[place] = left.ljust(place.stop - place.start)
        return bool(left) and not left.startswith(_COMMENT)

    def _blank_statement(self, row: int) -> None:
        first = self._statement_start(row)
        rows = [first, *self._statement_rest(first)]
        for each in rows:
            start, size = self._starts[each], len(self._lines[each])
            self._rest[start : start + size] = b" " * size
        self._lost.update(each for each in rows if self._is_code(each))
        start, end = self._code_start(first), self._starts[rows[-1] + 1] - 2
        if self._grammar is PYTHON and start <= end:
            # A block needs a statement, and this one makes its function end where it did.
            self._rest[start], self._rest[end] = b"()" if start < end else b"00"

    def _statement_start(self, row: int) -> int:
        """By indentation, the first line of a line's statement, or of the one around it."""
        row = next((n for n in range(row, -1, -1) if self._is_code(n)), row)
        margin = self._margin(row) - (row in self._lost)
        starts = (n for n in range(row, -1, -1) if self._is_code(n) and not self._continues(n))
        return next((n for n in starts if self._margin(n) <= margin), row)

    def _statement_rest(self, first: int) -> range:
        last, margin = first, self._margin(first)
        for row in filter(self._is_code, range(first + 1, len(self._lines))):
            if self._margin(row) + self._continues(row) <= margin:
                break
            last = row
        return range(first + 1, last + 1)

    def _continues(self, row: int) -> bool:
        code = self._lines[row].lstrip()
        return code.startswith(_CLOSING) or bool(_CLAUSE.match(code))

    def _is_code(self, row: int) -> bool:
        code = self._lines[row].strip()
        return bool(code) and not code.startswith(_COMMENT)

    def _unquoted(self, row: int) -> bytes:
        return _QUOTED.sub(lambda quoted: b" " * len(quoted[0]), self._lines[row])

    def _margin(self, row: int) -> int:
        return len(self._lines[row]) - len(self._lines[row].lstrip())

    def _code_start(self, row: int) -> int:
        return self._starts[row] + self._margin(row)
