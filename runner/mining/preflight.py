"""What keeps a repository from being mined, found before the long work, each with its fix."""

import re
from collections.abc import Iterator, Sequence

from runner.errors import RunError
from runner.mining.commits import Commit, tested_lines
from runner.mining.project import Project
from runner.mining.suite_runs import HEALTHY
from workspaces.runtimes.protocol import Results

_OWN_COMMANDS = "name your own commands with --setup and --test, which must write JUnit XML"
_NO_SERVICE = re.compile(
    r"(?i)connection ?refused|\bE(CONNREFUSED|NOTFOUND|AI_AGAIN)|name resolution|could not connect"
    r"|network is unreachable|name or service not known|no such host|can.?t connect"
)
_SERVICE_FIX = (
    "They seem to need a service, and tests have no network but their own loopback. To keep them, "
    "start it in a --test command, which must write JUnit XML."
)


def require_tested_changes(project: Project, commits: Sequence[Commit]) -> None:
    where = project.trees.repository.top / project.path
    if project.runtime_name == "other" and not project.suite.test:
        raise RunError(
            f"{where}: there is no Python, Node or Go project here. Name its folder with --path, "
            f"or {_OWN_COMMANDS}."
        )
    if not any(map(project.is_test, project.trees.files(project.tip))):
        patterns = ", ".join(project.suite.files[:6])
        raise RunError(
            f"{where}: the tip has no tests, such as {patterns}. Mining needs a suite. To write "
            "tests of your own for it, use `longwatch new --from`."
        )
    if not any(tested_lines(commits)):
        raise RunError(
            f"{where}: none of these {max(0, len(commits) - 1)} commits changes both source and "
            "tests, so there are no usable tests to mine. Widen --range, or write amendments of "
            "your own with `longwatch new --from`."
        )


def require_passing_suite(project: Project, results: Results) -> None:
    if results.passing_share >= HEALTHY:
        return
    counts = f"{len(results.passed)} tests pass, and {len(results.failures)} tests or files fail"
    general = f"Mine an older commit with --range, or {_OWN_COMMANDS}."
    fixes = [*_service(results), *submodule_warnings(project)] or [general]
    raise RunError(
        f"The suite does not pass at the tip, {project.tip[:8]}: {counts} ({results.complaint}). "
        + " ".join(fixes)
    )


def tip_warnings(results: Results) -> Iterator[str]:
    if count := len(results.failures):
        said = f"What fails at the tip will count nowhere: {count} of its tests and test files"
        yield " ".join([f"{said} ({results.complaint}).", *_service(results)])


def submodule_warnings(project: Project) -> Iterator[str]:
    for path in project.trees.missing_submodules(project.tip):
        yield (
            f"{path} is a submodule that is not checked out, so the tests that need it are left "
            "out. To keep them, run `git submodule update --init` in the repository."
        )


def _service(results: Results) -> list[str]:
    return [_SERVICE_FIX] if any(map(_NO_SERVICE.search, results.failures.values())) else []
