"""Give a workspace the history that a git bundle holds, and nothing else."""

from pathlib import Path

from workspaces.files import remove
from workspaces.git.command import read_git


def adopt_history(bundle: Path, workspace: Path) -> None:
    """Make the workspace a repository at the bundle's `main`, and leave its files as they are.

    It gets no remote and no log that would say where the bundle is.
    """
    git_dir = workspace.resolve() / ".git"
    remove(git_dir)
    steps = [
        ("init", "--quiet", "--template=", "--initial-branch=main"),
        ("fetch", "--quiet", "--update-head-ok", "--no-tags", str(bundle.resolve()), "main:main"),
        ("read-tree", "HEAD"),
    ]
    for words in steps:
        read_git(workspace, "-c", "gc.auto=0", *words, git_dir=git_dir, user_settings=False)
    for name in ("FETCH_HEAD", "logs"):
        remove(git_dir / name)
