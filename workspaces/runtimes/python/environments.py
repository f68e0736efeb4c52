"""Virtual environments, built by uv in a sandbox and cached by what went into them.

A build can run the code of any package it installs. So it gets a download cache of its own, which
is thrown away, and can write only the one environment that its own requirements select.
"""

import os
import shutil
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from workspaces.contents import list_contents
from workspaces.errors import WorkspaceError
from workspaces.files import digest_of, overlay, remove, scratch_folder
from workspaces.interpreters import Interpreter
from workspaces.processes import Outcome
from workspaces.runtimes.cache import (
    ENVIRONMENT,
    INSTALL_LIMITS,
    CachedFolder,
    failed_install,
    one_line,
)
from workspaces.runtimes.protocol import Host
from workspaces.runtimes.python.requirements import Requirements
from workspaces.sandboxes import Job, Mount, Sandbox

UV_SETTINGS = {"UV_NO_CONFIG": "1", "UV_LINK_MODE": "copy", "UV_PYTHON_DOWNLOADS": "never"}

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


class Environment(CachedFolder):
    """A virtual environment."""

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
        return Environment.provide(
            purpose, self._inputs(requirements), partial(self._build, requirements)
        )

    def try_index(self) -> None:
        """Raise WorkspaceError unless a package that every index has can be installed now."""
        with scratch_folder() as folder:
            outcome = self._install(Requirements((_KNOWN_PACKAGE,)), folder)
        if outcome.exit_code != 0:
            raise WorkspaceError(f"the package index failed: {one_line(outcome.errors)}")

    def _inputs(self, requirements: Requirements) -> list[object]:
        python = [
            str(self.interpreter.executable),
            self.interpreter.version,
            self.interpreter.image,
        ]
        inputs = [python, self.sandbox.isolation, requirements.lines, requirements.project_digest]
        startup = [digest_of(requirements.startup)] if requirements.startup else []
        limits = [*requirements.constraints, *requirements.without]
        return [*inputs, *startup, *limits]

    def _build(self, requirements: Requirements, folder: Path) -> None:
        """Install, and find whose fault it is if that fails.

        Blame the requirements only when an install that must work, does. The output has no say,
        since it quotes them.
        """
        outcome = self._install(requirements, folder)
        if outcome.exit_code == 0:
            return
        failure = failed_install(outcome)
        if not requirements.lines:
            raise WorkspaceError(f"cannot make a Python environment: {one_line(failure.output)}")
        self.try_index()
        raise failure

    def _install(self, requirements: Requirements, folder: Path) -> Outcome:
        target = Mount(folder, ENVIRONMENT, writable=True)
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
                env=UV_SETTINGS | _limit_files(requirements, project),
                limits=INSTALL_LIMITS,
            )
            host = Host(self.sandbox, self.interpreter, requirements.without)
            outcome = host.run_with_index(job) if requirements.lines else self.sandbox.run(job)
            if requirements.editable and requirements.project:
                _keep_generated(requirements.project, project, Environment(folder).generated)
            return outcome


def _limit_files(requirements: Requirements, project: Path) -> dict[str, str]:
    """Write the files that hold versions back and leave packages out, and name them to uv."""
    never = [f"{name}; sys_platform == 'none'" for name in requirements.without]
    files = {"UV_CONSTRAINT": requirements.constraints, "UV_OVERRIDE": never}
    names = {variable: f".{variable.lower()}.txt" for variable, lines in files.items() if lines}
    for variable, name in names.items():
        remove(project / name)
        (project / name).write_text("\n".join(files[variable]), encoding="utf-8")
    return names


def _keep_generated(source: Path, built: Path, target: Path) -> None:
    remove(target)
    for path in list_contents(built, ()).sizes:
        if not (built / path).is_symlink() and not os.path.lexists(source / path):
            (target / path).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(built / path, target / path)
