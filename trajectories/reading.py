"""Read text as people save it, and check the sections of the files that they write."""

import codecs
import difflib
import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path, PurePosixPath
from typing import Annotated, Any, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    model_validator,
)
from pydantic_core import ErrorDetails

from trajectories.errors import TrajectoryError
from workspaces.runtimes.python.requirements import is_plain

FORMAT_VERSION = 1
MAX_FILE_BYTES = 1 << 20


def known_format(version: int) -> int:
    if version != FORMAT_VERSION:
        raise ValueError(
            f"this Longwatch reads format {FORMAT_VERSION}. Upgrade it to read {version}"
        )
    return version


def _inside_the_folder(path: str) -> str:
    pure = PurePosixPath(path.replace("\\", "/"))
    if pure.is_absolute() or ".." in pure.parts or not pure.parts:
        raise ValueError(f"'{path}' must be a relative path that stays inside the folder")
    return str(pure)


def one_or_many(value: object) -> object:
    return value if isinstance(value, list | tuple) else [value]


def _package(line: str) -> str:
    if not is_plain(line):
        raise ValueError(f"'{line}' must name a package, such as httpx or httpx==0.28.1")
    return line


InnerPath = Annotated[str, AfterValidator(_inside_the_folder)]
Package = Annotated[str, AfterValidator(_package)]
Words = Annotated[tuple[str, ...], BeforeValidator(one_or_many, str | list[str | None] | None)]
Seconds = Annotated[float, Field(gt=0, le=86_400)]


def plain_key(key: str) -> str:
    return re.sub(r"[\s-]+", "_", key.strip().lower())


class YamlMapping(dict[str, Any]):
    """A mapping as it was read. Its `blank_keys` have no value, and so count as not given."""

    blank_keys: tuple[str, ...] = ()


class Section(BaseModel):
    """A YAML mapping. It reads keys in any letter case, and refuses those it does not know."""

    model_config = ConfigDict(frozen=True, json_schema_extra={"additionalProperties": False})

    @model_validator(mode="wrap")
    @classmethod
    def _check_keys(cls, data: Any, validate: Callable[[Any], Self]) -> Self:
        """Refuse unknown keys.

        An unknown key must not hide the other mistakes, so all are raised together.
        """
        if isinstance(data, cls):
            return data
        if not isinstance(data, dict):
            raise ValueError("expected `key: value` lines here")
        known = [field.alias or name for name, field in cls.model_fields.items()]
        blank = data.blank_keys if isinstance(data, YamlMapping) else ()
        errors: list[Any] = list(_key_errors([*data, *blank], known))
        try:
            section = validate({plain_key(key): value for key, value in data.items()})
        except ValidationError as error:
            errors += _beside_a_wrong_key(error.errors()) if errors else error.errors()
        if errors:
            raise ValidationError.from_exception_data(cls.__name__, errors)
        return section


def _beside_a_wrong_key(errors: list[ErrorDetails]) -> list[ErrorDetails]:
    """The errors that are worth showing beside an unknown key.

    A key that is missing is most likely the unknown one, misspelt.
    """
    return [each for each in errors if each["type"] != "missing" or len(each["loc"]) > 1]


class WrongKey(ValueError):
    """A key that is unknown, or given twice."""


def _key_errors(keys: Iterable[str], known: list[str]) -> Iterator[dict[str, Any]]:
    seen = set()
    for key in keys:
        if plain_key(key) in seen or plain_key(key) not in known:
            twice = f"'{key}' is given twice. Keep one."
            text = (
                twice if plain_key(key) in seen else f"unknown key '{key}'. {suggest(key, known)}"
            )
            yield {"type": "value_error", "loc": (key,), "ctx": {"error": WrongKey(text)}}
        seen.add(plain_key(key))


def suggest(word: str, choices: Iterable[str]) -> str:
    known = list(choices)
    if close := difflib.get_close_matches(word.lower(), known, n=1):
        return f"Did you mean '{close[0]}'?"
    return f"Choose from: {', '.join(known)}."


def read_text(path: Path) -> str:
    """A file's text with plain newlines, whatever BOM or line endings it was saved with."""
    try:
        with path.open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
        if len(data) > MAX_FILE_BYTES:
            raise TrajectoryError(f"{path}: this is larger than the limit of 1 MiB. Shorten it.")
        is_utf16 = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
        text = data.decode("utf-16" if is_utf16 else "utf-8-sig")
    except OSError as error:
        raise TrajectoryError(f"{path}: {error.strerror}. Make it a readable file.") from error
    except UnicodeError as error:
        raise TrajectoryError(f"{path}: this is not UTF-8 text. Save it as UTF-8.") from error
    return text.replace("\r\n", "\n").replace("\r", "\n")
