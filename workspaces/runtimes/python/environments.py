"""Virtual environments, built by uv in a sandbox and cached by what went into them.

A build can run the code of any package it installs. So it gets a download cache of its own, which
is thrown away, and can write only the one environment that its own requirements select.
"""

import hashlib
import json
import os
import re
import shutil
import tempfile
from dataclasses import dataclass
from pathlib import Path

from workspaces.contents import list_contents
from workspaces.errors import WorkspaceError
from workspaces.files import (
    cache_root,
    digest_of,
    file_stamps,
    locked,
    overlay,
    remove,
    scratch_folder,
    staging_path,
)
from workspaces.interpreters import Interpreter
from workspaces.processes import MIB, Limits, Outcome
from workspaces.relay.jobs import open_relay
from workspaces.relay.packages import PackageRoute
from workspaces.runtimes.python.requirements import Requirements
from workspaces.sandboxes import Job, Mount, Sandbox

_LIMITS = Limits(seconds=900, output_bytes=64 * 1024)
_BUILD = """
"$1" venv --quiet --no-project --relocatable --python "$2" "$3" || exit
[ -z "$6" ] || for site in "$3"/lib/python*/site-packages; do
    cp "$6" "$site/_startup.py" && echo 'import _startup' > "$site/_startup.pth" &&
        "$2" -I -m py_compile "$site/_startup.py" || exit
done
[ -z "$4" ] || exec "$1" pip install --python "$3" --compile-bytecode $5 -r "$4"
"""
# Any index that can serve Longwatch's own tests has this package.
_KNOWN_PACKAGE = "iniconfig"
_SEAL = "longwatch-seal"
# With less room than this, a failed install may be the disk's doing.
_ENOUGH_ROOM = 1024 * MIB


class InstallFailed(Exception):
    """The index works, and still these requirements cannot be installed."""

    def __init__(self, output: str) -> None:
        super().__init__(output)
        self.output = output


@dataclass(frozen=True)
class Environment:
    """A virtual environment. `seal` stands for its files as they were when it was built."""

    folder: Path
    seal: str = ""

    @classmethod
    def in_cache(cls, folder: Path) -> "Environment":
        try:
            return cls(folder, (folder / _SEAL).read_text(encoding="ascii"))
        except (OSError, ValueError):
            return cls(folder)

    def is_intact(self) -> bool:
        """Whether no file has gone, changed or been added. A cache's cleaner does such things."""
        return self.seal == _seal_of(self.folder)

    @property
    def generated(self) -> Path:
        """The files that building an editable project added to it, such as a `_version.py`."""
        return self.folder / "generated"

    @property
    def packages(self) -> list[str]:
        found = self.folder.glob("lib/python*/site-packages/*.dist-info")
        return sorted(ascii(path.stem.lower().replace("-", "==", 1))[1:-1] for path in found)


@dataclass(frozen=True)
class Environments:
    """The cache of virtual environments for one Python."""

    interpreter: Interpreter
    sandbox: Sandbox

    def provide(self, requirements: Requirements, purpose: str) -> Environment:
        """A cached environment with these requirements. One that is damaged is built again.

        Raises InstallFailed for bad requirements, and WorkspaceError for any other fault.
        """
        folder = cache_root() / "environments" / f"{purpose}-{self._key(requirements)}"
        if not Environment.in_cache(folder).is_intact():
            folder.parent.mkdir(parents=True, exist_ok=True)
            with locked(folder.with_suffix(".lock"), wait=True):
                if not Environment.in_cache(folder).is_intact():
                    self._build(requirements, folder)
        return Environment.in_cache(folder)

    def try_index(self) -> None:
        """Raise WorkspaceError unless a package that every index has can be installed now."""
        with scratch_folder() as folder:
            outcome = self._install(Requirements((_KNOWN_PACKAGE,)), folder)
        if outcome.exit_code != 0:
            raise WorkspaceError(f"the package index failed: {one_line(outcome.errors)}")

    def _key(self, requirements: Requirements) -> str:
        python = [
            str(self.interpreter.executable),
            self.interpreter.version,
            self.interpreter.image,
        ]
        inputs = [python, self.sandbox.isolation, requirements.lines, requirements.project_digest]
        startup = [digest_of(requirements.startup)] if requirements.startup else []
        return hashlib.sha256(json.dumps([*inputs, *startup]).encode()).hexdigest()[:32]

    def _build(self, requirements: Requirements, folder: Path) -> None:
        staging = staging_path(folder)
        remove(staging)
        staging.mkdir()
        try:
            outcome = self._install(requirements, staging)
            if outcome.exit_code != 0:
                raise self._diagnose(requirements, outcome)
            remove(staging / _SEAL)
            (staging / _SEAL).write_text(_seal_of(staging), encoding="ascii")
            remove(folder)
            staging.rename(folder)
        finally:
            remove(staging)

    def _install(self, requirements: Requirements, folder: Path) -> Outcome:
        target = Mount(folder, "/opt/environment", writable=True)
        with scratch_folder() as scratch:
            project = scratch / "project"
            if requirements.project:
                shutil.copytree(requirements.project, project, symlinks=True)
            project.mkdir(exist_ok=True)
            listing = project / ".all-requirements.txt"
            remove(listing)
            listing.write_text("\n".join(requirements.lines), encoding="utf-8")
            arguments = [
                self.interpreter.uv,
                self.interpreter.executable,
                self.sandbox.locate(target),
            ]
            arguments.append(listing.name if requirements.lines else "")
            arguments.append("" if requirements.editable else "--no-editable")
            if startup := requirements.startup:
                overlay(startup, project / ".startup.py")
            arguments.append(".startup.py" if startup else "")
            job = Job(
                ["sh", "-c", _BUILD, "sh", *map(str, arguments)],
                project,
                mounts=[*self.interpreter.mounts, target],
                env={"UV_NO_CONFIG": "1", "UV_LINK_MODE": "copy", "UV_PYTHON_DOWNLOADS": "never"},
                limits=_LIMITS,
            )
            outcome = self._run_with_index(job) if requirements.lines else self.sandbox.run(job)
            if requirements.editable and requirements.project:
                _keep_generated(requirements.project, project, Environment(folder).generated)
            return outcome

    def _run_with_index(self, job: Job) -> Outcome:
        with PackageRoute() as index, open_relay(self.sandbox, self.interpreter, [index]) as relay:
            outcome = relay.run(job)
        if outcome.exit_code != 0 and index.fault:
            raise WorkspaceError(index.fault)
        return outcome

    def _diagnose(self, requirements: Requirements, outcome: Outcome) -> Exception:
        """Find whose fault a failed install is.

        Blame the requirements only when an install that must work, does. The output has no say,
        since it quotes them.
        """
        output = outcome.errors
        if outcome.limit:
            output += f"\nThe install met its {outcome.limit} limit."
        room = min(shutil.disk_usage(each).free for each in (cache_root(), tempfile.gettempdir()))
        if room < _ENOUGH_ROOM:
            return WorkspaceError(f"an install failed with only {room // MIB} MiB free on the disk")
        if not requirements.lines:
            return WorkspaceError(f"cannot make a Python environment: {one_line(output)}")
        self.try_index()
        return InstallFailed(output)


def damaged_environments() -> list[Path]:
    """The cached environments that would be built again before their next use."""
    folders = sorted(cache_root().glob("environments/[!.]*/"))
    return [
        each for each in folders if each.is_dir() and not Environment.in_cache(each).is_intact()
    ]


def _seal_of(folder: Path) -> str:
    # Whole seconds, which is all that an archive of the cache keeps.
    stamps = sorted((name, s.size, s.written // 10**9) for name, s in file_stamps(folder).items())
    return hashlib.sha256(repr([each for each in stamps if each[0] != _SEAL]).encode()).hexdigest()


def _keep_generated(source: Path, built: Path, target: Path) -> None:
    remove(target)
    for path in list_contents(built, ()).sizes:
        if not (built / path).is_symlink() and not os.path.lexists(source / path):
            (target / path).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(built / path, target / path)


def one_line(output: str) -> str:
    """The installer's complaint, short enough for a table."""
    start = re.search(r"(?m)^\s*(error:|\N{MULTIPLICATION SIGN})", output)
    return " ".join(output[start.end() if start else 0 :].split())[:300]
