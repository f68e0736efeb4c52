"""Turn a request into an audit, new or resumed."""

import hashlib
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path

from runner import defaults
from runner.audits.auditing import Audit
from runner.audits.records import AuditConfig, AuditManifest, Wanted
from runner.audits.store import AuditFolder
from runner.errors import RunError
from runner.isolation import ENGINES, choose_sandbox
from runner.pool import Pool, cores_each
from runner.progress import Progress
from sabotage.audit import catalogue, environment
from sabotage.audit.clones import Clones, Network, check_out
from sabotage.audit.discovery import Discovery, discover
from sabotage.audit.guards import STAGES, load_guards
from sabotage.audit.repository import AuditedRepository, open_repository
from sabotage.audit.results import AUDITOR_VERSION
from sabotage.audit.stages import GuardRunner
from sabotage.changes import Codebase
from sabotage.judging.verdicts import WEIGHTS
from trajectories.reading import suggest
from workspaces.files import cache_root, scratch_folder
from workspaces.sandboxes import Sandbox

NEW_ENVIRONMENT = "new"


@dataclass(frozen=True)
class AuditRequest:
    """`env` is a virtual environment's folder, or "new". Without `defects`, all are planted."""

    repository: Path
    out: Path
    guards: Path | None = None
    defects: Sequence[str] = ()
    env: str | None = None
    seed: int = 0
    jobs: int | None = None
    timeout: float = defaults.GUARD_TIMEOUT
    allowed_hosts: Sequence[str] = ()
    allow_index: bool = False
    sandbox: str = "auto"
    image: str | None = None
    tools: Sequence[Path] = ()
    cancel: threading.Event = field(default_factory=threading.Event)


@dataclass(frozen=True)
class Subject:
    """The audited commit: its bare copy and its checkout, both in `scratch`, and its guards."""

    repository: AuditedRepository
    scratch: Path
    code: Codebase
    found: Discovery


@contextmanager
def subject_of(path: Path, guards: Path | None, out: Path | None) -> Iterator[Subject]:
    repository = open_repository(path, out and out.resolve())
    listed = Discovery(load_guards(guards)) if guards else None
    with scratch_folder() as scratch:
        repository.copy_to(scratch / "origin.git")
        check_out(scratch / "origin.git", scratch / "checkout")
        code = Codebase.of(scratch / "checkout")
        found = listed or discover(repository, code)
        found.guards.sort(key=lambda guard: STAGES.index(guard.stage))
        yield Subject(repository, scratch, code, found)


def start_audit(request: AuditRequest, subject: Subject, progress: Progress) -> None:
    """Do all that `request.out` does not hold yet. Bad input is refused before any write."""
    if not subject.found.guards:
        raise RunError(
            f"{subject.repository.path}: no guard was found here. List yours in a file, and name "
            "it with --guards."
        )
    defects, folder = _wanted(request.defects), AuditFolder(request.out)
    sandbox = choose_sandbox(
        request.sandbox,
        image=request.image,
        only_own_code=False,
        tools=request.tools,
        secrets=[folder.path, cache_root()],
        cancel=request.cancel,
        warn=progress.warn,
    )
    progress.doing("environment", "installing")
    python = _environment(request, subject, sandbox)
    progress.doing("environment", None)
    clones = Clones(sandbox, python, subject.scratch / "origin.git", subject.code, subject.scratch)
    network = Network(tuple(request.allowed_hosts), request.allow_index)
    stages = GuardRunner(clones, subject.repository, network, request.timeout)
    config = _configure(request, subject, clones, defects)
    folder.holds(config)
    with folder.writing():
        if not folder.holds(config):
            folder.create(_manifest(subject, config, python.description))
        clones.prepare()
        stages.prepare()
        executor = Pool(request.jobs or cores_each(1), request.cancel)
        Audit(config, stages, folder.ledger(), progress).run(executor)


def _wanted(names: Sequence[str]) -> tuple[Wanted, ...]:
    known = catalogue.audit_defects()
    for name in set(names) - known.keys():
        raise RunError(f"--defect {name}: there is no such defect. {suggest(name, known)}")
    chosen = [defect for defect in known.values() if defect.id in names or not names]
    return tuple(Wanted(**defect.model_dump(include=set(Wanted.model_fields))) for defect in chosen)


def _environment(
    request: AuditRequest, subject: Subject, sandbox: Sandbox
) -> environment.ProjectEnvironment:
    if request.env not in (None, NEW_ENVIRONMENT):
        return environment.existing(Path(str(request.env)), subject.repository, subject.code)
    own = environment.own_environment(subject.repository.path)
    # An environment of the host's cannot run in a container.
    if own and request.env is None and sandbox.isolation not in ENGINES:
        return environment.existing(own, subject.repository, subject.code)
    commands = [*(guard.run for guard in subject.found.guards), *subject.repository.hook_texts()]
    return environment.built(sandbox, subject.code, subject.scratch / "checkout", commands)


def _configure(
    request: AuditRequest, subject: Subject, clones: Clones, defects: tuple[Wanted, ...]
) -> AuditConfig:
    edition = hashlib.sha256(catalogue.FILE.read_bytes()).hexdigest()[:8]
    return AuditConfig(
        commit=subject.repository.commit,
        guards=tuple(subject.found.guards),
        defects=defects,
        weights=dict(WEIGHTS),
        seed=request.seed,
        timeout=request.timeout,
        isolation=clones.sandbox.isolation,
        allowed_hosts=tuple(request.allowed_hosts),
        allow_index=request.allow_index,
        python=clones.environment.interpreter.version,
        packages=tuple(clones.environment.packages),
        auditor=f"{AUDITOR_VERSION}+{edition}",
    )


def _manifest(subject: Subject, config: AuditConfig, python: str) -> AuditManifest:
    submodules = ["submodules: they are not cloned"] if ".gitmodules" in subject.code.files else []
    return AuditManifest(
        created=datetime.now(UTC),
        repository=subject.repository.path.name,
        uncommitted_changes=subject.repository.is_dirty,
        environment=python,
        left_out=(*subject.found.left_out, *submodules),
        longwatch=version("longwatch"),
        config=config,
    )
