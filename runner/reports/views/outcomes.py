"""One trial's tests by checkpoint, so that a regression stands out, and those that broke."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby

from metrics.wording import counted
from runner.reports.charts import Outcome, OutcomeChart, OutcomeRow, Stretch
from runner.reports.document import Column, Section, Table, Text, details
from runner.reports.views.links import EvidenceLinks
from runner.scoring.run_results import CheckpointRow
from runner.scoring.stored_trial import StoredTrial
from runner.store.records import GradeRecord

_OUTCOMES: dict[str, Outcome] = {"passed": "passes", "skipped": "skipped"}
_MOST_NAMED = 200


def outcome_chart(links: EvidenceLinks, trial: StoredTrial) -> OutcomeChart:
    """A chart with no table, since the trial's own follows it."""
    grades = trial.ledger.grades
    ids = (test.id for number in sorted(grades) for test in grades[number].grade.tests)
    tests, rows = list(dict.fromkeys(ids)), []
    for row in trial.rows:
        stretches, said = [Stretch("no result", 0, len(tests) or 1)], "no result"
        if record := grades.get(row.checkpoint):
            outcomes = _outcomes(row, record)
            stretches = list(_stretches(tests, outcomes))
            said = ", ".join(f"{name}: {n}" for name, n in Counter(outcomes.values()).items())
        says = f"Checkpoint {row.checkpoint}. {said}"
        rows.append(OutcomeRow(row.checkpoint, links.of_row(row), says, stretches))
    title = f"Its {counted(len(tests), 'test')}, oldest at the left"
    return OutcomeChart(title, None, len(tests), rows)


def _outcomes(row: CheckpointRow, record: GradeRecord) -> dict[str, Outcome]:
    outcomes = {test.id: _OUTCOMES.get(test.outcome, "fails") for test in record.grade.tests}
    for test in _broken(row):
        outcomes[test] = "broke"
    return outcomes


def _broken(row: CheckpointRow) -> list[str]:
    return row.regressed or row.newly_regressed or []


def _stretches(tests: Sequence[str], outcomes: Mapping[str, Outcome]) -> Iterator[Stretch]:
    start = 0
    for outcome, alike in groupby(tests, outcomes.get):
        count = len(list(alike))
        if outcome:
            yield Stretch(outcome, start, start + count)
        start += count


def broken_tests(links: EvidenceLinks, rows: Sequence[CheckpointRow]) -> Iterator[Section]:
    """The tests that passed and later did not. Those that stayed broken come first."""
    since = {test: row for row in reversed(rows) for test in _broken(row)}
    if not since:
        return
    last = next(row for row in reversed(rows) if row.status == "graded")
    lost = since.keys() & set(last.failed or ())
    ordered = sorted(since, key=lambda test: (test not in lost, since[test].checkpoint, test))
    table = Table(
        [Column("test"), Column("broke at", is_right=True), Column("in the end", wraps=False)]
    )
    for test in ordered[:_MOST_NAMED]:
        when = Text(f"#{since[test].checkpoint}", link=links.of_row(since[test]))
        table.add_row(test, when, Text("lost", "bad") if test in lost else "not failing")
    more = len(ordered) - _MOST_NAMED
    rest = [Text(f"And {more:,} more, which `--format json` lists.", "muted")] * (more > 0)
    yield details(table, *rest, title=f"Tests that passed and then broke: {len(since):,}")
