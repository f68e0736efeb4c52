"""Read text and YAML as people save them, and say where a mistake is."""

import codecs
import difflib
import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path, PurePosixPath
from typing import Annotated, Any, Self, TypeVar

import yaml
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

Location = tuple[str | int, ...]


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


def _plain(key: str) -> str:
    return re.sub(r"[\s-]+", "_", key.strip().lower())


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
        errors: list[Any] = list(_key_errors(data, known))
        try:
            section = validate({_plain(key): value for key, value in data.items()})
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


class _KeyError(ValueError):
    pass


def _key_errors(keys: Iterable[str], known: list[str]) -> Iterator[dict[str, Any]]:
    seen = set()
    for key in keys:
        if _plain(key) in seen or _plain(key) not in known:
            twice = f"'{key}' is given twice. Keep one."
            text = twice if _plain(key) in seen else f"unknown key '{key}'. {suggest(key, known)}"
            yield {"type": "value_error", "loc": (key,), "ctx": {"error": _KeyError(text)}}
        seen.add(_plain(key))


SectionT = TypeVar("SectionT", bound=Section)


def suggest(word: str, choices: Iterable[str]) -> str:
    known = list(choices)
    if close := difflib.get_close_matches(word.lower(), known, n=1):
        return f"Did you mean '{close[0]}'?"
    return f"Choose from: {', '.join(known)}."


def read_text(path: Path) -> str:
    """A file's text with plain newlines, whatever BOM or line endings it was saved with."""
    try:
        data = path.read_bytes()
        is_utf16 = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
        text = data.decode("utf-16" if is_utf16 else "utf-8-sig")
    except OSError as error:
        raise TrajectoryError(f"{path}: {error.strerror}. Make it a readable file.") from error
    except UnicodeError as error:
        raise TrajectoryError(f"{path}: this is not UTF-8 text. Save it as UTF-8.") from error
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_yaml(path: Path, schema: type[SectionT]) -> SectionT:
    return YamlFile(path).parse(schema)


def _causes(errors: list[ErrorDetails]) -> list[ErrorDetails]:
    """The errors that are not the result of others.

    A list whose items are all wrong is also reported as too short, which it is not.
    """
    inner = {each["loc"][:length] for each in errors for length in range(len(each["loc"]))}
    return [each for each in errors if each["type"] != "too_short" or each["loc"] not in inner]


def _folded(location: Location) -> Location:
    return tuple(_plain(part) if isinstance(part, str) else part for part in location)


def _last_key(location: Location) -> list[str]:
    return [_plain(part) for part in location if isinstance(part, str)][-1:]


class YamlFile:
    """A YAML file. Its scalars stay text for the schema, so `3.10` stays 3.10 and "5" can be 5."""

    def __init__(self, path: Path, null_is_a_word: Iterable[str] = ()) -> None:
        """Read the file. Under the keys `null_is_a_word`, an unquoted null is text too."""
        self._path, self._word_keys = path, set(null_is_a_word)
        self._lines: dict[Location, int] = {}

    def parse(self, schema: type[SectionT]) -> SectionT:
        try:
            return schema.model_validate(self._read())
        except ValidationError as error:
            raise TrajectoryError(*map(self._explain, _causes(error.errors()))) from error

    def _read(self) -> Any:
        text = read_text(self._path)
        try:
            root = yaml.compose(text, yaml.SafeLoader)
            return self._value(root, ()) if root else {}
        except yaml.MarkedYAMLError as error:
            mark, (before, odd, _) = error.problem_mark, text.partition(":\N{NO-BREAK SPACE}")
            if odd:
                line = before.count("\n") + 1
                raise TrajectoryError(
                    f"{self._path}:{line}: a no-break space follows the colon. Type a plain one."
                ) from error
            raise TrajectoryError(
                f"{self._path}:{mark.line + 1 if mark else 1}: this is not valid YAML "
                f"({error.problem}). Indent with spaces, and quote text that holds ': '."
            ) from error
        except (yaml.YAMLError, RecursionError) as error:
            raise TrajectoryError(
                f"{self._path}: this is not plain YAML. Remove control characters and alias loops."
            ) from error

    def _value(self, node: yaml.Node, location: Location) -> Any:
        self._lines.setdefault(_folded(location), node.start_mark.line + 1)
        if isinstance(node, yaml.SequenceNode):
            return [self._value(item, (*location, n)) for n, item in enumerate(node.value)]
        if isinstance(node, yaml.MappingNode):
            return self._mapping(node, location)
        is_word = node.value.lower() == "null" and self._word_keys & set(_last_key(location))
        return None if node.tag.endswith(":null") and not is_word else node.value

    def _mapping(self, node: yaml.MappingNode, location: Location) -> dict[str, Any]:
        merged: dict[str, Any] = {}
        own: dict[str, Any] = {}
        for key_node, value_node in node.value:
            key, line = str(key_node.value), key_node.start_mark.line + 1
            if key in own:
                raise TrajectoryError(f"{self._path}:{line}: '{key}' is given twice. Keep one.")
            self._lines[_folded((*location, key))] = line
            own[key] = self._value(value_node, (*location, key))
        if isinstance(own.get("<<"), dict):
            merged = own.pop("<<")
        return {key: value for key, value in (merged | own).items() if value is not None}

    def _explain(self, error: ErrorDetails) -> str:
        location = error["loc"]
        cause = error.get("ctx", {}).get("error")
        if isinstance(cause, _KeyError):
            return f"{self.place(location)}: {cause}"
        if error["type"] == "missing":
            return f"{self.place(location)}: the key '{location[-1]}' is missing. Add it."
        key = next((f"{part}: " for part in reversed(location) if isinstance(part, str)), "")
        problem = cause or error["msg"].replace("tuple", "list").replace("Tuple", "List")
        return f"{self.place(location)}: {key}{problem}{'' if str(problem).endswith('?') else '.'}"

    def place(self, location: Location) -> str:
        location = _folded(location)
        while location and location not in self._lines:
            location = location[:-1]
        return f"{self._path}:{self._lines.get(location, 1)}"
