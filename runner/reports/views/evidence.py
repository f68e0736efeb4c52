"""What stands behind one checkpoint's figures, from the most important down."""

import json
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, groupby, repeat
from pathlib import Path
from typing import Any

from runner.reports.document import Block, Listing, Section, Text, details, in_sequence
from runner.reports.sharing import LEFT_OUT
from runner.reports.views import failing_tests
from runner.reports.views.flagged_code import FlaggedCode
from runner.reports.views.links import EvidenceLinks
from runner.reports.views.snapshot_texts import SnapshotTexts
from runner.reports.views.trial import LEGEND, figures_table, note_of
from runner.scoring.run_results import CheckpointRow, RunReport
from runner.scoring.stored_run import StoredRun
from runner.scoring.stored_trial import StoredTrial
from runner.store.folders import TRANSCRIPT, TrialFolder
from trajectories.transcript import read_atif

# For all the checkpoints of a page, and for one.
_TOTAL_BYTES, _MOST_BYTES = 17_000_000, 400_000
_FEW_TRIALS, _READERS = 12, 2
_SHARED = Text(f"The prompt, the code, the tests and the transcript are {LEFT_OUT}.", "muted")


def allowance(runs: Sequence[StoredRun]) -> int:
    return min(_MOST_BYTES, _TOTAL_BYTES // sum(len(run.rows) for run in runs))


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
        blocks = [figures_table([row]), details(Text(LEGEND), title="Its columns"), *note, *behind]
        return Section(title, blocks, links.of_row(row))

    def trial(
        rows: Sequence[CheckpointRow], behind: Iterable[Sequence[Block]]
    ) -> Iterator[Section]:
        whole = Text("Whole trial", link=links.of_details(rows[0].trajectory, rows[0].trial))
        return in_sequence(list(map(section, rows, behind)), "checkpoint", whole)

    trials = [
        list(own) for _, own in groupby(report.checkpoints, lambda r: (r.trajectory, r.trial))
    ]
    if not most_bytes:
        return chain.from_iterable(trial(rows, repeat([_SHARED])) for rows in trials)
    folders = [each.folder for each in links.run.trials]
    pool = ProcessPoolExecutor(_READERS) if len(trials) > _FEW_TRIALS else ThreadPoolExecutor(1)
    evidence = pool.map(_trial_evidence, folders, trials, repeat(most_bytes))
    pool.shutdown(wait=False)
    return chain.from_iterable(map(trial, trials, evidence))


def _trial_evidence(
    folder: TrialFolder, rows: list[CheckpointRow], most_bytes: int
) -> list[list[Section]]:
    trial = StoredTrial(rows[0].trajectory, rows[0].trial, folder, folder.ledger(), rows)
    code = [FlaggedCode(trial.ledger, row) for row in rows]
    files = {name for each in code for name in each.files}
    texts = SnapshotTexts(trial, most_bytes, files)
    return [_Checkpoint(trial, each.row, each, texts).sections() for each in code]


@dataclass(frozen=True)
class _Checkpoint:
    """The evidence of one checkpoint. Each listing gets a share of its bytes."""

    trial: StoredTrial
    row: CheckpointRow
    code: FlaggedCode
    texts: SnapshotTexts

    def sections(self) -> list[Section]:
        return [
            Section("Functions that are new or worse", list(self._worse_code())),
            Section("Tests that do not pass", list(self._tests())),
            Section("The record of this turn", list(self._record())),
        ]

    def _worse_code(self) -> Iterator[Listing]:
        for position, (title, lines) in enumerate(self.code.worse(self.texts)):
            # The first listings get the most room, and all of them a fifth at most.
            share = 0.2 / ((position + 1) * (position + 2))
            yield from self._listing(title, lines, share, is_open=position == 0)

    def _tests(self) -> Iterator[Listing]:
        found = failing_tests.failing_tests(self.row, self.trial.ledger)
        for kind, tests in found.items():
            lines = failing_tests.with_messages(tests)
            is_new = kind in (failing_tests.BROKE, failing_tests.NEW)
            yield from self._listing(
                f"{kind}: {len(tests)}", lines, 0.15 / len(found), is_open=is_new
            )
        if found:
            file = self.trial.folder.path / self.trial.ledger.grades[self.row.checkpoint].output
            output = failing_tests.without_passes(self._lines(file))
            yield from self._listing("Their output", output, 0.08)

    def _record(self) -> Iterator[Listing]:
        number = self.row.checkpoint
        prompt = self._lines(self.trial.folder.checkpoint(number) / "prompt.md")
        yield from self._listing("Diff", [self.texts.diff(number)], 0.22, is_diff=True)
        yield from self._listing("Prompt", (line.rstrip("\n") for line in prompt), 0.11)
        yield from self._listing("All flagged lines", self.code.everything(self.texts), 0.05)
        yield from self._listing("Transcript", (f"{each}\n" for each in self._transcripts()), 0.15)
        yield from self._listing("Ledger", self._ledger(), 0.04)

    def _listing(
        self, title: str, lines: Iterable[str], share: float, **style: Any
    ) -> Iterator[Listing]:
        room = int(share * self.texts.most_bytes)
        if content := _joined(lines, room).strip("\n"):
            # One character past the room is enough to show that it was cut.
            yield Listing(title, content[: room + 1], room, **style)

    def _lines(self, path: Path) -> Iterator[str]:
        """The lines of one of the run's files.

        A run's folder may come from anyone, and must not pull in a file from outside it.
        """
        with suppress(OSError):
            if self._is_inside(path):
                with path.open(encoding="utf-8", errors="replace") as file:
                    yield from iter(lambda: file.readline(self.texts.most_bytes), "")

    def _is_inside(self, path: Path) -> bool:
        return path.is_file() and path.resolve().is_relative_to(self.trial.folder.path)

    def _transcripts(self) -> Iterator[str]:
        number = self.row.checkpoint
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
