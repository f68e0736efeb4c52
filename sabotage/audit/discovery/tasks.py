"""The checks among a project's tasks: make targets, tox, nox and package.json scripts."""

import re
import shlex
from collections.abc import Iterable, Iterator

from sabotage.audit.calls import (
    make_targets,
    nox_sessions,
    package_scripts,
    tox_commands,
    with_called,
)
from sabotage.audit.discovery.commands import why_unsafe
from sabotage.audit.discovery.found import Discovery
from sabotage.audit.discovery.task_runners import tox_defaults
from sabotage.changes import Codebase
from sabotage.probing.own_tests import own_test_files

_A_CHECK = re.compile(
    r"(tests?|lint\w*|check\w*|typ(es|ing)|type-?check|mypy|ruff|flake8|vet|verify|py\d*)([:_-].*)?"
)
_NO_VERDICT = re.compile(r"fix|watch|update|\bui\b|debug")
_RUNS_TESTS = re.compile(r"\b(pytest|unittest|tox|nox|go test)\b")


def project_tasks(code: Codebase, found: Discovery) -> None:
    """Without CI, the tasks stand in for it. With CI, only what it runs can earn anything."""
    run = with_called("\n".join(guard.run for guard in found.guards if guard.installed), code)
    for program, name, command in _tasks(code, found.python):
        # CI often picks tox's environments by a factor, such as `-f py312`.
        named = (
            "" if program == "tox" and name.startswith("py") else rf".* {re.escape(name)}(?![\w:-])"
        )
        if re.search(rf"\b({program})\b{named}", run):
            continue
        if found.has_ci:
            found.leave_out(command, "no step of CI and no hook that was found runs it")
        elif why := why_unsafe(command, code):
            found.leave_out(command, why)
        else:
            found.add(command, "ci", command)
    if not found.has_ci:
        _usual_tests(code, found)


def _tasks(code: Codebase, python: str | None) -> Iterator[tuple[str, str, str]]:
    """Each check's program as a pattern, its name, and its command."""
    manager = "pnpm" if "pnpm-lock.yaml" in code.files else "npm"
    tasks: dict[tuple[str, str], Iterable[str]] = {
        ("make", "make"): make_targets(code),
        ("tox", "tox -e"): dict.fromkeys([*tox_defaults(code, python), *tox_commands(code)]),
        ("nox", "nox -s"): nox_sessions(code),
        ("p?npm|yarn", f"{manager} run"): package_scripts(code),
    }
    for (program, start), names in tasks.items():
        for name in names:
            if _A_CHECK.fullmatch(name) and not _NO_VERDICT.search(name):
                yield program, name, f"{start} {shlex.quote(name)}"


def _usual_tests(code: Codebase, found: Discovery) -> None:
    counted = "\n".join(guard.run for guard in found.guards if guard.installed)
    if _RUNS_TESTS.search(with_called(counted, code)):
        return
    if own_test_files(code):
        found.add("tests", "ci", "python -m pytest -q")
    elif any(path.endswith("_test.go") for path in code.files):
        found.add("tests", "ci", "go test ./...")
