"""Commit to the git repository inside an agent's workspace.

The agent controls that repository, and its settings can run programs. So git runs in the sandbox.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from workspaces.contents import ignore_patterns, list_contents
from workspaces.errors import WorkspaceError
from workspaces.files import is_folder, mirror, remove
from workspaces.processes import Limits, Outcome
from workspaces.sandboxes import Job, Sandbox

HOOKS_FOLDER = ".githooks"

_LIMITS = Limits(seconds=120)
# Naming the folders keeps git from finding a repository around the workspace, or following
# core.worktree. What it must not stage arrives on standard input.
_PRELUDE = """
cat > "$TMPDIR/ignored"
g() {
  git --git-dir=.git --work-tree=. --literal-pathspecs -c core.excludesFile="$TMPDIR/ignored" \
    -c core.hooksPath=/dev/null -c core.fsmonitor=false -c commit.gpgSign=false \
    -c gc.auto=0 -c maintenance.auto=false "$@"
}
message=$1; shift
"""
_BEGIN = f"""
git -c init.defaultBranch=main init --quiet --template= . || exit
mkdir .git/info && cp "$TMPDIR/ignored" .git/info/exclude
[ ! -d {HOOKS_FOLDER} ] || git config core.hooksPath {HOOKS_FOLDER}
g add --all --ignore-errors
g commit --quiet --allow-empty -m "$message"
"""
# Git takes a file of the same size and second for unchanged, unless its index is no newer.
_COMMIT = """
g rev-parse --git-dir >/dev/null || exit
find .git -name '*.lock' -type f -exec rm -f {} +
touch -c -h -t 197001020000 .git/index
for path; do g add --all --ignore-errors -- "$path"; done
g status --porcelain >/dev/null || exit
g diff --cached --quiet --no-ext-diff || g commit --quiet -m "$message"
"""


@dataclass(frozen=True)
class Author:
    """Who makes a commit, and when they wrote it, if that was not just now."""

    name: str
    address: str
    time: datetime | None = None

    @property
    def variables(self) -> dict[str, str]:
        parts = {"NAME": self.name, "EMAIL": self.address}
        roles = ("AUTHOR", "COMMITTER")
        who = {f"GIT_{role}_{part}": value for role in roles for part, value in parts.items()}
        return who | ({"GIT_AUTHOR_DATE": self.time.isoformat()} if self.time else {})


AGENT = Author("agent", "agent@localhost")


@dataclass(frozen=True)
class WorkspaceRepository:
    """The git repository in a workspace.

    `founder` begins a repository where none works. The broken one is kept in `salvage`.
    """

    sandbox: Sandbox
    workspace: Path
    assets: Collection[str]
    founder: Author
    salvage: Path

    def commit(self, author: Author, message: str, paths: Sequence[str] = (".",)) -> None:
        """Commit these paths as they stand, unless nothing there has changed. No hook runs."""
        repository = self.workspace / ".git"
        if is_folder(repository) and self.run(_COMMIT, author, message, *paths).exit_code == 0:
            return
        mirror(repository, self.salvage)
        remove(repository)
        outcome = self.run(_BEGIN, self.founder, "Initial commit")
        if outcome.exit_code != 0:
            raise WorkspaceError(f"git cannot commit in the workspace: {outcome.errors[-300:]}")

    def run(self, script: str, author: Author, *arguments: str) -> Outcome:
        """Run a shell script, in which `g` is git and `$message` is the first argument."""
        ignored = ignore_patterns(list_contents(self.workspace, self.assets), self.assets)
        job = Job(
            ["sh", "-c", _PRELUDE + script, "sh", *arguments],
            self.workspace,
            env={**author.variables, "GIT_CONFIG_NOSYSTEM": "1"},
            stdin="".join(f"{pattern}\n" for pattern in ignored).encode(errors="surrogateescape"),
            limits=_LIMITS,
        )
        return self.sandbox.run(job)
