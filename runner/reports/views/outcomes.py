"""One trial's tests by checkpoint, so that a regression stands out."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from runner.reports.charts import Outcome, OutcomeChart, OutcomeRow, Stretch
from runner.reports.views.evidence import EvidenceLinks
from runner.scoring.run_results import CheckpointRow
from runner.scoring.stored_trial import StoredTrial
from runner.store.records import GradeRecord


def outcome_chart(links: EvidenceLinks, trial: StoredTrial) -> OutcomeChart:
    """A chart with no table, since the trial's own follows it."""
    grades = trial.ledger.grades
    ids = (test.id for number in sorted(grades) for test in grades[number].grade.tests)
    tests, rows = list(dict.fromkeys(ids)), []
    for row in trial.rows:
        stretches = list(_stretches(row, tests, grades.get(row.checkpoint)))
        rows.append(OutcomeRow(row.checkpoint, links.of_row(row), stretches))
    return OutcomeChart(f"Its {len(tests)} tests, from the oldest", None, len(tests), rows)


def _stretches(
    row: CheckpointRow, tests: Sequence[str], record: GradeRecord | None
) -> Iterator[Stretch]:
    if record is None:
        yield Stretch("no result", 0, len(tests) or 1, f"#{row.checkpoint}: no result")
        return
    outcomes: dict[str, Outcome] = {
        test.id: "passes" if test.passed else "fails" for test in record.grade.tests
    }
    for test in row.regressed or row.newly_regressed or ():
        outcomes[test] = "regressed"
    start = 0
    for outcome, alike in groupby(tests, outcomes.get):
        count = len(list(alike))
        if outcome:
            says = f"#{row.checkpoint}: {outcome}, {count} tests"
            yield Stretch(outcome, start, start + count, says)
        start += count
