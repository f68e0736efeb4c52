"""Run a project's own suite with pytest, which runs unittest's tests too."""

import shutil
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from workspaces.processes import MIB
from workspaces.runtimes.manifests import read_manifest
from workspaces.runtimes.protocol import Installation, Results, Selection, file_of, last_words
from workspaces.runtimes.python.loosening import loosen
from workspaces.runtimes.python.recording import RECORDER, Session, record

SETTINGS_FILES = (
    *("pytest.ini", ".pytest.ini", "pytest.toml", ".pytest.toml"),
    *("pyproject.toml", "setup.cfg", "tox.ini"),
)

# Outcomes must not hang on chance, on other processes, or on how much the tests cover.
_FOR_PLUGINS = {"pytest_xdist": "-n0", "pytest_cov": "--no-cov", "pytest_randomly": "-pno:randomly"}
_GRACE_SECONDS = 30


@dataclass
class PytestSuite:
    """One run of a suite, in as many processes as it takes."""

    installation: Installation
    selection: Selection
    results: Results = field(default_factory=Results)

    def run(self) -> Results:
        self._run_to_end(self.selection.files)
        if self.results.unloaded:
            self._run_loosened()
        if self.selection.seconds_left <= 0:
            self.results.unloaded[""] = "the tests met the time limit"
        return self.results

    def _run_loosened(self) -> None:
        """Try the files that did not load again, without the statements that fail."""
        project, unloaded = self.installation.checkout.project, list(self.results.unloaded)
        files = [name for name in unloaded if (project / name).is_file()]
        for path in {*map(project.joinpath, files), *project.rglob("conftest.py")}:
            if path.resolve().is_relative_to(project.resolve()):
                loosen(path)
        # A conftest.py that does not load takes a whole folder with it.
        self._run_to_end(files if files == unloaded else self.selection.files)
        for name in unloaded:
            self._note_loaded(name)

    def _note_loaded(self, file: str) -> None:
        """Move a load's error to the tests that failed after it, which only lack a name."""
        tests = self.results.tests
        if own := [test for test in tests if file in ("", file_of(test))]:
            why = self.results.unloaded.pop(file)
            for test in (each for each in own if tests[each].message.startswith("NameError")):
                self.results.add(test, "failed", f"{tests[test].message} ({why})")

    def _run_to_end(self, files: Sequence[str]) -> None:
        """A test that brings pytest down fails, and the others go on in a new process."""
        while self.selection.seconds_left > 0:
            session = self._session(files)
            self._note(session)
            if not session.started or session.inventory.keys() <= self.results.tests.keys():
                return

    def _note(self, session: Session) -> None:
        results, outcome = self.results, session.outcome
        results.output += outcome.stderr
        for test, message in session.uncollectable.items():
            results.unloaded.setdefault(file_of(test), message.removeprefix("E").strip())
        if not (session.collected or session.uncollectable or results.tests):
            results.unloaded.setdefault("", last_words(outcome))
        for test in session.started:
            if ended := session.ended.get(test):
                results.add(test, ended["outcome"], ended["message"], ended["seconds"])
            elif outcome.limit in ("silence", "time"):
                results.add(test, "timed_out", "pytest was ended during this test")
            else:
                results.add(test, "failed", "pytest ended during this test")

    def _session(self, files: Sequence[str]) -> Session:
        checkout, seconds = self.installation.checkout, self.selection.test_seconds
        recorder = Path(checkout.shared_inside, RECORDER.name)
        (checkout.shared.source / recorder.name).unlink(missing_ok=True)
        shutil.copy(RECORDER, checkout.shared.source)
        job = self.installation.job(
            ["python", str(recorder)],
            seconds=self.selection.seconds_left,
            silent_seconds=2 * seconds + _GRACE_SECONDS,
            output_bytes=64 * MIB,
        )
        arguments = [
            *("-q", "--tb=native", "--rootdir=.", "--maxfail=0"),
            *("--continue-on-collection-errors", *self._options(), *files),
        ]
        only = list(self.selection.tests) or None
        order = {"arguments": arguments, "settled": list(self.results.tests), "only": only}
        return record(checkout.host.sandbox, job, order)

    def _options(self) -> Iterator[str]:
        # These fail whichever test is running when another's garbage is collected.
        yield from ("-pno:unraisableexception", "-pno:threadexception")
        installed = {package.partition("==")[0] for package in self.installation.packages}
        yield from (option for plugin, option in _FOR_PLUGINS.items() if plugin in installed)
        if "pytest_timeout" in installed:
            yield f"--timeout={self.selection.test_seconds}"
        if self.selection.is_terse:
            # Rewriting the assertions often takes longer than the tests do.
            yield "--assert=plain"
        project = self.installation.checkout.project
        # unittest finds more files than pytest does by default.
        if not any("python_files" in read_manifest(project, name) for name in SETTINGS_FILES):
            yield "--override-ini=python_files=test*.py *_test.py"
