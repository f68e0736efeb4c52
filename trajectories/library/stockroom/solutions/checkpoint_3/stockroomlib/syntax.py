"""Turn a command's words into a call."""

from collections.abc import Callable
from typing import Any, NamedTuple

from stockroomlib.faults import Fault

Readers = dict[str, Callable[[Any], Any]]


class Command(NamedTuple):
    """An action, and a reader for each of the keyword arguments that it takes."""

    action: Callable[..., list[str]]
    arguments: Readers
    options: Readers
    gathers: bool = False  # Whether the last argument is a list of one word or more.

    def run(self, words: list[str]) -> list[str]:
        plain, given = self._split(words)
        last = len(self.arguments) - 1
        if self.gathers and plain[last:]:
            plain[last:] = [plain[last:]]
        if len(plain) != len(self.arguments):
            raise Fault("usage", f"the arguments are: {' '.join(self.arguments) or 'none'}")
        given.update(zip(self.arguments, plain, strict=True))
        readers = self.arguments | self.options
        return self.action(**{key: readers[key](text) for key, text in given.items()})

    def _split(self, words: list[str]) -> tuple[list[Any], dict[str, Any]]:
        plain, options = [], {}
        rest = iter(words)
        for word in rest:
            if not word.startswith("--"):
                plain.append(word)
                continue
            key, value = word.removeprefix("--"), next(rest, None)
            if key not in self.options or value is None:
                raise Fault("usage", f"{word} is not an option here, or lacks its value")
            options[key] = value
        return plain, options
