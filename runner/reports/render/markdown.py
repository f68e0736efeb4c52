"""A document as GitHub-flavoured Markdown, in which nothing that others wrote is markup."""

import re
from collections.abc import Iterable, Iterator

from runner.reports.document import Block, Bullets, Code, Document, Section, Table, Text
from runner.reports.render.escaping import CODE_SPAN, visible

_SPECIAL = re.compile(r"[\\`*_\[\]<>|~&$!#=]|^[-+](?= |-)|(?<=^\d)[.)](?= )")
# A forge turns these into links, and into notices to other people.
_LINKING = re.compile(r"(@|#(?=\d)|:(?=//)|\bwww(?=\.))")
_MOST_CHARACTERS = 60_000


def to_markdown(document: Document) -> str:
    """The document's text, cut to what a comment on a pull request may hold."""
    kept, size = [], 0
    for paragraph in _paragraphs(document.as_text):
        if (size := size + len(paragraph) + 2) > _MOST_CHARACTERS:
            kept.append("*Cut here for length. The HTML report has the rest.*")
            break
        kept.append(paragraph)
    return "\n\n".join(kept) + "\n"


def _paragraphs(blocks: Iterable[Block]) -> Iterator[str]:
    for block in blocks:
        match block:
            case Text():
                text = _prose(block.text.strip())
                yield f"**{text}**" if block.tone == "strong" else text
            case Bullets(items=[_, *_]):
                yield "\n".join(f"- {_prose(item)}" for item in block.items)
            case Code(lines=[_, *_]):
                yield _fenced("\n".join(visible(line.text) for line in block.lines))
            case Table():
                yield _table(block)
            case Section(blocks=[_, *_]):
                yield from [f"### {_escaped(block.title)}"] * bool(block.title)
                yield from _paragraphs(block.blocks)


def _fenced(code: str) -> str:
    fence = "`" * max(3, 1 + max(map(len, re.findall("`+", code)), default=0))
    return f"{fence}\n{code}\n{fence}"


def _table(table: Table) -> str:
    titles = [_escaped(column.title) for column in table.columns]
    rules = ["--:" if column.is_right else "---" for column in table.columns]
    rows = [[" ".join(_linked(piece) for piece in cell) for cell in r] for r in table.rows]
    return "\n".join(f"| {' | '.join(row)} |" for row in [titles, rules, *rows])


def _linked(piece: Text) -> str:
    return f"[{_escaped(piece.text)}]({piece.url})" if piece.url else _escaped(piece.text)


def _prose(text: str) -> str:
    pieces = enumerate(CODE_SPAN.split(text))
    return "".join(f"`{piece}`" if position % 2 else _escaped(piece) for position, piece in pieces)


def _escaped(text: str) -> str:
    unlinked = _LINKING.sub("\\1\N{WORD JOINER}", visible(text))
    return _SPECIAL.sub(r"\\\g<0>", unlinked)
