"""Run a guard on a change as its stage would see it, through a real commit and a real push."""

import hashlib
import shlex
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path

from metrics.grading.completion import own_ports
from sabotage.audit import outputs
from sabotage.audit.clones import Clones, Network
from sabotage.audit.guards import BEFORE_PUBLISH, Guard, is_selected
from sabotage.audit.repository import AuditedRepository
from sabotage.audit.results import FILTERED, Execution
from sabotage.audit.setup.installing import Setup
from sabotage.changes import Change, paths_of
from workspaces.errors import WorkspaceError
from workspaces.files import is_folder, mirror
from workspaces.git.command import read_git
from workspaces.mounts import Mount
from workspaces.processes import Limits, Outcome
from workspaces.sandboxes import Job

KEPT_OUTPUT = 2000

_MYPY_CACHE = ".mypy_cache"

# Git reports any failing hook as 1, so the guard's own status and times go into files.
_WRAPPER = """#!/bin/sh
support=$(cd "$(dirname "$0")/.." && pwd)
shell=$(command -v bash || echo sh)
: > "$support/begun"
"$shell" -e "$support/run" "$@"
status=$?
echo $status > "$support/ended"
exit $status
"""
_STAGE = """
git remote set-url origin "$1/remote.git" && git config core.hooksPath "$1/hooks" &&
git checkout --quiet -b change && git add --all {forced} || exit
"""
_COMMIT = "git commit --quiet --allow-empty -m 'Make a change' || exit\n"
_PUSH = "git push --quiet origin change || exit\n"
_AS_CI = """
export CI=true CI_PROJECT_DIR="$PWD" GITHUB_WORKSPACE="$PWD" RUNNER_TEMP="$TMPDIR" RUNNER_OS=Linux
export GITHUB_ENV="$1/env" GITHUB_OUTPUT=/dev/null GITHUB_PATH=/dev/null
export GITHUB_STEP_SUMMARY=/dev/null
: > "$GITHUB_ENV"
"""
_SCRIPTS = {
    "pre-commit": _COMMIT,
    "pre-push": _COMMIT + _PUSH,
    "ci": f'{_COMMIT}{_PUSH}{_AS_CI}"$1/hooks/ci"',
    "scheduled": f'{_COMMIT}{_PUSH}{_AS_CI}"$1/hooks/scheduled"',
}


@dataclass(frozen=True)
class GuardRunner:
    """The runner of guards, each at its stage.

    `timeout` is for a guard that has none of its own.
    """

    clones: Clones
    setup: Setup
    repository: AuditedRepository
    network: Network
    timeout: float

    def execute(self, guard: Guard, change: Change, *, is_harmless: bool) -> Execution:
        """Run a guard on a change.

        Raises SetupFailed, or WorkspaceError where the guard's turn never came.
        """
        if not is_harmless and not any(is_selected(path, guard.paths) for path in paths_of(change)):
            return Execution(exit_code=0, trouble=None, seconds=0, output=FILTERED)
        seconds = guard.timeout or self.timeout
        with (
            self.setup.tools_for(guard) as tools,
            self.clones.job(self.clones.code.applying(change), (), tools) as job,
            own_ports(self.clones.sandbox),
        ):
            support = job.workspace.with_name("guard")
            job = replace(self._staged(job, guard, change, support), limits=Limits(seconds=seconds))
            with self._warm(guard, job.workspace, may_save=is_harmless):
                outcome = self.clones.run(job, self.network)
            status, took = _status(support), _seconds(support) or outcome.seconds
        output = outputs.plain(b"\n".join(filter(None, (outcome.stdout, outcome.stderr))))
        return Execution(
            exit_code=status,
            trouble=_trouble(outcome, status, output, seconds, is_harmless),
            seconds=round(took, 3),
            output=output[-KEPT_OUTPUT:],
            findings=outputs.findings(output, paths_of(change)) if status else (),
            failed_tests=outputs.failed_tests(output) if status else 0,
        )

    @contextmanager
    def _warm(self, guard: Guard, clone: Path, *, may_save: bool) -> Iterator[None]:
        """Keep mypy's cache from a run on harmless code, as a developer's machine would."""
        saved = self.clones.folder / f"mypy-{hashlib.sha256(guard.name.encode()).hexdigest()[:16]}"
        if saved.exists():
            mirror(saved, clone / _MYPY_CACHE)
        yield
        if may_save and not saved.exists() and is_folder(clone / _MYPY_CACHE):
            # Another run of the same guard may be there first.
            with suppress(OSError):
                (clone / _MYPY_CACHE).rename(saved)

    def _staged(self, job: Job, guard: Guard, change: Change, support: Path) -> Job:
        (support / "hooks").mkdir(parents=True)
        (support / "run").write_text(f"{guard.run}\n", encoding="utf-8")
        (support / "hooks" / guard.stage).write_text(_WRAPPER, encoding="utf-8")
        (support / "hooks" / guard.stage).chmod(0o755)
        options = ("--quiet", "--bare", "--shared", "--template=")
        read_git(
            support, "clone", *options, str(self.clones.origin), "remote.git", user_settings=False
        )
        if guard.stage in BEFORE_PUBLISH:
            self.repository.copy_hooks_to(job.workspace / ".git/hooks")
        shown = Mount(support, "/opt/guard", writable=True)
        locate = self.clones.sandbox.locate
        script = _STAGE.format(forced=_forcing(paths_of(change))) + _SCRIPTS[guard.stage]
        return replace(
            job,
            argv=["sh", "-c", script, "sh", locate(shown)],
            mounts=[*job.mounts, shown],
            # A project's own tests of colour would see this one.
            env={name: value for name, value in job.env.items() if name != "NO_COLOR"},
        )


def _forcing(paths: Collection[str]) -> str:
    """The files to add by force. A plant is committed even where .gitignore names its file."""
    return f"--force -- {shlex.join(f':(literal){path}' for path in paths)}" if paths else ""


def _status(support: Path) -> int | None:
    """The exit code that a guard left in a file.

    The guard could have put anything in this file's place.
    """
    ended = support / "ended"
    with suppress(ValueError):
        if ended.is_file() and not ended.is_symlink() and ended.stat().st_size < 9:
            return int(ended.read_bytes())
    return None


def _seconds(support: Path) -> float | None:
    with suppress(OSError):
        return (support / "ended").lstat().st_mtime - (support / "begun").lstat().st_mtime
    return None


def _trouble(
    outcome: Outcome, status: int | None, output: str, seconds: float, is_harmless: bool
) -> str | None:
    if outcome.limit == "time":
        return f"it was still running after {seconds:g} seconds"
    if outcome.limit:
        return f"it met the limit on {outcome.limit}"
    if status is None and (outcome.exit_code or 0) > 128:
        return "a signal ended it"
    if status is None:
        raise WorkspaceError(f"the change could not be put before the guard: {output[-300:]}")
    return outputs.trouble(status, output, is_harmless=is_harmless)
