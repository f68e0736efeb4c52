"""Run a module's own suite with `go test`."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import PurePosixPath

from workspaces.files import files_under
from workspaces.processes import MIB, Outcome
from workspaces.runtimes.go.modules import module_name
from workspaces.runtimes.go.pruning import prune
from workspaces.runtimes.manifests import from_json, read_manifest
from workspaces.runtimes.protocol import Installation, Results, Selection, TestOutcome, last_words

_DECLARED = re.compile(r"(?m)^func ((?:Test|Example|Fuzz)\w*)\(")
_NO_PACKAGE = re.compile(r"(^|/)(testdata|vendor|[._][^/]+)/")
_OUTCOMES: dict[str, TestOutcome] = {"pass": "passed", "fail": "failed", "skip": "skipped"}
_FRAMING = re.compile(r"(?m)^\s*(=== |--- |# |FAIL\b).*\n?")


@dataclass
class _PackageRun:
    """What one `go test` said of one package. Tests have their own names, with subtests after /."""

    started: list[str] = field(default_factory=list)
    ended: dict[str, tuple[TestOutcome, float]] = field(default_factory=dict)
    said: dict[str, str] = field(default_factory=lambda: defaultdict(str))
    has_passed: bool = False

    def note(self, event: dict[str, object]) -> None:
        action, test, took = str(event.get("Action")), str(event.get("Test", "")), 0.0
        if isinstance(elapsed := event.get("Elapsed"), int | float):
            took = elapsed
        self.said[test] += str(event.get("Output", ""))
        if not test:
            self.has_passed |= action in ("pass", "skip")
        elif action in ("run", "cont"):
            self.started.append(test)
        elif action in _OUTCOMES:
            self.ended[test] = _OUTCOMES[action], took


@dataclass
class GoSuite:
    """One run of a suite, in as many processes as it takes."""

    installation: Installation
    selection: Selection
    results: Results = field(default_factory=Results)

    def run(self) -> Results:
        chosen = {str(PurePosixPath(file).parent) for file in self.selection.files}
        folders = [folder for folder in self._tests if not chosen or folder in chosen]
        if not folders:
            return Results(unloaded={"": "there is no _test.go file"})
        runs, complaints = self._go_test(folders)
        for folder in folders:
            # One package that cannot be set up keeps all from starting, so each gets its own try.
            if len(folders) > 1 and not (runs[folder].started or runs[folder].has_passed):
                alone, complaints = self._go_test([folder])
                runs[folder] = alone[folder]
            self._finish(folder, runs[folder], complaints)
        return self.results

    def _finish(self, folder: str, run: _PackageRun, complaints: str) -> None:
        """Go on until each test of a package has a result, or none can have one."""
        tests = self._tests[folder]
        while not run.has_passed:
            if not (self._blame(folder, run) if run.started else self._prune(complaints)):
                why = _FRAMING.sub("", complaints + run.said[""]).strip()
                self.results.unloaded |= dict.fromkeys(tests.values(), why or "it does not build")
                return
            rest = [name for name in tests if self._id(folder, name) not in self.results.tests]
            if not rest or self.selection.seconds_left <= 0:
                return
            runs, complaints = self._go_test([folder], f"-run=^({'|'.join(rest)})$")
            run = runs[folder]

    def _blame(self, folder: str, run: _PackageRun) -> bool:
        """Fail the test that a run ended in, unless others came before it and used up the time."""
        last = run.started[-1].partition("/")[0]
        if not any("/" not in name for name in run.ended):
            is_slow = "test timed out" in "".join(run.said.values())
            outcome: TestOutcome = "timed_out" if is_slow else "failed"
            self.results.add(self._id(folder, last), outcome, "the tests ended during this one")
        return last in self._tests[folder]

    def _prune(self, complaints: str) -> bool:
        removed = prune(self.installation.checkout.project, complaints)
        for test, why in removed.items():
            if _DECLARED.fullmatch(f"func {test.partition('::')[2]}("):
                self.results.add(test, "failed", why)
        return bool(removed)

    def _go_test(self, folders: Sequence[str], *options: str) -> tuple[dict[str, _PackageRun], str]:
        """Each package's run, and what the compiler said."""
        argv = ["go", "test", "-json", "-vet=off", "-count=1", "-gcflags=-e", *options]
        argv += [f"-timeout={self.selection.test_seconds}s", *(f"./{each}" for each in folders)]
        outcome = self.installation.run(
            argv, seconds=self.selection.seconds_left, output_bytes=64 * MIB
        )
        runs: dict[str, _PackageRun] = defaultdict(_PackageRun)
        complaints = last_words(outcome) if outcome.limit else outcome.errors
        module = module_name(self.installation.checkout.project) or ""
        for event in _events(outcome):
            self.results.output += str(event.get("Output", "")).encode(errors="replace")
            if event.get("Action") == "build-output":
                complaints += str(event.get("Output"))
            else:
                runs[str(event.get("Package")).removeprefix(module).lstrip("/") or "."].note(event)
        self.results.output += outcome.stderr
        for folder in folders:
            for name, (result, took) in runs[folder].ended.items():
                said = "" if result == "passed" else _FRAMING.sub("", runs[folder].said[name])
                self.results.add(self._id(folder, name), result, said, took)
        return runs, complaints

    def _id(self, folder: str, name: str) -> str:
        function, slash, case = name.partition("/")
        file = self._tests[folder].get(function, folder)
        return f"{file}::{function}" + (f"[{case}]" if slash else "")

    @cached_property
    def _tests(self) -> dict[str, dict[str, str]]:
        """By a package's folder, the file of each test. Nested modules are other projects."""
        project = self.installation.checkout.project
        paths = [path.relative_to(project).as_posix() for path in files_under(project)]
        nested = tuple(path.removesuffix("go.mod") for path in paths if path.endswith("/go.mod"))
        found: dict[str, dict[str, str]] = defaultdict(dict)
        for path in (each for each in paths if each.endswith("_test.go")):
            if not path.startswith(nested) and not _NO_PACKAGE.search(path):
                names = _DECLARED.findall(read_manifest(project, path))
                found[str(PurePosixPath(path).parent)] |= dict.fromkeys(names, path)
        return dict(found)


def _events(outcome: Outcome) -> Iterator[dict[str, object]]:
    return filter(None, map(from_json, outcome.stdout.decode(errors="replace").split("\n")))
