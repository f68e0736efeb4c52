"""Where the files that are measured come from."""

import hashlib
from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from metrics.source.discovery import files_in
from metrics.source.examining import Examiner, Key
from metrics.source.facts import MAX_FILE_BYTES, Reading, Unread
from metrics.source.languages import BY_SUFFIX
from metrics.source.lines import filled_lines
from metrics.source.profiles import Profile


class Files(Protocol):
    """Some files to measure, in a folder or in git."""

    def paths(self, profile: Profile) -> list[str]:
        """The regular files, in order of their components."""

    def examine(
        self, suffixes: Mapping[str, str], examiner: Examiner, only_lines: Container[str]
    ) -> dict[str, Reading]:
        """Each file's reading, in the language that its suffix here stands for."""

    def filled_lines(self, paths: Sequence[str]) -> Iterator[int]:
        """How many lines of each file are not blank."""

    def module_name(self, path: str) -> str:
        """The file's stem, after the unbroken chain of packages above it."""


@dataclass(frozen=True)
class FolderFiles:
    """The files of a folder on disk."""

    root: Path

    def paths(self, profile: Profile) -> list[str]:
        return files_in(self.root, profile)

    def examine(
        self, suffixes: Mapping[str, str], examiner: Examiner, only_lines: Container[str]
    ) -> dict[str, Reading]:
        readings: dict[str, Reading] = dict.fromkeys(suffixes)
        contents: dict[Key, bytes] = {}
        keys = {}
        for path, suffix in suffixes.items():
            try:
                content = self._read(path)
            except OSError as error:
                if suffix in BY_SUFFIX or path.endswith("/"):
                    readings[path] = Unread(f"cannot be read: {error.strerror}", None, None)
                continue
            if suffix in BY_SUFFIX or content.startswith(b"#!"):
                keys[path] = Key(hashlib.sha256(content).hexdigest(), suffix, path in only_lines)
                contents[keys[path]] = content
        examined = examiner.examine(list(contents), lambda keys: map(contents.pop, keys))
        return readings | {path: examined[key] for path, key in keys.items()}

    def filled_lines(self, paths: Sequence[str]) -> Iterator[int]:
        for path in paths:
            try:
                yield filled_lines(self._read(path))
            except OSError:
                yield 0

    def module_name(self, path: str) -> str:
        return module_name(
            f"{self.root}/{path}", lambda folder: Path(f"{folder}/__init__.py").exists()
        )

    def _read(self, path: str) -> bytes:
        with (self.root / path).open("rb") as stream:
            return stream.read(MAX_FILE_BYTES + 1)


def module_name(path: str, is_package: Callable[[str], bool]) -> str:
    folder, _, file = path.rpartition("/")
    stem = file.rpartition(".")[0] or file
    names = [] if stem == "__init__" else [stem]
    while is_package(folder):
        above, _, name = folder.rpartition("/")
        names.append(name)
        if not folder:
            break
        folder = above
    return ".".join(reversed(names))
