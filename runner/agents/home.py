"""An agent's HOME for one turn."""

import json
import stat
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Self

from runner.agents.errors import AgentUnavailable
from runner.agents.protocol import TurnContext
from workspaces.files import has_no_link, make_folders, mirror, remove, scratch_folder, staging_path
from workspaces.layers import lay
from workspaces.sandboxes import Job
from workspaces.sandboxes.launch import private_mounts

_SAVED = "home"
_LARGEST_FILE = 64 << 20


class Home:
    """A HOME with the set-up's files, over what the turn before left there if that is to `keep`."""

    def __init__(self, turn: TurnContext, *, keep: bool = False) -> None:
        self._turn = turn
        self._keep = keep
        self._logins: list[str] = []
        self._exits = ExitStack()
        self._saved = turn.earlier_records / _SAVED if keep and turn.earlier_records else None
        self.is_resumed = self._saved is not None

    def __enter__(self) -> Self:
        turn, saved = self._turn, self._saved
        if saved and not saved.is_dir():
            raise AgentUnavailable(f"the conversation to continue is missing from {saved}")
        self.private = self._exits.enter_context(scratch_folder())
        mount, _ = private_mounts(Job([], turn.workspace), self.private)
        self._folder, self.location = mount.source, turn.sandbox.locate(mount)
        if saved:
            mirror(saved, self._folder)
        lay(turn.home_files, self._folder)
        return self

    def __exit__(self, *_: object) -> None:
        with self._exits:
            if self._keep:
                # A set-up's files may hold a server's token, and are laid anew for each turn.
                for path in [".cache", *self._logins, *self._turn.home_files]:
                    self._make_room(path)
                saved = self._turn.records / _SAVED
                mirror(self._folder, staging_path(saved))
                remove(saved)
                staging_path(saved).rename(saved)

    def write(self, path: str, content: bytes) -> None:
        """Write a file. Where the set-up has JSON at that path, this goes over it key by key."""
        if theirs := self._turn.home_files.get(path):
            content = json.dumps(_merged(json.loads(theirs.content), json.loads(content))).encode()
        self._make_room(path).write_bytes(content)

    def copy_login(self, path: str) -> None:
        """Copy a file of the user's HOME in, for this turn only."""
        self._logins.append(path)
        self.write(path, (Path.home() / path).read_bytes())

    def read(self, path: str) -> bytes:
        """A file that the CLI wrote, unless it is missing or a link has been put in its way."""
        file = self._folder / path
        with suppress(OSError):
            if has_no_link(file) and stat.S_ISREG(file.lstat().st_mode):
                with file.open("rb") as stream:
                    return stream.read(_LARGEST_FILE)
        return b""

    def _make_room(self, path: str) -> Path:
        make_folders(self._folder, Path(path).parent)
        remove(self._folder / path)
        return self._folder / path


def _merged(below: object, above: object) -> object:
    if isinstance(below, dict) and isinstance(above, dict):
        return below | {key: _merged(below.get(key), value) for key, value in above.items()}
    return below + above if isinstance(below, list) and isinstance(above, list) else above
