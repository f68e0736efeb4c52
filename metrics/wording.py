"""The reasons and warnings that stand beside figures."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Any, Self


class Sentence(str):
    """Our own words, with the values that fill their template kept apart.

    A report that is shared keeps the words, and only those values that it may show.
    """

    template: str
    values: dict[str, object]

    def __new__(cls, template: str, /, **values: object) -> Self:
        sentence = super().__new__(cls, template.format(**values))
        sentence.template, sentence.values = template, values
        return sentence

    def __getnewargs_ex__(self) -> tuple[tuple[str], dict[str, Any]]:
        return (self.template,), self.values


def counted(count: int, noun: str) -> Sentence:
    """A number with one of our own nouns, in the singular or the plural."""
    plural = re.sub("(?<=[^aeiou])y$", "ie", noun) + "s"
    return Sentence(f"{{count:,}} {noun if count == 1 else plural}", count=count)


def short_list(items: list[str]) -> str:
    """The first three items, and how many more there are."""
    return ", ".join(items[:3]) + (f" and {len(items) - 3} more" if len(items) > 3 else "")


def by_reason(lines: Iterable[str]) -> list[str]:
    """Lines of the form `what: why`, with those of one reason made into one."""
    things: dict[str, list[str]] = {}
    for what, _, why in (line.rpartition(": ") for line in lines):
        things.setdefault(why, []).append(what)
    return [
        f"{'; '.join(_without_repeats(each))}: {why}".removeprefix(": ")
        for why, each in things.items()
    ]


def _without_repeats(things: list[str]) -> Iterator[str]:
    """`file, a` and `file, b` as `file, a, b`."""
    for place, alike in groupby(things, lambda each: each.rpartition(", ")[0] or each):
        yield ", ".join(dict.fromkeys([place, *(each.rpartition(", ")[2] for each in alike)]))
