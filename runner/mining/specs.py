"""An amendment's spec, as Markdown for a person to edit."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from textwrap import indent

from runner.mining.amendments import Amendment
from runner.mining.needs import NewName
from runner.mining.wishes import Wish, without_references

_NOTE = "This spec was mined, and is yours to edit. This comment stays out of the prompt."
_MOST_TESTS_NAMED = 8


def spec_text(amendment: Amendment, earlier: Sequence[Amendment]) -> str:
    """The spec. What an `earlier` one gave is in the agent's code by now, and is not repeated."""
    wishes = amendment.wishes.values()
    names = [n for n in amendment.names if all(n not in each.names for each in earlier)]
    wording = [w for w in amendment.wording if all(w not in each.wording for each in earlier)]
    note = "\n".join(["<!--", _NOTE, *_thin_changes(amendment), "-->"])
    changes = [part for number, wish in enumerate(wishes, 1) for part in _change(number, wish)]
    parts = [note, "# Changes to make", *changes, *_names(names), *_wording(wording)]
    return "\n\n".join(parts) + "\n"


def _thin_changes(amendment: Amendment) -> Iterator[str]:
    for number, commit in enumerate(amendment.wishes, 1):
        if tests := amendment.thin_commits.get(commit):
            yield f"Change {number} is thin. Add what these tests need:"
            yield from (f"  {test}".replace("-->", "->") for test in tests[:_MOST_TESTS_NAMED])


def title_of(wish: Wish) -> str:
    return next(iter([*wish.subjects, *wish.changelog]), "As documented")[:200]


def _change(number: int, wish: Wish) -> Iterator[str]:
    yield f"## {number}. {title_of(wish)}"
    if items := [*wish.changelog, *wish.subjects[1:]]:
        yield "\n".join(f"- {item}" for item in items)
    yield from wish.details
    if wish.conditions:
        yield "This must hold:"
        yield "\n".join(f"- {condition}" for condition in wish.conditions)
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
