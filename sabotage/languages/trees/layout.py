"""Lines, margins and comments, so that an edit leaves a file as its author would have."""

import re

from tree_sitter import Node

from sabotage.languages.trees.navigation import FUNCTIONS, is_go, items, within
from sabotage.languages.trees.source import Source, Splice, text_of

_FILE_COMMENT = re.compile(
    r"/\*!|///|.*(@license|@flow|@jsx|@file|@module|@ts-(no)?check|eslint-(env|disable\s))", re.S
)
_PREAMBLE = re.compile(
    r"""import\b|package\b|#!|["']use |declare |export .* from |(const|let|var) [^=]+= require\("""
)


def line_start(source: Source, offset: int) -> int:
    return source.content.rfind(b"\n", 0, offset) + 1


def line_end(source: Source, offset: int) -> int:
    """Where the next line starts."""
    return source.content.find(b"\n", offset) + 1 or len(source.content)


def between(source: Source, start: int, end: int) -> str:
    return source.content[start:end].decode()


def margin(source: Source, node: Node) -> str:
    before = between(source, line_start(source, node.start_byte), node.start_byte)
    return before[: len(before) - len(before.lstrip())]


def starts_line(source: Source, node: Node) -> bool:
    return not between(source, line_start(source, node.start_byte), node.start_byte).strip()


def stands_alone(source: Source, node: Node) -> bool:
    """Whether its lines hold nothing else, but for a comma and a comment at the end."""
    after = between(source, node.end_byte, line_end(source, node.end_byte))
    return starts_line(source, node) and bool(re.fullmatch(r",?\s*(//.*\s*)?", after))


def start_with_comments(source: Source, node: Node) -> int:
    """The start of a node's first line, or of the comments right above it."""
    start = line_start(source, node.start_byte)
    while start:
        last = len(source.content[: start - 1].removesuffix(b"\r")) - 1
        above = source.root.named_descendant_for_byte_range(max(last, 0), last + 1)
        is_comment = above and above.type == "comment" and above.end_byte > last
        if not above or not is_comment or source.content[last] == ord("\n"):
            break
        if not starts_line(source, above) or _FILE_COMMENT.match(text_of(above)):
            break
        start = line_start(source, above.start_byte)
    return start


def comments_above(source: Source, node: Node) -> str:
    return between(source, start_with_comments(source, node), line_start(source, node.start_byte))


def removal(source: Source, node: Node) -> Splice:
    """Take out a node's lines and comments, and a blank line that would be one too many."""
    start, end = start_with_comments(source, node), line_end(source, node.end_byte)
    previous, following = line_start(source, max(start - 1, 0)), line_end(source, end)
    above, below = between(source, previous, start).strip(), between(source, end, following).strip()
    if not above and (below.startswith(("}", "]", ")")) or end == following):
        return previous, end, ""
    if not below and (not above or above.endswith(("{", ":", "[", "("))):
        return start, following, ""
    return start, end, ""


def indent(source: Source) -> str:
    """One level of indentation."""
    found = re.search(r"^\S.*\{\s*\n([ \t]+)\S", source.text, re.M)
    return "\t" if is_go(source) else found[1] if found else "  "


def styled(source: Source, code: str) -> str:
    """JavaScript with tabs, double quotes and semicolons, rewritten in this file's style."""
    quotes = [text_of(each)[0] for each in source.nodes("string")]
    ends = [text_of(each)[-1] for each in source.nodes("return_statement", "expression_statement")]
    if quotes.count("'") > quotes.count('"'):
        code = code.replace('"', "'")
    if ends.count(";") * 2 < len(ends):
        code = re.sub(";$", "", code, flags=re.M)
    if re.search(r"function \w+ \(", source.text):
        code = re.sub(r"(function \w+)\(", r"\1 (", code)
    return code.replace("\t", indent(source))


def at_top(source: Source, declaration: str, is_function: bool = False) -> Splice:
    """Add a declaration below the imports. A function also goes below the constants."""
    rest = [each for each in items(source.root) if not _PREAMBLE.match(text_of(each))]
    first = next(each for each in rest if not is_function or within(each, *FUNCTIONS))
    start = start_with_comments(source, first)
    is_constant = re.fullmatch(r"const [A-Z_\d]+ = .*", text_of(first)) and not is_go(source)
    joins = is_constant and not is_function and not comments_above(source, first)
    return start, start, declaration + ("\n" if joins else "\n\n")
