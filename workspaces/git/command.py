"""Run git so that no setting of a repository's can start a program.

GitPython takes longer to import than most of these commands take to run.
"""

import os
import subprocess
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from workspaces.errors import WorkspaceError

_NO_SETTINGS = {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}


@contextmanager
def git_output(
    folder: Path,
    *words: str,
    stdin: bytes = b"",
    variables: Mapping[str, str] | None = None,
    user_settings: bool = True,
) -> Iterator[IO[bytes]]:
    """The output as a stream. No hook or monitor runs, and no index is refreshed.

    The user's settings may be needed to vouch for a repository's owner.
    """
    env = {**_environment(), **({} if user_settings else _NO_SETTINGS), **(variables or {})}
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


def _environment() -> dict[str, str]:
    # Inside a hook, git's variables would point every command at another repository.
    env = {k: v for k, v in os.environ.items() if not k.startswith("GIT_") or "CONFIG" in k}
    return env | {"GIT_OPTIONAL_LOCKS": "0", "GIT_NO_LAZY_FETCH": "1", "LC_ALL": "C"}


def read_git(folder: Path, *words: str, user_settings: bool = True) -> bytes:
    with git_output(folder, *words, user_settings=user_settings) as output:
        return output.read()
