"""Read a YAML file that a person wrote, and say where a mistake is."""

from collections.abc import Collection, Iterable
from pathlib import Path
from typing import Any, TypeVar

import yaml
from pydantic import ValidationError
from pydantic_core import ErrorDetails

from trajectories.errors import TrajectoryError
from trajectories.reading import Section, WrongKey, YamlMapping, plain_key, read_text
from trajectories.yaml_limits import YamlTooLarge, compose

Location = tuple[str | int, ...]
SectionT = TypeVar("SectionT", bound=Section)


def read_yaml(path: Path, schema: type[SectionT]) -> SectionT:
    return YamlFile(path).parse(schema)


def _causes(errors: list[ErrorDetails]) -> list[ErrorDetails]:
    """The errors that are not the result of others.

    A list whose items are all wrong is also reported as too short, which it is not.
    """
    inner = {each["loc"][:length] for each in errors for length in range(len(each["loc"]))}
    return [each for each in errors if each["type"] != "too_short" or each["loc"] not in inner]


def _folded(location: Location) -> Location:
    return tuple(plain_key(part) if isinstance(part, str) else part for part in location)


def _last_key(location: Location) -> list[str]:
    return [plain_key(part) for part in location if isinstance(part, str)][-1:]


def _key_problem(
    key: yaml.Node, value: yaml.Node, earlier: Collection[str], is_in_braces: bool
) -> str | None:
    if not isinstance(key, yaml.ScalarNode):
        return "a list or {...} stands where a key belongs. Quote text that starts with [ or {."
    if is_in_braces and value.value == "" and not _has_colon(key, value):
        return (
            f"a comma inside {{...}} ends a value, so '{key.value}' stands alone. Quote text that "
            "holds a comma, and write numbers like 1500.25."
        )
    return f"'{key.value}' is given twice. Keep one." if key.value in earlier else None


def _has_colon(key: yaml.Node, value: yaml.Node) -> bool:
    return ":" in (key.end_mark.buffer or "")[key.end_mark.index : value.start_mark.index]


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
            root = compose(text)
            return self._value(root, ()) if root else {}
        except YamlTooLarge as error:
            raise TrajectoryError(f"{self._path}: {error}. Shorten it.") from error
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
                f"{self._path}: this is not plain YAML. Remove control characters and deep nesting."
            ) from error

    def _value(self, node: yaml.Node, location: Location) -> Any:
        self._lines.setdefault(_folded(location), node.start_mark.line + 1)
        if isinstance(node, yaml.SequenceNode):
            return [self._value(item, (*location, n)) for n, item in enumerate(node.value)]
        if isinstance(node, yaml.MappingNode):
            return self._mapping(node, location)
        is_word = node.value.lower() == "null" and self._word_keys & set(_last_key(location))
        return None if node.tag.endswith(":null") and not is_word else node.value

    def _mapping(self, node: yaml.MappingNode, location: Location) -> YamlMapping:
        merged: dict[str, Any] = {}
        own: dict[str, Any] = {}
        for key_node, value_node in node.value:
            key, line = key_node.value, key_node.start_mark.line + 1
            if problem := _key_problem(key_node, value_node, own, bool(node.flow_style)):
                raise TrajectoryError(f"{self._path}:{line}: {problem}")
            self._lines[_folded((*location, key))] = line
            own[key] = self._value(value_node, (*location, key))
        if isinstance(own.get("<<"), dict):
            merged = own.pop("<<")
        given = YamlMapping((k, value) for k, value in (merged | own).items() if value is not None)
        given.blank_keys = tuple(key for key in own if key not in given)
        return given

    def _explain(self, error: ErrorDetails) -> str:
        location = error["loc"]
        cause = error.get("ctx", {}).get("error")
        if isinstance(cause, WrongKey):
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
