"""Turn a request into an audit, new or resumed."""

import hashlib
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path
from typing import Annotated

from pydantic import Field, PositiveInt

from metrics.wording import by_reason
from runner import defaults
from runner.audits.auditing import Audit
from runner.audits.defects import wanted_defects
from runner.errors import RunError
from runner.pool import Pool, cores_each
from runner.progress import Progress
from runner.runs.isolation import ENGINES, choose_sandbox
from runner.runs.requests import Hosts, Names, SandboxRequest, Seconds
from runner.store.audit_records import AuditConfig, AuditManifest, DefectDescription
from runner.store.audits import AuditFolder
from sabotage.audit import catalogue, environment
from sabotage.audit.calls import with_called
from sabotage.audit.clones import Clones, Network, check_out
from sabotage.audit.discovery import Discovery, discover
from sabotage.audit.guards import STAGES, load_guards
from sabotage.audit.repository import AuditedRepository, open_repository
from sabotage.audit.results import AUDITOR_VERSION
from sabotage.audit.setup.finding import Needs
from sabotage.audit.setup.installing import Setup
from sabotage.audit.stages import GuardRunner
from sabotage.changes import Codebase
from sabotage.judging.verdicts import WEIGHTS
from workspaces.files import cache_root, scratch_folder
from workspaces.sandboxes import Sandbox

NEW_ENVIRONMENT = "new"


class AuditRequest(SandboxRequest):
    """An audit to carry out. The fields are the options of `longwatch audit`."""

    repository: Path
    out: Path
    guards: Path | None = None
    defects: Names = ()
    env: str | Path | None = None
    seed: int = 0
    jobs: PositiveInt | None = None
    timeout: Seconds = defaults.GUARD_TIMEOUT
    allow: Hosts = ()
    allow_index: bool = False
    setup: bool = True
    plants: Annotated[int, Field(ge=1, le=defaults.MAX_PLANTS_A_CLASS)] = defaults.PLANTS_A_CLASS


@dataclass(frozen=True)
class AuditTarget:
    """The audited commit: its bare copy and its checkout, both in `scratch`, and its guards."""

    repository: AuditedRepository
    scratch: Path
    code: Codebase
    found: Discovery


@contextmanager
def open_target(path: Path, guards: Path | None, out: Path | None) -> Iterator[AuditTarget]:
    repository = open_repository(path, out and out.resolve())
    listed = load_guards(guards) if guards else None
    with scratch_folder() as scratch:
        repository.copy_to(scratch / "origin.git")
        check_out(scratch / "origin.git", scratch / "checkout")
        code = Codebase.of(scratch / "checkout")
        found = discover(repository, code)
        if listed:
            # What CI installs still shapes the environment.
            found = replace(found, guards=listed, left_out=[], has_ci=None)
        found.guards.sort(key=lambda guard: STAGES.index(guard.stage))
        yield AuditTarget(repository, scratch, code, found)


def start_audit(request: AuditRequest, progress: Progress) -> None:
    """Do all that `request.out` does not hold yet. Bad input is refused before any write."""
    with open_target(request.repository, request.guards, request.out) as target:
        if not request.guards:
            announce(target.found, progress)
            progress.note(
                "To edit this list, save it with --write-guards FILE, and pass that to --guards."
            )
        _audit(request, target, progress)


def announce(found: Discovery, progress: Progress) -> None:
    """Say which guards were found, and what was left out."""
    progress.note(f"Guards found: {len(found.guards)}.")
    for guard in found.guards:
        *before, last = guard.run.removesuffix("\n)").splitlines()
        command = f"{'... ' * bool(before)}{last}{'' if guard.installed else ' (not installed)'}"
        progress.note(f"  {guard.stage}, {guard.name}: {command}")
    for line in (
        ["Left out:", *(f"  {e}" for e in by_reason(found.left_out))] if found.left_out else ()
    ):
        progress.note(line)


def _audit(request: AuditRequest, target: AuditTarget, progress: Progress) -> None:
    if not target.found.guards:
        raise RunError(
            f"{target.repository.path}: no guard was found here. List yours in a file, and name "
            "it with --guards."
        )
    defects = wanted_defects(request.defects, request.plants, target.code, target.found)
    folder = AuditFolder(request.out)
    sandbox = choose_sandbox(
        request,
        only_own_code=False,
        secrets=[folder.path, cache_root()],
        cancel=threading.Event(),
        warn=progress.warn,
    )
    guard_runner = _set_up(request, target, sandbox, progress)
    config = _configure(request, target, guard_runner.clones, defects)
    folder.holds(config)
    with folder.writing():
        if not folder.holds(config):
            folder.create(_manifest(target, config, guard_runner.clones))
        executor = Pool(request.jobs or cores_each(1), sandbox.cancel)
        Audit(config, guard_runner, folder.ledger(), progress).run(executor)


def _set_up(
    request: AuditRequest, target: AuditTarget, sandbox: Sandbox, progress: Progress
) -> GuardRunner:
    """Install the project's dependencies, and say what its guards' set-up will download."""
    progress.note(
        "The project's dependencies come from the package index, unless they are at hand."
    )
    progress.doing("environment", "installing")
    commands, origin = _commands(target), target.scratch / "origin.git"
    python = _environment(request, target, sandbox, commands)
    runtime = environment.runtime_for(target.code, commands)
    clones = Clones(sandbox, python, origin, target.code, target.scratch, runtime)
    clones.prepare()
    progress.doing("environment", None)
    needs = Needs(target.code, target.scratch / "checkout", python, request.allow_index)
    setup = Setup(clones, target.repository, needs if request.setup else None)
    downloads = dict.fromkeys(
        n.what for guard in target.found.guards for n in setup.needs_of(guard)
    )
    if downloads:
        progress.note(
            "Set-up will download these and their packages once, unless you pass --no-setup:"
        )
    for what in downloads:
        progress.note(f"  {what}")
    network = Network(request.allow, request.allow_index)
    return GuardRunner(clones, setup, target.repository, network, request.timeout)


def _commands(target: AuditTarget) -> list[str]:
    """All that the guards run."""
    runs = [
        *(guard.run for guard in target.found.guards),
        *map(target.repository.hook_text, STAGES),
    ]
    return [with_called(run, target.code) for run in runs]


def _environment(
    request: AuditRequest, target: AuditTarget, sandbox: Sandbox, commands: list[str]
) -> environment.ProjectEnvironment:
    if request.env not in (None, NEW_ENVIRONMENT):
        return environment.existing(Path(str(request.env)), target.repository, target.code)
    own = environment.own_environment(target.repository.path)
    # An environment of the host's cannot run in a container.
    if own and request.env is None and sandbox.isolation not in ENGINES:
        return environment.existing(own, target.repository, target.code)
    found, checkout = target.found, target.scratch / "checkout"
    return environment.built(sandbox, target.code, checkout, commands, found.installs, found.python)


def _configure(
    request: AuditRequest,
    target: AuditTarget,
    clones: Clones,
    defects: tuple[DefectDescription, ...],
) -> AuditConfig:
    edition = hashlib.sha256(catalogue.FILE.read_bytes()).hexdigest()[:8]
    return AuditConfig(
        commit=target.repository.commit,
        guards=tuple(target.found.guards),
        defects=defects,
        weights=dict(WEIGHTS),
        seed=request.seed,
        timeout=request.timeout,
        isolation=clones.sandbox.isolation,
        allowed_hosts=request.allow,
        allow_index=request.allow_index,
        python=clones.environment.interpreter.version,
        packages=tuple(clones.environment.packages),
        auditor=f"{AUDITOR_VERSION}+{edition}",
        setup=request.setup,
    )


def _manifest(target: AuditTarget, config: AuditConfig, clones: Clones) -> AuditManifest:
    submodules = ["submodules: they are not cloned"] if ".gitmodules" in target.code.files else []
    return AuditManifest(
        created=datetime.now(UTC),
        repository=target.repository.path.name,
        uncommitted_changes=target.repository.is_dirty,
        environment=clones.description,
        has_ci=target.found.has_ci,
        left_out=(*target.found.left_out, *submodules),
        longwatch=version("longwatch"),
        config=config,
    )
