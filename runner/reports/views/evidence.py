"""What stands behind one checkpoint's figures."""

import json
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, repeat
from pathlib import Path

from metrics.source.results import Finding
from runner.reports.document import (
    Block,
    Listing,
    Section,
    Text,
)
from runner.reports.sharing import LEFT_OUT
from runner.reports.views.run import figures_table, note_of
from runner.reports.views.snapshot_texts import SnapshotTexts
from runner.scoring.run_results import CheckpointRow, RunReport
from runner.scoring.stored_run import StoredRun
from runner.scoring.stored_trial import StoredTrial
from runner.store.folders import TRANSCRIPT, TrialFolder
from trajectories.transcript import read_atif

# For all the checkpoints of a page, and for one.
_TOTAL_BYTES, _MOST_BYTES = 17_000_000, 400_000
_SHOWN_FINDINGS, _SHOWN_LINES = 40, 6
_FEW_TRIALS, _READERS = 12, 2


def allowance(runs: Sequence[StoredRun]) -> int:
    return min(_MOST_BYTES, _TOTAL_BYTES // sum(len(run.rows) for run in runs))


@dataclass(frozen=True)
class EvidenceLinks:
    """The ids of a page's sections of evidence.

    Ids are made of numbers, so no name that someone chose reaches a link.
    """

    run: StoredRun
    prefix: str = "c"

    def of(self, trajectory: str, trial: int, checkpoint: int) -> str:
        return f"{self.prefix}-{self.run.names.index(trajectory) + 1}-{trial}-{checkpoint}"

    def of_row(self, row: CheckpointRow) -> str:
        return self.of(row.trajectory, row.trial, row.checkpoint)


def checkpoint_sections(
    links: EvidenceLinks, report: RunReport, most_bytes: int | None, arm: str = ""
) -> Iterator[Section]:
    """The evidence for each checkpoint.

    Without `most_bytes`, the page is for sharing, and has only the figures. A large run's are read
    by other processes from now on, so ask for them before you draw.
    """

    def section(row: CheckpointRow, behind: Sequence[Block]) -> Section:
        note = [Text(note_of(row), "warning")] if note_of(row) else []
        title = f"{arm}{row.trajectory}, trial {row.trial}, checkpoint {row.checkpoint}"
        return Section(title, [figures_table([row]), *note, *behind], links.of_row(row))

    if not most_bytes:
        return map(section, report.checkpoints, repeat([_SHARED]))
    folders, rows = zip(*((each.folder, each.rows) for each in links.run.trials), strict=True)
    pool = ProcessPoolExecutor(_READERS) if len(rows) > _FEW_TRIALS else ThreadPoolExecutor(1)
    listings = pool.map(_listings, folders, rows, repeat(most_bytes))
    pool.shutdown(wait=False)
    return map(section, report.checkpoints, chain.from_iterable(listings))


def _listings(
    folder: TrialFolder, rows: list[CheckpointRow], most_bytes: int
) -> list[list[Listing]]:
    trial = StoredTrial(rows[0].trajectory, rows[0].trial, folder, folder.ledger(), rows)
    texts = SnapshotTexts(trial, most_bytes, _SHOWN_FINDINGS)
    return [list(_Checkpoint(trial, row, texts).listings()) for row in rows]


_SHARED = Text(f"The prompt, the code, the tests and the transcript are {LEFT_OUT}.", "muted")


@dataclass(frozen=True)
class _Checkpoint:
    trial: StoredTrial
    row: CheckpointRow
    texts: SnapshotTexts

    def listings(self) -> Iterator[Listing]:
        number, records = self.row.checkpoint, self.trial.folder.checkpoint(self.row.checkpoint)
        failing = f"Failing tests: {len(self.row.failed or ())}"
        parts: list[tuple[str, Iterable[str], float]] = [
            ("Prompt", [self._read(records / "prompt.md")], 0.15),
            ("Diff", [self.texts.diff(number)], 0.28),
            (failing, (f"{each}\n" for each in self._failures()), 0.12),
            ("Output of the tests", [self._test_output()], 0.1),
            ("Flagged lines", self._flagged(), 0.1),
            ("Transcript", (f"{each}\n" for each in self._transcripts(number)), 0.2),
            ("Ledger", self._ledger(), 0.05),
        ]
        for title, lines, share in parts:
            room = int(share * self.texts.most_bytes)
            if content := _joined(lines, room):
                # One character past the room is enough to show that it was cut.
                text = content[: room + 1]
                yield Listing(title, text, room, is_diff=title == "Diff", is_open=title == failing)

    def _read(self, path: Path) -> str:
        """The text of one of the run's files.

        A run's folder may come from anyone, and must not pull in a file from outside it.
        """
        with suppress(OSError):
            if self._is_inside(path):
                with path.open(encoding="utf-8", errors="replace") as file:
                    return file.read(self.texts.most_bytes)
        return ""

    def _is_inside(self, path: Path) -> bool:
        return path.is_file() and path.resolve().is_relative_to(self.trial.folder.path)

    def _failures(self) -> Iterator[str]:
        record, broken = self.trial.ledger.grades.get(self.row.checkpoint), self.row.regressed or ()
        failed = [test for test in record.grade.tests if not test.passed] if record else []
        for test in sorted(failed, key=lambda test: test.id not in broken):
            was = ", and passed before" * (test.id in broken)
            if self.row.follow_up and test.id in (self.row.follow_up.broke or ()):
                was = ", and passed before the follow-up"
            yield f"{test.id} ({test.group}): {test.outcome}{was}\n{test.message}".strip()

    def _test_output(self) -> str:
        record = self.trial.ledger.grades.get(self.row.checkpoint)
        return (
            self._read(self.trial.folder.path / record.output) if record and self.row.failed else ""
        )

    def _flagged(self) -> Iterator[str]:
        record = self.trial.ledger.sources.get(self.row.checkpoint)
        for position, each in enumerate(record.strict.findings if record else ()):
            yield f"{each.path}:{each.line}: {each.rule}: {each.reason}"
            yield from self._excerpt(each) if position < _SHOWN_FINDINGS else ()

    def _excerpt(self, finding: Finding) -> Iterator[str]:
        last = min(finding.last_line or finding.line, finding.line + _SHOWN_LINES - 1)
        lines = self.texts.lines(self.row.checkpoint, finding.path)[finding.line - 1 : last]
        yield from (f"{n:>6}  {line[:200]}" for n, line in enumerate(lines, finding.line))
        yield ""

    def _transcripts(self, number: int) -> Iterator[str]:
        yield from self._transcript(self.trial.folder.checkpoint(number) / TRANSCRIPT)
        if second := list(self._transcript(self.trial.folder.follow_up(number) / TRANSCRIPT)):
            yield from ("[The follow-up]", *second)

    def _transcript(self, path: Path) -> Iterator[str]:
        try:
            steps = read_atif(path) if self._is_inside(path) else []
        except (OSError, ValueError):
            yield "[The transcript is damaged.]"
            return
        for step in (step for step in steps if step.source == "agent"):
            yield from filter(None, (step.reasoning, step.message))
            for call in step.calls:
                yield f"> {call.name} {json.dumps(call.arguments)[:2000]}\n{call.result or ''}"[
                    :4000
                ]

    def _ledger(self) -> Iterator[str]:
        ledger, number = self.trial.ledger, self.row.checkpoint
        if grade := ledger.grades.get(number):
            file = f"trials/{self.row.trajectory}/{self.row.trial}/ledger.jsonl"
            yield f"{file}, line {self.row.ledger_line}, less its tests:"
            yield grade.model_dump_json(exclude={"grade": {"tests"}, "before_follow_up": True})
        if turn := ledger.turns.get(number):
            yield f"\nIts turn:\n{turn.model_dump_json()}"


def _joined(lines: Iterable[str], room: int) -> str:
    """The pieces as one text. It stops once it has more than there is room for."""
    kept, size = [], 0
    for line in lines:
        kept.append(line)
        if (size := size + len(line)) > room:
            break
    return "\n".join(kept)
