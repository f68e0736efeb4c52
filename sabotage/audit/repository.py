"""The user's repository, which an audit reads once and never writes."""

import os
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from sabotage.errors import AuditError
from workspaces.errors import WorkspaceError
from workspaces.git.command import read_git


@dataclass(frozen=True)
class AuditedRepository:
    """The user's repository. `hooks` is the folder in which git looks for them."""

    path: Path
    commit: str
    branch: str
    hooks: Path
    is_dirty: bool

    def copy_to(self, origin: Path) -> None:
        """Make a bare repository that shares no file with this one, and knows of no remote."""
        options = ("--quiet", "--bare", "--no-hardlinks", "--dissociate", "--template=")
        # The user's settings apply here: they may have to vouch for the repository's owner.
        # A sandbox's git may be too old for another format of references.
        settings = ("-c", "clone.defaultRemoteName=origin", "-c", "init.defaultRefFormat=files")
        clone = (*settings, "clone", *options)
        read_git(origin.parent, *clone, "--", str(self.path), str(origin))
        read_git(origin, "config", "--remove-section", "remote.origin", user_settings=False)
        branch = f"refs/heads/{self.branch}"
        read_git(origin, "update-ref", branch, self.commit, user_settings=False)
        read_git(origin, "symbolic-ref", "HEAD", branch, user_settings=False)

    def ignored_files(self, folders: Sequence[str]) -> list[str]:
        if not folders or not (self.path / ".git").exists():
            return []
        listing = ("ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--", *folders)
        return os.fsdecode(read_git(self.path, *listing)).split("\0")[:-1]

    def copy_hooks_to(self, folder: Path) -> None:
        folder.mkdir(exist_ok=True)
        for hook in self._hook_files():
            shutil.copy(hook, folder)

    def hook_text(self, name: str) -> str:
        """What git runs as a hook. It is empty if git runs nothing."""
        hook = self.hooks / name
        is_run = hook.is_file() and os.access(hook, os.X_OK)
        return hook.read_text(encoding="utf-8", errors="replace") if is_run else ""

    def _hook_files(self) -> list[Path]:
        files = self.hooks.iterdir() if self.hooks.is_dir() else ()
        return [hook for hook in files if hook.is_file() and hook.suffix != ".sample"]


def open_repository(path: Path, ignored: Path | None = None) -> AuditedRepository:
    """Find the repository at a path.

    `ignored` is a folder of the audit's own, whose files do not make the repository dirty.
    """
    path = path.expanduser().resolve()
    if not path.is_dir():
        raise AuditError(f"{path}: there is no such folder. Name a git repository.")

    def ask(*words: str) -> str:
        return os.fsdecode(read_git(path, *words)).removesuffix("\n")

    try:
        is_bare = ask("rev-parse", "--is-bare-repository") == "true"
        top = Path(ask("rev-parse", "--absolute-git-dir" if is_bare else "--show-toplevel"))
    except WorkspaceError as error:
        raise AuditError(
            f"{path}: this is no git repository that can be read ({error})."
        ) from error
    if top.resolve() != path:
        raise AuditError(f"{path}: this is no git repository, but a folder in one. Name {top}.")
    try:
        commit = ask("rev-parse", "--verify", "HEAD^{commit}")
    except WorkspaceError as error:
        raise AuditError(f"{path}: this has no commit yet. Commit the code to audit.") from error
    outside = [f":(exclude){ignored}"] if ignored and path in ignored.parents else []
    return AuditedRepository(
        path=path,
        commit=commit,
        branch=ask("branch", "--show-current") or "main",
        hooks=path / ask("rev-parse", "--git-path", "hooks"),
        is_dirty=not is_bare and bool(ask("status", "--porcelain", "--", ".", *outside)),
    )
