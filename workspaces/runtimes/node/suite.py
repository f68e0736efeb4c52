"""Run a project's own suite with vitest, jest or Node's own runner."""

import os
import re
import shlex
import shutil
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from workspaces.files import files_under, remove
from workspaces.runtimes.manifests import from_json, listed, read_manifest, table
from workspaces.runtimes.node.installing import package_of
from workspaces.runtimes.protocol import (
    Installation,
    NoTestRunner,
    Results,
    Selection,
    TestOutcome,
    last_words,
)

_REPORTER = Path(__file__).with_name("reporter.mjs")
_REPORT = "report.json"
_TEST_FILE = re.compile(r".*([./](test|spec)|/__tests__/.*)\.[cm]?[jt]sx?")
_OUTCOMES: dict[str, TestOutcome] = {"passed": "passed", "failed": "failed"}
_RUNNERS = {"vitest": "run --reporter=json", "jest": "--ci --json --forceExit"}
_COLOUR = re.compile(r"\x1b\[[\d;]*m")


def _without_coverage(runner: str) -> str:
    return "--coverage=0" if runner == "jest" else ""


@dataclass
class NodeSuite:
    """One run of a suite, in as many processes as it takes.

    `coverage` gives each process its options for that, by the name of its runner.
    """

    installation: Installation
    selection: Selection
    results: Results = field(default_factory=Results)
    coverage: Callable[[str], str] = _without_coverage

    def run(self) -> Results:
        """jest and vitest cannot end a loop that hangs, so after one each file runs alone."""
        selection = self.selection
        if problem := self._attempt(selection.files, selection.seconds_left / 2):
            self.results.unloaded[""] = problem
            files = selection.files or self._test_files()
            for done, file in enumerate(files if len(files) > 1 else ()):
                seconds = max(selection.seconds_left / (len(files) - done), selection.test_seconds)
                if selection.seconds_left > 0 and (problem := self._attempt([file], seconds)):
                    self.results.unloaded[file] = problem
            if self.results.tests:
                del self.results.unloaded[""]
        return self.results

    def _attempt(self, files: Sequence[str], seconds: float) -> str | None:
        """Run some files, and note their results. Returns why there are none, if so."""
        shared = self.installation.checkout.shared.source
        for name in (_REPORT, _REPORTER.name):
            remove(shared / name)
        shutil.copy(_REPORTER, shared)
        command = f"exec >&2\n{self._command(files)}"
        outcome = self.installation.run(["sh", "-c", command], seconds=seconds)
        self.results.output += outcome.stderr
        reported = listed(from_json(read_manifest(shared, _REPORT)).get("testResults"))
        for file in reported:
            self._note(table(file))
        return None if reported else _COLOUR.sub("", last_words(outcome))

    def _note(self, file: dict[str, Any]) -> None:
        path = os.path.relpath(str(file.get("name")), self.installation.checkout.inside)
        if message := file.get("message"):
            self.results.unloaded[path] = " ".join(_COLOUR.sub("", str(message)).split())
        seen: Counter[str] = Counter()
        for test in map(table, listed(file.get("assertionResults"))):
            titles = filter(None, [*listed(test.get("ancestorTitles")), test.get("title")])
            seen[name := " > ".join(map(str, titles))] += 1
            self.results.add(
                f"{path}::{name}" + (f"[{seen[name]}]" if seen[name] > 1 else ""),
                _OUTCOMES.get(str(test.get("status")), "skipped"),
                _COLOUR.sub("", "\n".join(map(str, listed(test.get("failureMessages"))))),
                took / 1000 if isinstance(took := test.get("duration"), int | float) else 0,
            )

    def _command(self, files: Sequence[str]) -> str:
        checkout = self.installation.checkout
        package, shared = package_of(checkout.project), checkout.shared_inside
        scripts = table(package, "scripts")
        lines = [str(line) for name, line in scripts.items() if name.startswith("test")]
        steps = re.split(r"&&|;", ";".join(lines))
        report = shlex.quote(f"{shared}/{_REPORT}")
        listed_packages = table(package, "devDependencies") | table(package, "dependencies")
        for runner in filter(listed_packages.__contains__, _RUNNERS):
            call = f"{_call(runner, steps)} {self.coverage(runner)}"
            return f"{call} --outputFile={report} {shlex.join(files)}"
        own = next((each for each in steps if re.search(r"\s--test(\s|$)", each)), None)
        if own is None and "test" in scripts:
            raise NoTestRunner(f"its tests run with `{scripts['test']}`")
        reporter = shlex.quote(f"{shared}/{_REPORTER.name}")
        options = (
            f" --test --test-reporter={reporter} --test-reporter-destination={report}"
            f" --test-timeout={self.selection.total_seconds * 250:.0f} {self.coverage('node')} "
        )
        own = re.sub(r"\s--test-reporter\S*?[= ]\S+", "", own or "node --test")
        return re.sub(r"\s--test(\s|$)", lambda _: options, own, count=1)

    def _test_files(self) -> list[str]:
        project = self.installation.checkout.project
        paths = [path.relative_to(project).as_posix() for path in files_under(project)]
        return [path for path in paths if _TEST_FILE.fullmatch(f"/{path}")]


def _call(runner: str, steps: Sequence[str]) -> str:
    """A runner's command, with the variables and the configuration that the project gives it."""
    step = next((each for each in steps if runner in each), "")
    variables = re.findall(r"""\b[A-Z_]+=(?:"[^"]*"|'[^']*'|\S+)""", step)
    config = re.findall(r"(?:--config|-c)[= ]\S+", step)
    return " ".join([*variables, runner, _RUNNERS[runner], *config])
