"""Values that each trial draws anew, so that a memorised solution fails."""

import hashlib
import re
import string
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path
from typing import Annotated, Self

from pydantic import Field, model_validator

from trajectories.reading import Section
from workspaces.files import files_under

PLACEHOLDER = re.compile(r"\{\{\s*needle:\s*(\w*)\s*\}\}")


class Needle(Section):
    """A value that each trial draws anew. Give exactly one of its keys."""

    letters: Annotated[int, Field(ge=3, le=40)] | None = Field(
        default=None, description="A word of so many lower-case letters."
    )
    between: tuple[int, int] | None = Field(
        default=None, description="A whole number from the first to the second, both included."
    )
    one_of: Annotated[tuple[str, ...], Field(min_length=2)] | None = Field(
        default=None, description="One of these texts."
    )

    @model_validator(mode="after")
    def _is_of_one_kind(self) -> Self:
        if len(self.model_fields_set) != 1:
            raise ValueError("give a needle exactly one of: letters, between, one_of")
        if self.between and self.between[0] >= self.between[1]:
            raise ValueError("'between' needs a number and a higher one, as in [10, 99]")
        return self

    def value(self, number: int) -> str:
        if self.between:
            low, high = self.between
            return str(low + number % (high - low + 1))
        if self.one_of:
            return self.one_of[number % len(self.one_of)]
        return "".join(
            string.ascii_lowercase[number // 26**n % 26] for n in range(self.letters or 0)
        )


def draw(needles: Mapping[str, Needle], seed: int) -> dict[str, str]:
    return {
        name: needle.value(int.from_bytes(hashlib.sha256(f"{seed}/{name}".encode()).digest()))
        for name, needle in needles.items()
    }


def resolve(text: str, values: Mapping[str, str]) -> str:
    """Fill in the needles. A placeholder with any other name stays as it is."""
    return PLACEHOLDER.sub(lambda match: values.get(match[1], match[0]), text)


def resolve_copy(source: Path, copy: Path, values: Mapping[str, str]) -> None:
    """Resolve those files of `copy` that came from `source`."""
    for path, text in _with_placeholders(source) if values else ():
        target = copy / path.relative_to(source)
        if target.is_file():
            mode = target.stat().st_mode
            target.unlink()
            target.write_bytes(resolve(text, values).encode(errors="surrogateescape"))
            target.chmod(mode)


def undeclared(folder: Path, declared: Collection[str]) -> Iterator[tuple[Path, int, str]]:
    """The file, line and name of each placeholder that no needle would fill."""
    for path, text in _with_placeholders(folder):
        for match in PLACEHOLDER.finditer(text):
            if match[1] not in declared:
                yield path, text.count("\n", 0, match.start()) + 1, match[1]


def _with_placeholders(folder: Path) -> Iterator[tuple[Path, str]]:
    for path in [folder] if folder.is_file() else files_under(folder):
        if not path.is_symlink() and b"needle:" in (content := path.read_bytes()):
            yield path, content.decode(errors="surrogateescape")
