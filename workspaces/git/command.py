"""The one module that starts git on the host, so that no repository's setting can start a program.

Commands are plain subprocesses: GitPython cannot take a variable out of git's environment, and
takes longer to import than most commands take to run.
"""

import os
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from workspaces.errors import WorkspaceError

_NO_USER_SETTINGS = {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}


@contextmanager
def git_output(
    folder: Path,
    *words: str,
    stdin: bytes = b"",
    git_dir: Path | None = None,
    user_settings: bool = True,
    index: str | None = None,
) -> Iterator[IO[bytes]]:
    """A command's output as a stream. No monitor runs, and no index is refreshed.

    With `git_dir`, git uses that repository and searches for no other. The user's settings may be
    needed to vouch for a repository's owner; without them, no hook runs either. `index` names
    another file than the repository's own.
    """
    # Inside a hook, git's variables would point every command at another repository.
    env = {k: v for k, v in os.environ.items() if not k.startswith("GIT_") or "CONFIG" in k}
    env |= _variables(git_dir, user_settings) | ({"GIT_INDEX_FILE": index} if index else {})
    hooks = () if user_settings else ("-c", f"core.hooksPath={os.devnull}")
    command = ["git", "-C", str(folder), "-c", "core.fsmonitor=false", *hooks, *words]
    with tempfile.TemporaryFile() as given, tempfile.TemporaryFile() as errors:
        given.write(stdin)
        given.seek(0)
        try:
            process = subprocess.Popen(
                command, stdin=given, stdout=subprocess.PIPE, stderr=errors, env=env
            )
        except FileNotFoundError as error:
            raise WorkspaceError("git is not installed. Install it: apt install git") from error
        with process:
            assert process.stdout is not None
            try:
                yield process.stdout
                process.stdout.read()
            except BaseException:
                process.kill()
                raise
        if process.returncode:
            errors.seek(0)
            complaint = errors.read().decode(errors="replace").strip().partition("\n")[0]
            raise WorkspaceError(f"git {words[0]}: {complaint}")


def read_git(
    folder: Path, *words: str, git_dir: Path | None = None, user_settings: bool = True
) -> bytes:
    """A command's whole output. The options are those of `git_output`."""
    with git_output(folder, *words, git_dir=git_dir, user_settings=user_settings) as output:
        return output.read()


@contextmanager
def object_reader(git_dir: Path) -> Iterator[Callable[[str], bytes]]:
    """A function that reads a bare repository's objects by their ids, through one process."""
    import git

    command = git.Git(git_dir)
    command.update_environment(
        **_variables(git_dir, user_settings=False),
        GIT_COMMON_DIR=str(git_dir),
        GIT_OBJECT_DIRECTORY=str(git_dir / "objects"),
    )
    try:
        yield lambda sha: command.get_object_data(sha)[3]
    except (git.GitError, ValueError) as error:
        raise WorkspaceError(f"git cat-file: {error}") from error
    finally:
        command.clear_cache()


def git_version() -> str:
    return read_git(Path("/"), "version").decode().split()[2]


def _variables(git_dir: Path | None, user_settings: bool) -> dict[str, str]:
    return {
        "GIT_OPTIONAL_LOCKS": "0",
        "GIT_NO_LAZY_FETCH": "1",
        "LC_ALL": "C",
        **({"GIT_DIR": str(git_dir)} if git_dir else {}),
        **({} if user_settings else _NO_USER_SETTINGS),
    }
