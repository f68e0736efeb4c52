"""A trial's diffs and flagged files, each read from its snapshots with one process."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

from metrics.history.repository import Repository
from metrics.source.facts import MAX_FILE_BYTES
from runner.scoring.stored_trial import StoredTrial
from workspaces import WorkspaceError

_PATCH = ("--stdin", "--always", "-r", "-M", "--patch", "--no-ext-diff", "--no-textconv")


@dataclass(frozen=True)
class SnapshotTexts:
    """The diffs of one trial, and the lines of some `files`, each named with its checkpoint.

    Snapshots that cannot be read give a notice in place of a diff, and no lines.
    """

    trial: StoredTrial
    most_bytes: int
    files: Collection[tuple[int, str]]

    def diff(self, checkpoint: int) -> str:
        turn, before = self.trial.ledger.turns.get(checkpoint), self.trial.ledger.before(checkpoint)
        if not turn or not before or turn.tree == before.tree:
            return ""
        patch = self._patches.get(f"{turn.commit}\n".encode())
        return (
            "[The snapshots cannot be read.]" if patch is None else patch.decode(errors="replace")
        )

    def lines(self, checkpoint: int, path: str) -> list[str]:
        return self._files.get(f"{self.trial.ledger.turns[checkpoint].tree}:{path}", [])

    @cached_property
    def _patches(self) -> dict[bytes, bytearray]:
        ledger, patches, current = self.trial.ledger, {}, bytearray()
        steps = [(turn, ledger.before(number)) for number, turn in ledger.turns.items()]
        edges = {t.commit: before.commit for t, before in steps if before and t.tree != before.tree}
        headers = {f"{commit}\n".encode() for commit in edges}
        request = "".join(f"{commit} {parent}\n" for commit, parent in edges.items())
        with suppress(WorkspaceError), self._git.stream("diff-tree", *_PATCH, stdin=request) as out:
            for line in out:
                if line in headers:
                    current = patches[line] = bytearray()
                elif len(current) <= self.most_bytes:
                    current += line[: self.most_bytes]
        return patches

    @cached_property
    def _files(self) -> dict[str, list[str]]:
        turns = self.trial.ledger.turns
        wanted = {f"{turns[checkpoint].tree}:{path}" for checkpoint, path in self.files}
        # A name that was escaped for printing is not the one that git knows.
        names, files = [name for name in wanted if name.isprintable() and "\\" not in name], {}
        with suppress(WorkspaceError):
            for name, content in zip(names, self._git.blobs(names, MAX_FILE_BYTES), strict=True):
                files[name] = [line.decode(errors="replace") for line in content.splitlines()]
        return files

    @property
    def _git(self) -> Repository:
        return Repository.bare(self.trial.folder.snapshots)
