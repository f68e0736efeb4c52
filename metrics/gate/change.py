"""What a branch, or what is staged, changes in the source."""

from collections.abc import Container, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Self

from metrics.history.repository import Changes, Repository
from metrics.history.sides import before_and_after
from metrics.history.states import State
from metrics.history.stored_files import StoredFiles
from metrics.history.worsened import Functions, WorsenedFunction, worsened_functions
from metrics.source.examining import Examiner
from metrics.source.facts import FileFacts, Reading, Span, Unread
from metrics.source.findings import twin_finder
from metrics.source.lines import split_marks
from metrics.source.profiles import STRICT
from metrics.source.programs import is_other_language, other_languages, other_source
from metrics.source.results import OtherLanguage, Unparsed
from metrics.source.roles import Roles, marked_folders, suffix_of
from metrics.source.tree import Tree
from metrics.source.unparsed import newly_unparsed
from workspaces.contents import printable


@dataclass(frozen=True)
class Version:
    """A tree's figures, and what its affected files hold, by their paths as they are printed.

    `clones` has the place of a twin for each.
    """

    state: State
    functions: Functions
    files: Mapping[str, FileFacts]
    clones: Mapping[str, Mapping[Span, str]]

    @classmethod
    def of(cls, tree: Tree, paths: set[str], *, whole: bool) -> Self:
        totals, twin_of = tree.totals, twin_finder(tree.totals)
        files = {printable(path): totals.files[path] for path in sorted(paths)}
        clones = {
            printable(path): {span: twin_of(path, span) for span in totals.clones_in(path)}
            for path in sorted(paths)
        }
        return cls(
            State.of(tree, None if whole else paths), Functions.of(totals, paths), files, clones
        )


@dataclass(frozen=True)
class Change:
    """Two versions of the source. `changed` has the source files that differ, by their new paths.

    `moved` gives new paths by old ones. `set_aside` has files that are there, and no longer source.
    `other_languages` counts the new lines that the analyser cannot read.
    """

    old: Version
    new: Version
    changed: Sequence[str]
    moved: Mapping[str, str]
    set_aside: Sequence[str]
    other_languages: tuple[OtherLanguage, ...]
    all_paths: Sequence[str]

    @classmethod
    def between(
        cls,
        repository: Repository,
        base: str,
        head: str | None,
        roles: Roles,
        examiner: Examiner,
        *,
        whole: bool,
    ) -> Self:
        """The change from one commit to another or, with no `head`, to the index.

        Unless they are wanted `whole`, the figures are of the affected files, which is quicker.
        """
        changes, moved = repository.difference(base, head)
        old = StoredFiles(repository, base)
        new = StoredFiles(repository, head or base, old.blobs | changes)
        before = _source(old, _present(old.blobs), roles, examiner)
        # A mark, such as an environment's, gives new roles to files that did not change.
        anew = new.blobs if marked_folders(changes) else changes
        kept = {path: reading for path, reading in before.items() if path not in anew}
        after = kept | _source(new, _present(anew), roles, examiner)
        was, now = before_and_after(before, after, changes, partial(Version.of, whole=whole))
        return cls(
            old=was,
            new=now,
            changed=[printable(path) for path in sorted(changes) if path in after],
            moved={printable(path): printable(to) for path, to in moved.items()},
            set_aside=sorted(map(printable, _no_longer_source(before, after, moved, new.blobs))),
            other_languages=_other_languages(old, new, roles, list(changes), moved),
            all_paths=list(changes),
        )

    @property
    def worsened(self) -> tuple[WorsenedFunction, ...]:
        return worsened_functions(self.old.functions, self.new.functions, self.moved)

    @property
    def unparsed(self) -> list[Unparsed]:
        return newly_unparsed(self.old.state.unparsed, self.new.state.unparsed)

    @property
    def lines_written(self) -> int:
        old, new = (
            set(split_marks("".join(facts.marks for facts in side.files.values())))
            for side in (self.old, self.new)
        )
        return len(new - old)


def _no_longer_source(
    before: Iterable[str], after: Container[str], moved: Mapping[str, str], blobs: Changes
) -> list[str]:
    places = (moved.get(path, path) for path in before)
    return [path for path in places if blobs[path] and path not in after]


def _present(blobs: Changes) -> list[str]:
    return [path for path, blob in blobs.items() if blob]


def _source(
    files: StoredFiles, paths: list[str], roles: Roles, examiner: Examiner
) -> dict[str, Reading]:
    """The readings of those files that are source. Tests play no part, and are not read."""
    marked = marked_folders(_present(files.blobs))
    suffixes = {path: suffix_of(path) for path in paths if roles.of(path, marked) == "source"}
    readings = files.examine(suffixes, examiner, only_lines=())
    return {path: each for path, each in readings.items() if isinstance(each, FileFacts | Unread)}


def _other_languages(
    old: StoredFiles, new: StoredFiles, roles: Roles, changed: list[str], moved: Mapping[str, str]
) -> tuple[OtherLanguage, ...]:
    if not any(map(is_other_language, changed)):
        return ()
    earlier = {to: path for path, to in moved.items()}

    def lines_added(path: str) -> int:
        was = [each for each in [earlier.get(path, path)] if old.blobs.get(each)]
        return (new.line_marks([path]) - old.line_marks(was)).total()

    own = sorted(set(other_source(new.paths(STRICT), roles)).intersection(changed))
    return other_languages(own, lambda paths: map(lines_added, paths))
