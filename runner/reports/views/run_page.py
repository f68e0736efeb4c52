"""A run's page: its answer, its trajectories from the worst, its curves and its evidence."""

from collections.abc import Iterator
from itertools import chain

from runner.reports.document import Block, ChartRow, Document, Section, Text, details, in_sequence
from runner.reports.views.caveats import further_warnings
from runner.reports.views.curves import curves
from runner.reports.views.evidence import allowance, checkpoint_sections
from runner.reports.views.links import EvidenceLinks
from runner.reports.views.outcomes import broken_tests, outcome_chart
from runner.reports.views.run import introduction, summary_text
from runner.reports.views.run_answer import all_warnings, run_header
from runner.reports.views.standings import standings_blocks
from runner.reports.views.statistics import assessment_sections, statistics_table
from runner.reports.views.trial import LEGEND, trial_blocks
from runner.reports.views.vigilance_page import vigilance_sections
from runner.scoring.run_results import Assessment, RunReport
from runner.scoring.stored_run import StoredRun

# Beyond so many, a trajectory has tables and grids, and no curves of its own.
_MOST_WITH_CURVES = 8


def run_page(run: StoredRun, report: RunReport, *, share: bool) -> Document:
    links = EvidenceLinks(run)
    checkpoints = checkpoint_sections(links, report, None if share else allowance([run]))
    defects, proofs = vigilance_sections(links, report)
    inline, pages = trial_sections(links, report)
    figures = details(*statistics_table(report.statistics), title="Every figure, with its interval")
    about = [*map(Text, introduction(report)), Text(f"Configuration {report.config_hash}", "muted")]
    worst_first = list(standings_blocks(report, links))
    sections = [
        Section(f"{'Trajectories' if pages else 'Trials'}, worst first", worst_first),
        Section("Planted defects", defects),
        Section("Over time", list(curves({"this run": links}, run.names))),
        Section("Each trial" if inline[1:] else "The trial", inline),
        trust_section(report.assessment),
        Section("Over all trials", [Text(summary_text(report)), figures]),
        Section("About this run", [*about, *further_warnings(all_warnings(report))]),
    ]
    return Document(sections, run_header(report), chain(pages, checkpoints, proofs))


def trust_section(assessment: Assessment) -> Section:
    return Section("How far to trust this", assessment_sections(assessment))


def trial_sections(
    links: EvidenceLinks, report: RunReport, arm: str = ""
) -> tuple[list[Section], list[Section]]:
    """The trials of a lone trajectory, or else a section of evidence for each of several."""
    names = list(dict.fromkeys(each.trajectory for each in report.standings))
    if len(names) == 1:
        return list(_trials(links, report, names[0])), []
    pages = []
    for name in names:
        has_curves = not arm and len(names) <= _MOST_WITH_CURVES
        own = curves({name: links}, [name]) if has_curves else ()
        blocks: list[Block] = [*own, *_trials(links, report, name)]
        pages.append(Section(f"{arm}{name}", blocks, links.of_trajectory(name), is_printed=True))
    return [], list(in_sequence(pages, "trajectory"))


def _trials(links: EvidenceLinks, report: RunReport, name: str) -> Iterator[Section]:
    for trial, start, rates in zip(
        links.run.trials, report.starts, report.depreciation, strict=True
    ):
        if trial.trajectory == name:
            rows = [
                r for r in report.checkpoints if (r.trajectory, r.trial) == (name, trial.number)
            ]
            *table, more = trial_blocks(start, rows, rates, links.of_row)
            grid = ChartRow([outcome_chart(links, trial)])
            blocks = [grid, *table, Text(LEGEND, "muted"), *broken_tests(links, rows), more]
            yield Section(
                f"{name}, trial {trial.number}", blocks, links.of_trial(name, trial.number)
            )
