"""A tree of examined files, which a folder or a commit fills and the next commit changes."""

from dataclasses import asdict

from metrics.source.facts import FileFacts, Reading, Unread
from metrics.source.findings import findings_of
from metrics.source.profiles import ANALYSER_VERSION, Profile
from metrics.source.results import Measurement, Skipped
from metrics.source.totals import SourceTotals
from workspaces.contents import printable


class Tree:
    """Examined files by path, with their running totals."""

    def __init__(self, profile: Profile) -> None:
        self.totals = SourceTotals()
        self._profile = profile
        self._unread: dict[str, tuple[Unread, bool]] = {}
        self._test_lines: dict[str, int] = {}
        self._test_sloc = 0

    def put(self, path: str, reading: Reading, *, is_test: bool = False) -> None:
        """Set one file's reading. Anything but facts or a fault takes the file out."""
        facts = reading if isinstance(reading, FileFacts) else None
        apart = is_test and self._profile.sets_tests_apart
        self.totals.put(path, None if apart else facts)
        lines = facts.test_sloc + apart * facts.sloc if facts else 0
        self._test_sloc += lines - self._test_lines.get(path, 0)
        self._test_lines[path] = lines
        self._unread.pop(path, None)
        if isinstance(reading, Unread):
            self._unread[path] = reading, is_test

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
            findings=tuple(findings_of(self.totals, self.totals.files)),
            languages=self.totals.by_language(),
        )
