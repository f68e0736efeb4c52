"""The files of a tree in git, which are measured without a checkout."""

from collections import Counter
from collections.abc import Collection, Container, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from metrics.history.repository import Changes, Repository
from metrics.source.examining import Examiner, Key
from metrics.source.facts import MAX_FILE_BYTES, Reading
from metrics.source.files import module_name
from metrics.source.lines import filled_lines, line_marks, split_marks
from metrics.source.measuring import survey_snapshot
from metrics.source.profiles import Profile
from metrics.source.survey import Survey

# Trees that follow one another share nearly all their files, so readings stay in memory.
_MOST_REMEMBERED = 30_000
_remembered: dict[Profile, dict[Key, Reading]] = {}


@dataclass(frozen=True)
class StoredFiles:
    """The files of a commit or a tree. A blob that was examined before is not read again.

    `listing` takes the place of the tree's own, for files that are only in the index.
    """

    repository: Repository
    tree: str
    listing: Changes | None = field(default=None, compare=False)
    _surveys: dict[frozenset[str], Survey] = field(default_factory=dict, compare=False)

    @cached_property
    def blobs(self) -> Changes:
        return self.repository.changes([self.tree])[0] if self.listing is None else self.listing

    def survey(self, executed: Collection[str]) -> Survey:
        """The files as an agent's workspace."""
        if (key := frozenset(executed)) not in self._surveys:
            self._surveys[key] = survey_snapshot(self, key)
        return self._surveys[key]

    def paths(self, profile: Profile) -> list[str]:
        skipped = profile.skipped_folders
        return [path for parts, path in self._in_order if skipped.isdisjoint(parts[:-1])]

    def examine(
        self, suffixes: Mapping[str, str], examiner: Examiner, only_lines: Container[str]
    ) -> dict[str, Reading]:
        keys = {
            path: Key(self.blobs[path] or "", suffix, path in only_lines)
            for path, suffix in suffixes.items()
        }
        known = _remembered.setdefault(examiner.profile, {})
        known |= examiner.examine((key for key in keys.values() if key not in known), self._load)
        if len(known) > _MOST_REMEMBERED:
            # Replaced and not emptied, since another thread may be reading it.
            _remembered[examiner.profile] = {key: known[key] for key in keys.values()}
        return {path: known[key] for path, key in keys.items()}

    def filled_lines(self, paths: Sequence[str]) -> Iterator[int]:
        return map(filled_lines, self.contents(paths))

    def line_marks(self, paths: Sequence[str]) -> Counter[int]:
        """The marks of these files' lines that are not blank, in any language."""
        lines = (line for content in self.contents(paths) for line in content.splitlines())
        return Counter(split_marks(line_marks(filter(bytes.strip, lines))))

    def module_name(self, path: str) -> str:
        return module_name(path, self._packages.__contains__)

    def contents(self, paths: Sequence[str]) -> Iterator[bytes]:
        """Each file's content, cut off just past the analyser's limit."""
        return self._load([Key(self.blobs[path] or "", "") for path in paths])

    @cached_property
    def _in_order(self) -> list[tuple[list[str], str]]:
        return sorted((path.split("/"), path) for path, blob in self.blobs.items() if blob)

    @cached_property
    def _packages(self) -> set[str]:
        places = (path.rpartition("/") for path in self.blobs)
        return {folder for folder, _, name in places if name == "__init__.py"}

    def _load(self, keys: Sequence[Key]) -> Iterator[bytes]:
        if keys:
            yield from self.repository.blobs([key.content for key in keys], MAX_FILE_BYTES + 1)
