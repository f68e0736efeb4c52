"""Find a language's programs on this machine, and show them in a sandbox."""

import shutil
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from workspaces.runtimes.protocol import MissingToolchain, Tools
from workspaces.sandboxes import Mount, Sandbox
from workspaces.sandboxes.launch import search_path


class Toolchain(NamedTuple):
    """An installed program's version, and the folders that it needs. The first one holds it."""

    version: str
    folders: Sequence[Path]


def find_toolchain(
    sandbox: Sandbox, program: str, describe: Callable[[str], Toolchain], fix: str
) -> Tools:
    """The program that `--tool` or the image has, or else the one on the user's PATH."""
    if in_tools := shutil.which(program, path=":".join(search_path(sandbox.tools, ()))):
        return Tools(versions=(describe(in_tools).version,))
    if sandbox.python(None).image:
        return Tools()
    if (found := shutil.which(program)) is None:
        raise MissingToolchain(f"{program} is not installed, or not on PATH. {fix}")
    version, folders = describe(found)
    hidden = [folder for folder in folders if folder.exists() and not sandbox.exposes(folder)]
    return Tools(tuple(map(Mount.in_place, hidden)), (str(folders[0]),), versions=(version,))
