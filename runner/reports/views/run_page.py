"""A run's page: did the code decay?"""

from collections.abc import Iterator
from itertools import chain

from runner.reports.document import Block, ChartRow, Document, Header, Section, Text
from runner.reports.figures import SOUND, STYLES, figure
from runner.reports.views import run_answer
from runner.reports.views.curves import LEGEND, curves
from runner.reports.views.evidence import EvidenceLinks, allowance, checkpoint_sections
from runner.reports.views.outcomes import outcome_chart
from runner.reports.views.run import LEGEND as COLUMNS
from runner.reports.views.run import introduction, summary_text, trial_blocks
from runner.reports.views.statistics import assessment_sections, statistics_table
from runner.reports.views.vigilance_page import vigilance_sections
from runner.scoring.models import other_models
from runner.scoring.run_results import Assessment, RunReport
from runner.scoring.stored_run import StoredRun

SCRIPTED = "Scripted: this agent plays back prepared code. Its figures say nothing about any model."
_TILES = ("solved", "erosion", "verbosity", "vigilance", "billed_cost")
# Beyond so many, a trajectory has tables and grids, and no curves of its own.
_MOST_WITH_CURVES = 8


def run_page(run: StoredRun, report: RunReport, *, share: bool) -> Document:
    links = EvidenceLinks(run)
    checkpoints = checkpoint_sections(links, report, None if share else allowance([run]))
    defects, proofs = (
        vigilance_sections(links, report.vigilance) if report.vigilance else (None, [])
    )
    overview: list[Block] = [
        curves({"this run": links}, run.names),
        Text(f"{LEGEND} {SOUND}", "muted"),
    ]
    about = [*map(Text, introduction(report)), *(Text(each, "warning") for each in report.warnings)]
    sections = [
        Section("By checkpoint", overview),
        *filter(None, [defects]),
        Section("Trials", [*trial_sections(links, report), Text(COLUMNS, "muted")]),
        Section(
            "Over all trials", [Text(summary_text(report)), *statistics_table(report.statistics)]
        ),
        Section("About this run", [*about, Text(f"Configuration {report.config_hash}", "muted")]),
        trust_section(report.assessment),
    ]
    return Document(sections, _header(report), chain(checkpoints, proofs))


def _header(report: RunReport) -> Header:
    metrics = report.statistics.metrics
    return Header(
        subject=f"{report.agent}{f' with {report.model}' if report.model else ''}",
        answer=run_answer.answer(report),
        details=list(run_answer.details(report)),
        warnings=[SCRIPTED] * report.scripted + other_models(report.model, report.served_by),
        tiles=[
            (figure(metrics[name].estimate, STYLES[name].form), STYLES[name].label)
            for name in (report.statistics.pass_rate, *_TILES)
            if name in metrics
        ],
    )


def trust_section(assessment: Assessment) -> Section:
    return Section("How far to trust this", assessment_sections(assessment))


def trial_sections(
    links: EvidenceLinks, report: RunReport, *, has_curves: bool = True
) -> Iterator[Section]:
    run = links.run
    has_curves &= 1 < len(run.names) <= _MOST_WITH_CURVES
    for name in run.names:
        own = [curves({name: links}, [name])] if has_curves else []
        trials = [
            _trial(links, report, n) for n, each in enumerate(run.trials) if each.trajectory == name
        ]
        yield from [Section(name, [*own, *trials], is_folded=True)] if run.names[1:] else trials


def _trial(links: EvidenceLinks, report: RunReport, index: int) -> Section:
    trial = links.run.trials[index]
    place = (trial.trajectory, trial.number)
    rows = [row for row in report.checkpoints if (row.trajectory, row.trial) == place]
    tables = trial_blocks(report.starts[index], rows, report.depreciation[index], links.of_row)
    return Section(
        f"{trial.trajectory}, trial {trial.number}",
        [ChartRow([outcome_chart(links, trial)]), *tables],
    )
