"""A run's page: did the code decay?"""

from collections.abc import Iterator

from runner.reports import run_answer
from runner.reports.blocks import Words
from runner.reports.html.curves import LEGEND, curves
from runner.reports.html.defects import vigilance_parts
from runner.reports.html.evidence import Places, allowance, checkpoint_sections
from runner.reports.html.grid import grid_chart
from runner.reports.html.page import Page, Part, Section, text
from runner.reports.measures import MEASURES, PRIMARY
from runner.reports.model import Assessment, Report
from runner.reports.run_table import LEGEND as COLUMNS
from runner.reports.run_table import introduction, summary_text, trial_table
from runner.reports.statistics_table import assessment_text, statistics_table
from runner.reports.stored import StoredRun
from runner.reports.terminal import SOUND, figure, plain

SCRIPTED = "Scripted: this agent plays back prepared code. Its figures say nothing about any model."
_TILES = (PRIMARY, "solved", "erosion", "verbosity", "vigilance", "billed_cost")
# Beyond so many, a trajectory has tables and grids, and no curves of its own.
_MOST_WITH_CURVES = 8


def run_page(run: StoredRun, report: Report, *, share: bool) -> Page:
    places, metrics = Places(run), report.statistics.metrics
    checkpoints = checkpoint_sections(places, report, None if share else allowance([run]))
    defects, proofs = vigilance_parts(places, report.vigilance) if report.vigilance else (None, [])
    overview: list[Part] = [
        curves({"this run": places}, run.names),
        Words(f"{LEGEND} {SOUND}", "dim"),
    ]
    overall = text(plain(summary_text(report)), *statistics_table(report.statistics))
    about = [
        *map(Words, introduction(report)),
        *(Words(each, "yellow") for each in report.warnings),
    ]
    return Page(
        subject=f"{report.agent}{f' with {report.model}' if report.model else ''}",
        answer=run_answer.answer(report),
        details=run_answer.details(report),
        labels=[SCRIPTED] * report.scripted,
        tiles=[
            (figure(metrics[name].estimate, MEASURES[name].form), MEASURES[name].label)
            for name in _TILES
            if name in metrics
        ],
        sections=[
            Section("By checkpoint", overview),
            *filter(None, [defects]),
            Section("Trials", [*trial_sections(places, report), Words(COLUMNS, "dim")]),
            Section("Over all trials", overall),
            Section(
                "About this run", [*about, Words(f"Configuration {report.config_hash}", "dim")]
            ),
            trust_section(report.assessment),
        ],
        evidence=[*checkpoints, *proofs],
    )


def trust_section(assessment: Assessment) -> Section:
    return Section("How far to trust this", text(*assessment_text(assessment)))


def trial_sections(places: Places, report: Report, *, has_curves: bool = True) -> Iterator[Section]:
    run = places.run
    has_curves &= 1 < len(run.names) <= _MOST_WITH_CURVES
    for name in run.names:
        own = [curves({name: places}, [name])] if has_curves else []
        trials = [
            _trial(places, report, n)
            for n, each in enumerate(run.trials)
            if each.trajectory == name
        ]
        yield from [Section(name, [*own, *trials], is_folded=True)] if run.names[1:] else trials


def _trial(places: Places, report: Report, index: int) -> Section:
    trial = places.run.trials[index]
    place = (trial.trajectory, trial.number)
    rows = [row for row in report.checkpoints if (row.trajectory, row.trial) == place]
    tables = text(*trial_table(rows, report.depreciation[index], places.of_row))
    return Section(
        f"{trial.trajectory}, trial {trial.number}", [[grid_chart(places, trial)], *tables]
    )
