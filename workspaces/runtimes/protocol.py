"""What every runtime offers, and what it is given."""

import time
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Literal, NamedTuple, Protocol

from workspaces.errors import WorkspaceError
from workspaces.interpreters import Interpreter
from workspaces.processes import Limits, Outcome
from workspaces.relay.jobs import open_relay
from workspaces.relay.packages import PackageRoute
from workspaces.runtimes.cache import INSTALL_LIMITS, CachedFolder
from workspaces.sandboxes import WORKSPACE, Job, Mount, Sandbox

TestOutcome = Literal["passed", "failed", "skipped", "timed_out"]
MESSAGE_LENGTH = 400

_IN_FOLDER = ("sh", "-c", 'cd "$1" && shift && exec "$@"', "sh")


class MissingToolchain(WorkspaceError):
    """A runtime's own program is not installed. The message has the fix."""


class NoTestRunner(Exception):
    """The project's tests use a runner that the runtime cannot drive."""


@dataclass(frozen=True)
class Host:
    """Where a project's jobs run. The index refuses the project's `own_names`."""

    sandbox: Sandbox
    python: Interpreter
    own_names: tuple[str, ...] = ()

    def run_with_index(self, job: Job) -> Outcome:
        """Run a job that may fetch packages. Raises WorkspaceError if it fails with the index."""
        with (
            PackageRoute(self.own_names) as index,
            open_relay(self.sandbox, self.python, [index]) as relay,
        ):
            outcome = relay.run(job)
        if outcome.exit_code != 0 and index.fault:
            raise WorkspaceError(index.fault)
        return outcome


@dataclass(frozen=True)
class Tools:
    """What a job needs to find some programs, and their `versions` where those are known."""

    mounts: tuple[Mount, ...] = ()
    path: tuple[str, ...] = ()
    env: Mapping[str, str] = field(default_factory=dict)
    versions: tuple[str, ...] = ()

    def __add__(self, other: "Tools") -> "Tools":
        mounts, path = (*self.mounts, *other.mounts), (*self.path, *other.path)
        return Tools(mounts, path, {**self.env, **other.env}, (*self.versions, *other.versions))

    def added_to(self, job: Job) -> Job:
        mounts, env = list(dict.fromkeys([*self.mounts, *job.mounts])), {**self.env, **job.env}
        return replace(job, mounts=mounts, path=[*job.path, *self.path], env=env)


@dataclass(frozen=True)
class Checkout:
    """A disposable copy of a workspace, with the project in its `folder`.

    Its jobs share the folder `scratch`, and with it their HOME.
    """

    host: Host
    root: Path
    folder: str
    scratch: Path
    limits: Limits

    @property
    def project(self) -> Path:
        return self.root / self.folder

    @property
    def inside(self) -> Path:
        """The project's folder as a job sees it."""
        return Path(self.host.sandbox.locate(Mount(self.root, WORKSPACE)), self.folder)

    @property
    def shared(self) -> Mount:
        """A folder that jobs can write, and the host read."""
        (self.scratch / "shared").mkdir(exist_ok=True)
        return Mount(self.scratch / "shared", "/opt/shared", writable=True)

    @property
    def shared_inside(self) -> str:
        return self.host.sandbox.locate(self.shared)


@dataclass(frozen=True)
class Wanted:
    """Which dependencies to install, beyond what the checkout's own manifests say.

    `pins` stand in for those. Without `is_locked`, old versions give way to ones that work today.
    Whatever else the manifests in `solution` need to run is added. Linters and builders, which no
    test needs, come only `with_tools`.
    """

    pins: tuple[str, ...] = ()
    is_locked: bool = True
    solution: Path | None = None
    with_tools: bool = False


@dataclass(frozen=True)
class Installation:
    """A checkout with its dependencies.

    `packages` names them for the record. `pins` installs the same again, where no lock file does.
    """

    checkout: Checkout
    tools: Tools
    environment: CachedFolder | None = None
    packages: tuple[str, ...] = ()
    pins: tuple[str, ...] = ()

    def job(self, argv: Sequence[str], **limits: Any) -> Job:
        checkout = self.checkout
        job = Job(
            [*_IN_FOLDER, str(checkout.inside), *argv],
            checkout.root,
            mounts=[checkout.shared],
            private=checkout.scratch,
            limits=replace(checkout.limits, **limits),
        )
        return self.tools.added_to(job)

    def run(self, argv: Sequence[str], **limits: Any) -> Outcome:
        return self.checkout.host.sandbox.run(self.job(argv, **limits))

    def set_up(self, command: str) -> Outcome:
        """Run a shell line that prepares the tests. It can reach the package index."""
        job = self.job(["sh", "-c", f"exec >&2\n{command}"], seconds=INSTALL_LIMITS.seconds)
        return self.checkout.host.run_with_index(job)


@dataclass(frozen=True)
class Selection:
    """The tests or files whose results are wanted, or none for all, and the seconds for them.

    A runtime may run more than these. If it `is_terse`, a failure needs no explanation.
    """

    tests: Collection[str]
    test_seconds: float
    total_seconds: float
    is_terse: bool = False
    began: float = field(default_factory=time.monotonic)

    @property
    def files(self) -> list[str]:
        return sorted(set(map(file_of, self.tests)))

    @property
    def seconds_left(self) -> float:
        return self.total_seconds - (time.monotonic() - self.began)


class TestResult(NamedTuple):
    outcome: TestOutcome
    message: str = ""
    seconds: float = 0


@dataclass
class Results:
    """What a suite's run showed.

    A test's id is `FILE::NAME`, with `[PARAMETERS]` after it for one of a function's cases.
    `unloaded` says why a file's tests are missing, or under "" why all are.
    """

    tests: dict[str, TestResult] = field(default_factory=dict)
    unloaded: dict[str, str] = field(default_factory=dict)
    output: bytes = b""

    def add(self, test: str, outcome: TestOutcome, message: str = "", seconds: float = 0) -> None:
        self.tests[valid_text(test)] = TestResult(
            outcome, valid_text(message.strip()[:MESSAGE_LENGTH]), round(seconds, 3)
        )

    @property
    def passed(self) -> set[str]:
        return {test for test, result in self.tests.items() if result.outcome == "passed"}

    @property
    def failures(self) -> dict[str, str]:
        """The message of each test that failed, and of each file that did not load."""
        bad = ("failed", "timed_out")
        return self.unloaded | {t: r.message for t, r in self.tests.items() if r.outcome in bad}

    @property
    def passing_share(self) -> float:
        return len(self.passed) / max(1, len(self.passed) + len(self.failures))

    @property
    def complaint(self) -> str:
        """The first thing that went wrong, on one line."""
        name, why = next(iter(self.failures.items()), ("", "no test was found, or none ran"))
        return " ".join(f"{name}: {why}".removeprefix(": ").split())[:300]

    def of(self, test: str) -> TestResult:
        """A test's result. One that did not run has failed."""
        why = self.unloaded.get(file_of(test)) or self.unloaded.get("") or "this test did not run"
        return self.tests.get(test) or TestResult("failed", valid_text(why[:MESSAGE_LENGTH]))


def valid_text(text: str) -> str:
    return text.encode(errors="backslashreplace").decode()


def file_of(test: str) -> str:
    return test.partition("::")[0]


def function_of(test: str) -> str:
    """A test's id without its parameters."""
    file, mark, name = test.partition("::")
    return file + mark + name.partition("[")[0] if name.endswith("]") else test


def last_words(outcome: Outcome) -> str:
    """Why a test runner ended, from what it printed."""
    if outcome.limit:
        return f"the tests met the {outcome.limit} limit"
    lines = outcome.errors.splitlines()
    complaints = [
        line
        for line in lines
        if line.startswith(("E ", "ERROR")) or "error:" in line or "Error:" in line
    ]
    last = (complaints or lines or [f"exit code {outcome.exit_code}"])[-1]
    return " ".join(last.removeprefix("E ").split())[:300]


class Runtime(Protocol):
    """One language's way to install a project and run its tests.

    `manifests` are the files that mark such a project. `test_files` matches its tests and all that
    configures them, as a .gitignore would. `built` has the folders that its builds fill. `advice`
    tells an agent where dependencies go.
    """

    name: str
    manifests: tuple[str, ...] = ()
    test_files: tuple[str, ...]
    built: tuple[str, ...] = ()
    advice: str = ""

    def toolchain(self, sandbox: Sandbox) -> Tools:
        """The language's own programs. Raises MissingToolchain."""
        return Tools()

    def published_names(self, project: Path) -> Collection[str]:
        """The names under which an index could serve this project."""
        return ()

    def default_setup(self, project: Path) -> str | None:
        """The shell line that this project needs before its tests, if any."""
        return None

    def program(self, entry_file: str) -> tuple[str | None, str]:
        """The shell lines that build a program, if it needs that, and that start it."""
        return None, f"./{entry_file}"

    def install(self, checkout: Checkout, wanted: Wanted) -> Installation:
        """Raises InstallFailed for bad dependencies, and WorkspaceError for any other fault."""
        return self.install_nothing(checkout)

    def install_nothing(self, checkout: Checkout) -> Installation:
        """Only the language's own programs, for a set-up command that does the installing."""
        return Installation(checkout, self.toolchain(checkout.host.sandbox))

    def run_tests(self, installation: Installation, selection: Selection) -> Results:
        """Run tests, so that one which crashes, hangs or lacks a name takes no other file's."""
        raise NoTestRunner(f"the runtime '{self.name}' has no test runner of its own")
