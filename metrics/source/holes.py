"""The pieces of a line that might be what a grammar cannot parse, from the smallest up."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import accumulate

from metrics.source.syntax import Hole

_MOST_WORDS, _MOST_GROUPS, _MOST_STATEMENTS = 12, 6, 3
# How far from an error its cause is sought, in a long line.
_REACH = 200
_CLOSING = (b")", b"]", b"}", b"</", b"/>", b">")
_CLAUSE = re.compile(rb"(elif|else|except|finally)\b")
_COMMENT = (b"#", b"//", b"/*", b"* ", b"*/")
_QUOTED = re.compile(rb"""(?<!\\)(?:"(?:\\.|[^\\"])*+"|'(?:\\.|[^\\'])*+')|\s(?:#|//).*""")
_MARK = re.compile(rb"""[^\w\s()[\]{}"'`\x80-\xff]+""")
_WORD = re.compile(rb"\w+|" + _MARK.pattern)
_BRACKET = re.compile(rb"[][(){}<]|(?<![=-])>")
_PAIRS = (b"()", b"[]", b"{}")


class Lines:
    """A file's text by rows, which are counted from 0."""

    def __init__(self, source: bytes) -> None:
        self._rows = source.split(b"\n")
        self._starts = [0, *accumulate(len(row) + 1 for row in self._rows)]

    def parts(self, row: int, *spans: tuple[int, int]) -> list[Hole]:
        """Holes between offsets within a row. None if they take all of it, or half a bracket."""
        line, first = self._rows[row], self._starts[row]
        places = [slice(start - first, end - first) for start, end in spans]
        left, code = bytearray(line), _unquoted(line)
        for place in places:
            left[place] = b" " * len(line[place])
        if not _is_code(bytes(left.strip())) or not _is_balanced(b"".join(code[p] for p in places)):
            return []
        return [Hole(row + 1, first + p.start, line[p], False) for p in places if line[p].strip()]

    def marks(self, rows: Iterable[int]) -> Iterator[list[Hole]]:
        """For each mark of punctuation, all its uses in some rows. In JSX, every `&` can fail."""
        uses: dict[int, dict[int, list[tuple[int, int]]]] = defaultdict(lambda: defaultdict(list))
        for row in rows:
            first = self._starts[row]
            for use in _MARK.finditer(self._rows[row], 0, 2 * _REACH):
                uses[use[0][0]][row].append((first + use.start(), first + use.end()))
        for by_row in uses.values():
            yield [hole for row, spans in by_row.items() for hole in self.parts(row, *spans)]

    def small_parts(self, row: int, near: int) -> Iterator[list[Hole]]:
        """Each word near an offset, what brackets hold, that with its brackets, and the rest."""
        line, first = _unquoted(self._rows[row]), self._starts[row]
        at = min(max(near - first, 0), len(line))
        reach = max(at - _REACH, 0), at + _REACH

        def distance(span: tuple[int, int]) -> tuple[int, int]:
            return max(span[0] - at, at - span[1] + 1, 0), span[1] - span[0]

        words = sorted((word.span() for word in _WORD.finditer(line, *reach)), key=distance)
        spans = words[:_MOST_WORDS]
        for start, end in sorted(_groups(line, *reach), key=distance)[:_MOST_GROUPS]:
            spans += [(start + 1, end - 1), (start, end)]
        spans.append((at, len(line)))
        return (self.parts(row, (first + start, first + end)) for start, end in spans)

    def statements(self, row: int) -> Iterator[list[Hole]]:
        """By indentation, the statement that a row begins or closes, and then those around it."""
        code = [n for n in range(row, -1, -1) if _is_code(self._rows[n].strip())]
        margin = self._margin(code[0]) + 1 if code else 0
        tried = 0
        for first in code:
            if self._margin(first) < margin and not self._continues(first):
                yield self._statement(first)
                margin = self._margin(first)
                if (tried := tried + 1) == _MOST_STATEMENTS:
                    return

    def _statement(self, first: int) -> list[Hole]:
        rows = [first]
        for row in range(first + 1, len(self._rows)):
            if _is_code(self._rows[row].strip()):
                if self._margin(row) + self._continues(row) <= self._margin(first):
                    break
                rows.append(row)
        if not _is_balanced(b"".join(_unquoted(self._rows[row]) for row in rows)):
            return []
        return [
            Hole(row + 1, self._starts[row] + self._margin(row), self._rows[row].lstrip(), True)
            for row in rows
        ]

    def _continues(self, row: int) -> bool:
        code = self._rows[row].lstrip()
        return code.startswith(_CLOSING) or bool(_CLAUSE.match(code))

    def _margin(self, row: int) -> int:
        return len(self._rows[row]) - len(self._rows[row].lstrip())


def _groups(line: bytes, start: int, end: int) -> Iterator[tuple[int, int]]:
    """Where each pair of brackets stands. A `<` that nothing closes is a comparison."""
    opened: dict[int, list[int]] = {left: [] for left in b"([{<"}
    for found in _BRACKET.finditer(line, start, end):
        if (bracket := found[0][0]) in opened:
            opened[bracket].append(found.start())
        elif waiting := opened[b"([{<"[b")]}>".index(bracket)]]:
            yield waiting.pop(), found.end()


def _is_code(text: bytes) -> bool:
    return bool(text) and not text.startswith(_COMMENT)


def _unquoted(line: bytes) -> bytes:
    return _QUOTED.sub(lambda quoted: b" " * len(quoted[0]), line)


def _is_balanced(code: bytes) -> bool:
    """Whether code closes what it opens. If not, no newer grammar would take it."""
    return all(code.count(left) == code.count(right) for left, right in _PAIRS)
