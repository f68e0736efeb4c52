"""A CLI's HOME for one turn. It starts empty, or as the turn before left it."""

import os
import stat
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Self

from runner.agents.errors import AgentUnavailable
from runner.agents.protocol import TurnContext
from workspaces.files import make_folders, mirror, remove, scratch_folder, staging_path
from workspaces.sandboxes import Job
from workspaces.sandboxes.launch import private_mounts

_SAVED = "home"
_LARGEST_FILE = 64 << 20


class Home:
    def __init__(self, turn: TurnContext, *, keep: bool) -> None:
        self._turn = turn
        self._keep = keep
        self._logins: list[str] = []
        self._exits = ExitStack()
        self.is_resumed = keep and turn.checkpoint.number > 1

    def __enter__(self) -> Self:
        turn, saved = self._turn, self._turn.earlier_records / _SAVED
        if self.is_resumed and not saved.is_dir():
            raise AgentUnavailable(f"the conversation to continue is missing from {saved}")
        self.private = self._exits.enter_context(scratch_folder())
        mount, _ = private_mounts(Job([], turn.workspace), self.private)
        self._folder, self.location = mount.source, turn.sandbox.locate(mount)
        if self.is_resumed:
            mirror(saved, self._folder)
        return self

    def __exit__(self, *_: object) -> None:
        with self._exits:
            if self._keep:
                for path in [".cache", *self._logins]:
                    self._make_room(path)
                saved = self._turn.records / _SAVED
                mirror(self._folder, staging_path(saved))
                remove(saved)
                staging_path(saved).rename(saved)

    def write(self, path: str, content: bytes) -> None:
        self._make_room(path).write_bytes(content)

    def copy_login(self, path: str) -> None:
        """Copy a file of the user's HOME in, for this turn only."""
        self._logins.append(path)
        self.write(path, (Path.home() / path).read_bytes())

    def read(self, path: str) -> bytes:
        """A file that the CLI wrote, unless it is missing or a link has been put in its way."""
        file = self._folder / path
        with suppress(OSError):
            if Path(os.path.realpath(file)) == file and stat.S_ISREG(file.lstat().st_mode):
                with file.open("rb") as stream:
                    return stream.read(_LARGEST_FILE)
        return b""

    def _make_room(self, path: str) -> Path:
        make_folders(self._folder, Path(path).parent)
        remove(self._folder / path)
        return self._folder / path
