"""A result as GitHub-flavoured Markdown, in which nothing that others wrote is markup."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby

from rich.console import RenderableType

from runner.reports.blocks import Grid, Words, blocks

_SPECIAL = re.compile(r"[\\`*_\[\]<>|~&$!#=]|^[-+](?= |-)|(?<=^\d)[.)](?= )")
# A forge turns these into links, and into notices to other people.
_LINKING = re.compile(r"(@|#(?=\d)|:(?=//)|\bwww(?=\.))")
_MOST_CHARACTERS = 60_000


def to_markdown(parts: Iterable[RenderableType]) -> str:
    """It is cut to what a comment on a pull request may hold."""
    kept, size = [], 0
    for paragraph in _paragraphs(blocks(parts)):
        if (size := size + len(paragraph) + 2) > _MOST_CHARACTERS:
            kept.append("*Cut here for length. The HTML report has the rest.*")
            break
        kept.append(paragraph)
    return "\n\n".join(kept) + "\n"


def _paragraphs(found: Iterable[Words | Grid]) -> Iterator[str]:
    for margin, group in groupby(found, _margin):
        alike = list(group)
        lines = [each.text[2:] for each in alike if isinstance(each, Words)]
        if margin == "  ":
            yield _fenced("\n".join(lines))
        elif margin == "- ":
            yield "\n".join(f"- {_escaped(item)}" for item in lines)
        else:
            yield from (_table(each) if isinstance(each, Grid) else _line(each) for each in alike)


def _fenced(code: str) -> str:
    fence = "`" * max(3, 1 + max(map(len, re.findall("`+", code)), default=0))
    return f"{fence}\n{code}\n{fence}"


def _margin(block: Words | Grid) -> str:
    return block.text[:2] if isinstance(block, Words) else ""


def _line(words: Words) -> str:
    form = {"heading": "### {}", "bold": "**{}**"}.get(words.tone, "{}")
    return form.format(_escaped(words.text.strip()))


def _table(grid: Grid) -> str:
    rules = ["--:" if is_right else "---" for is_right in grid.is_right]
    rows = [[_escaped(cell.text) for cell in row] for row in grid.rows]
    return "\n".join(
        f"| {' | '.join(row)} |" for row in [map(_escaped, grid.headers), rules, *rows]
    )


def _escaped(text: str) -> str:
    unlinked = _LINKING.sub("\\1\N{WORD JOINER}", text.replace("\n", " "))
    return _SPECIAL.sub(r"\\\g<0>", unlinked)
