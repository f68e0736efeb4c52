"""From bytes to a walked tree, or to the reason why there is none."""

import re
import time
from collections.abc import Iterator
from itertools import islice

from tree_sitter import Node, Parser

from metrics.source import repairs
from metrics.source.blanking import Attempt, errors_in, without_errors
from metrics.source.facts import Unreadable
from metrics.source.languages import PYTHON, Grammar
from metrics.source.syntax import Syntax, first_line, vocabulary

# Python itself goes no deeper.
MAX_BLOCK_DEPTH = 100
MAX_PARSE_SECONDS = 4

_ALWAYS_QUICK_BYTES = 64 * 1024
_ENCODING = re.compile(rb"(?:[ \t\f]*(?:#.*)?\n)??[ \t\f]*#.*?coding[:=][ \t]*([-\w.]+)")
# Each `<` may open type arguments, and the parser's memory grows by the square of their number.
_OPEN_ANGLES = re.compile(rb"<[\w\s.,?]++(?:<[\w\s.,?]++){%d}" % (MAX_BLOCK_DEPTH - 1))
_FAR_INDENTED = re.compile(rb"\n[ \t]{%d}" % MAX_BLOCK_DEPTH)
_HEADER = re.compile(rb"^([ \t]*)[^#\n]*:[ \t]*(?:#.*)?$", re.MULTILINE)


def as_utf8(content: bytes, grammar: Grammar) -> bytes:
    """A file's text as the parser takes it. Raises Unreadable if it is none, or is past a limit."""
    content = content.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    if grammar is PYTHON:
        return _python_text(content)
    try:
        source = content.decode("utf-8-sig").encode()
    except UnicodeError:
        source = content.decode("latin-1").encode()
    if angles := _OPEN_ANGLES.search(source):
        line = source.count(b"\n", 0, angles.start()) + 1
        raise Unreadable(f"angle brackets nested {MAX_BLOCK_DEPTH} deep", line)
    return source


def read_syntax(source: bytes, grammar: Grammar, *, around_errors: bool = False) -> Syntax:
    """Parse a file's text. Raises Unreadable if that is not valid, or is past a limit."""
    root = parse(source, grammar)
    repaired = repairs.for_the_grammar(source) if grammar is PYTHON and root.has_error else source
    if repaired != source:
        again = parse(repaired, PYTHON)
        if around_errors or not again.has_error:
            source, root = repaired, again
    if root.has_error:
        if around_errors and (syntax := _around_errors(source, root, grammar)):
            return syntax
        raise Unreadable("syntax error", first_line(next(errors_in(root))))
    syntax = Syntax(source, root, grammar)
    for node in _misindented(syntax):
        raise Unreadable("indentation error", first_line(node))
    return syntax


def _around_errors(source: bytes, root: Node, grammar: Grammar) -> Syntax | None:
    """The file with what does not parse blanked. None if it is broken past that."""
    deadline = time.thread_time() + MAX_PARSE_SECONDS

    def attempt(rest: bytes) -> Attempt:
        if time.thread_time() > deadline:
            raise Unreadable("syntax error", first_line(first.errors[0]))
        tree = parse(rest, grammar)
        errors = list(errors_in(tree)) or list(islice(_misindented(Syntax(rest, tree, grammar)), 1))
        return Attempt(rest, tree, errors)

    first = Attempt(source, root, list(errors_in(root)))
    done = without_errors(first, grammar, attempt)
    return Syntax(done.source, done.root, grammar, done.holes) if done else None


def _python_text(content: bytes) -> bytes:
    try:
        declared = _ENCODING.match(content)
        source = content.decode(_codec(declared[1].decode()) if declared else "utf-8-sig").encode()
    except (UnicodeError, LookupError) as error:
        raise Unreadable("not text in UTF-8 or in the encoding that it declares") from error
    _refuse_deep_blocks(source)
    return source


def _codec(name: str) -> str:
    """The codec that an encoding's name stands for.

    Emacs adds the kind of line ending to an encoding's name, and Python lets it.
    """
    return re.sub("-(unix|dos|mac)$", "", name)


def parse(source: bytes, grammar: Grammar) -> Node:
    """Parse content, within a limit of time.

    Some input takes the parser time by the square of its size, so a large one is tried first.
    """
    parser = Parser(vocabulary(grammar).language)
    deadline = time.thread_time() + MAX_PARSE_SECONDS

    def read(offset: int, _: object) -> bytes:
        return source[offset : offset + 1024] if time.thread_time() < deadline else b""

    if len(source) <= _ALWAYS_QUICK_BYTES:
        return parser.parse(source).root_node
    tried = parser.parse(read)
    if time.thread_time() >= deadline:
        raise Unreadable(f"takes over {MAX_PARSE_SECONDS} s of processor time to parse")
    # That tree would ask `read` for every piece of text. A second one can take over sound nodes.
    again = parser.parse(source) if tried.root_node.has_error else parser.parse(source, tried)
    return again.root_node


def _refuse_deep_blocks(source: bytes) -> None:
    """Refuse blocks that nest too deeply.

    Before parsing, since the grammar has room for only so many levels.
    """
    widths: list[int] = []
    for header in _HEADER.finditer(source) if _FAR_INDENTED.search(source) else ():
        while widths and widths[-1] >= len(header[1]):
            widths.pop()
        widths.append(len(header[1]))
        if len(widths) > MAX_BLOCK_DEPTH:
            line = source.count(b"\n", 0, header.start()) + 1
            raise Unreadable(f"blocks nested over {MAX_BLOCK_DEPTH} deep", line)


def _misindented(syntax: Syntax) -> Iterator[Node]:
    """Find a line that Python would refuse for its indentation.

    The grammar takes a bad dedent or mixed tabs for some other structure, and sees no error.
    """
    if syntax.grammar is not PYTHON:
        return
    source = syntax.source
    for block, statements in syntax.blocks:
        if block is syntax.root:
            yield from _off_margin(source, statements, b"")
        elif statements:
            yield from _off_margin(source, statements, _margin(source, statements[0]))
        else:
            yield block
    # A block with nothing at all in it is walked as a token.
    if (empty := syntax.vocabulary.id("block")) in syntax.words:
        offset = syntax.starts[syntax.words.index(empty)]
        yield syntax.root.descendant_for_byte_range(offset - 1, offset) or syntax.root


def _off_margin(source: bytes, statements: list[Node], margin: bytes) -> Iterator[Node]:
    start_of_line = b"\n" + margin
    for statement in statements:
        if not source.endswith(start_of_line, 0, statement.start_byte):
            own = _margin(source, statement)
            if own != margin and not own.strip() and not _is_continued(source, statement):
                yield statement


def _margin(source: bytes, node: Node) -> bytes:
    """What stands before a node on its line. A form feed starts the count anew."""
    return source[node.start_byte - node.start_point[1] : node.start_byte].rpartition(b"\f")[2]


def _is_continued(source: bytes, node: Node) -> bool:
    return source.endswith(b"\\\n", 0, node.start_byte - node.start_point[1])
