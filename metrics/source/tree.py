"""A tree of examined files, which a folder or a commit fills and the next commit changes."""

from collections.abc import Collection, Mapping
from dataclasses import asdict

from metrics.source.facts import FileFacts, Reading, Unread
from metrics.source.findings import findings_by_file, in_order
from metrics.source.profiles import ANALYSER_VERSION, Profile
from metrics.source.results import Finding, Measurement, Skipped, Unparsed
from metrics.source.totals import SourceTotals
from workspaces.contents import printable


class Tree:
    """Examined files by path, with their running totals."""

    def __init__(self, profile: Profile) -> None:
        self.totals = SourceTotals()
        self._profile = profile
        self._unread: dict[str, tuple[Unread, bool]] = {}
        self._unparsed: dict[str, Unparsed] = {}
        self._test_lines: dict[str, int] = {}
        self._test_sloc = 0
        self._held: dict[str, tuple[Reading, bool]] = {}
        self._findings: dict[str, list[Finding]] = {}

    def become(self, readings: Mapping[str, Reading], tests: Collection[str]) -> None:
        """Hold these files in place of those that it last became."""
        held = {path: (reading, path in tests) for path, reading in readings.items()}
        for path in self._held.keys() - held.keys():
            self.put(path, None)
        for path, (reading, is_test) in held.items():
            if self._held.get(path) != (reading, is_test):
                self.put(path, reading, is_test=is_test)
        self._held = held

    def put(self, path: str, reading: Reading, *, is_test: bool = False) -> None:
        """Set one file's reading. Anything but facts or a fault takes the file out."""
        facts = reading if isinstance(reading, FileFacts) else None
        apart = is_test and self._profile.sets_tests_apart
        if self._findings:
            # A clone's finding names its twin, so it can change with another file.
            versions = filter(None, (facts, self.totals.files.get(path)))
            for stale in (path, *self.totals.twins_of(versions)):
                self._findings.pop(stale, None)
        self.totals.put(path, None if apart else facts)
        lines = facts.test_sloc + apart * facts.sloc if facts else 0
        self._test_sloc += lines - self._test_lines.get(path, 0)
        self._test_lines[path] = lines
        self._note_what_is_unread(path, reading, is_test)

    def _note_what_is_unread(self, path: str, reading: Reading, is_test: bool) -> None:
        self._unread.pop(path, None)
        self._unparsed.pop(path, None)
        if isinstance(reading, Unread):
            self._unread[path] = reading, is_test
        elif isinstance(reading, FileFacts) and (lines := reading.unparsed) and not is_test:
            self._unparsed[path] = Unparsed(printable(path), lines[0], len(lines), reading.lost)

    @property
    def unparsed(self) -> tuple[Unparsed, ...]:
        return tuple(file for _, file in sorted(self._unparsed.items()))

    @property
    def test_sloc(self) -> int | None:
        return self._test_sloc if self._profile.sets_tests_apart else None

    def skipped(self, sloc: int) -> tuple[Skipped, ...]:
        pools = {False: sloc, True: self._test_sloc}
        apart = self._profile.sets_tests_apart
        for unread, is_test in self._unread.values():
            pools[is_test and apart] += unread.lines or 0
        return tuple(
            Skipped(
                path=printable(path),
                reason=unread.reason,
                lines=unread.lines,
                is_test=is_test,
                line=unread.line,
                share=unread.lines and unread.lines / pools[is_test and apart],
            )
            for path, (unread, is_test) in sorted(self._unread.items())
        )

    def measurement(self) -> Measurement:
        figures = self.totals.figures()
        return Measurement(
            **asdict(figures),
            profile=self._profile.name,
            analyser=ANALYSER_VERSION,
            test_sloc=self.test_sloc,
            skipped=self.skipped(figures.sloc),
            unparsed=self.unparsed,
            findings=self._all_findings(),
            languages=self.totals.by_language(),
        )

    def _all_findings(self) -> tuple[Finding, ...]:
        self._findings |= findings_by_file(self.totals, self.totals.files.keys() - self._findings)
        return tuple(in_order(self._findings))
