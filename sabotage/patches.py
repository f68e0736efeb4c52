"""Apply a unified diff to code that is kept in memory."""

import os
from contextlib import suppress
from pathlib import Path

from sabotage.changes import Codebase
from workspaces.errors import WorkspaceError
from workspaces.files import scratch_folder
from workspaces.git.command import read_git


def patched(code: Codebase, patch: str, *options: str) -> dict[str, str | None]:
    """The files that a patch changes. There are none unless all of it applies."""
    named = Codebase({}, {path: text for path, text in code.files.items() if path in patch})
    with scratch_folder() as scratch:
        folder, file = scratch / "code", scratch / "change.patch"
        folder.mkdir()
        named.write_changes(folder)
        file.write_text(patch, encoding="utf-8")
        # No repository around it, and no setting of the user's, has a say.
        with suppress(WorkspaceError):
            apply = ("apply", "--recount", *options, str(file))
            read_git(folder, *apply, git_dir=Path(os.devnull), user_settings=False)
        after = Codebase.of(folder)
    return {path: after.files.get(path) for path in named.differences(after)}
