"""An amendment's spec, as Markdown for a person to edit."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from textwrap import indent

from runner.mining.needs import NewName
from runner.mining.wishes import Wish, without_references

_THIN = "It is THIN: the history says little of what its new tests need, so add to it.\n"


def spec_text(
    wishes: Sequence[Wish], names: Sequence[NewName], wording: Sequence[str], *, is_thin: bool
) -> str:
    note = (
        "<!--\nThis spec was mined, and is yours to edit. Mining again keeps it.\n"
        f"{_THIN * is_thin}The tests are under tests/. This comment stays out of the prompt.\n-->"
    )
    changes = [part for number, wish in enumerate(wishes, 1) for part in _change(number, wish)]
    parts = [note, "# Changes to make", *changes, *_names(names), *_wording(wording)]
    return "\n\n".join(parts) + "\n"


def title_of(wish: Wish) -> str:
    return next(iter([*wish.subjects, *wish.changelog]), "As documented")[:200]


def _change(number: int, wish: Wish) -> Iterator[str]:
    yield f"## {number}. {title_of(wish)}"
    if items := [*wish.changelog, *wish.subjects[1:]]:
        yield "\n".join(f"- {item}" for item in items)
    yield from wish.details
    for place, passages in groupby(wish.documentation, lambda pair: pair[0]):
        yield f"The documentation of `{place}` now says:"
        yield indent("\n\n".join(text for _, text in passages), "> ", lambda _: True)


def _names(names: Sequence[NewName]) -> Iterator[str]:
    if names:
        yield "# Names"
        yield "Provide these, or give them these parameters, in these places:"
        yield "\n".join(map(_name, names))


def _name(name: NewName) -> str:
    owner = f", in `{name.definition.owner}`" if name.definition.owner else ""
    return f"- `{name.path}`{owner}: {_code(without_references(name.definition.header))}"


def _wording(literals: Sequence[str]) -> Iterator[str]:
    if literals:
        yield "# Wording"
        yield "Use these texts exactly. Each is written as in source code, with its placeholders:"
        yield "\n".join(f"- {_code(text)}" for text in literals)


def _code(text: str) -> str:
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence} {text} {fence}" if len(fence) > 1 else f"`{text}`"
