"""Installed dependencies, in folders that are cached by what went into them."""

import hashlib
import json
import re
import shutil
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from workspaces.errors import WorkspaceError
from workspaces.files import cache_root, file_stamps, locked, remove, staging_path
from workspaces.processes import MIB, Limits, Outcome

INSTALL_LIMITS = Limits(seconds=900, output_bytes=64 * 1024)
ENVIRONMENT = "/opt/environment"

_SEAL = "longwatch-seal"
# With less room than this, a failed install may be the disk's doing.
_ENOUGH_ROOM = 1024 * MIB


class InstallFailed(Exception):
    """The index works, and still these requirements cannot be installed."""

    def __init__(self, output: str) -> None:
        super().__init__(output)
        self.output = output


@dataclass(frozen=True)
class CachedFolder:
    """A folder of the cache. `seal` stands for its files as they were when it was built."""

    folder: Path
    seal: str = ""

    @classmethod
    def in_cache(cls, folder: Path) -> Self:
        try:
            return cls(folder, (folder / _SEAL).read_text(encoding="ascii"))
        except (OSError, ValueError):
            return cls(folder)

    @classmethod
    def provide(cls, purpose: str, inputs: object, build: Callable[[Path], None]) -> Self:
        """The folder that `build` fills from these inputs. One that is damaged is built again."""
        key = hashlib.sha256(json.dumps(inputs).encode()).hexdigest()[:32]
        folder = cache_root() / "environments" / f"{purpose}-{key}"
        if not cls.in_cache(folder).is_intact():
            folder.parent.mkdir(parents=True, exist_ok=True)
            with locked(folder.with_suffix(".lock"), wait=True):
                if not cls.in_cache(folder).is_intact():
                    _build_whole(folder, build)
        return cls.in_cache(folder)

    def is_intact(self) -> bool:
        """Whether no file has gone, changed or been added. A cache's cleaner does such things."""
        return self.seal == _seal_of(self.folder)


def _build_whole(folder: Path, build: Callable[[Path], None]) -> None:
    staging = staging_path(folder)
    remove(staging)
    staging.mkdir()
    try:
        build(staging)
        remove(staging / _SEAL)
        (staging / _SEAL).write_text(_seal_of(staging), encoding="ascii")
        remove(folder)
        staging.rename(folder)
    finally:
        remove(staging)


def _seal_of(folder: Path) -> str:
    # Whole seconds, which is all that an archive of the cache keeps.
    stamps = sorted((name, s.size, s.written // 10**9) for name, s in file_stamps(folder).items())
    return hashlib.sha256(repr([each for each in stamps if each[0] != _SEAL]).encode()).hexdigest()


def damaged_environments() -> list[Path]:
    """The cached environments that would be built again before their next use."""
    folders = sorted(cache_root().glob("environments/[!.]*/"))
    return [
        each for each in folders if each.is_dir() and not CachedFolder.in_cache(each).is_intact()
    ]


def failed_install(outcome: Outcome) -> InstallFailed:
    """The error of an install that failed. Raises WorkspaceError if the disk may be the cause."""
    room = min(shutil.disk_usage(each).free for each in (cache_root(), tempfile.gettempdir()))
    if room < _ENOUGH_ROOM:
        raise WorkspaceError(f"an install failed with only {room // MIB} MiB free on the disk")
    limit = f"\nThe install met its {outcome.limit} limit." if outcome.limit else ""
    return InstallFailed(outcome.errors + limit)


def one_line(output: str) -> str:
    """The installer's complaint, short enough for a table."""
    start = re.search(r"(?m)^\s*(error:|npm error|ERR_PNPM\w+|\N{MULTIPLICATION SIGN})", output)
    return " ".join(output[start.end() if start else 0 :].split())[:300]
