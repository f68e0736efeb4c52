"""The page of a comparison or a plan: which agent should we take?"""

from collections.abc import Iterator, Mapping, Sequence

from metrics.stats.estimates import Estimate
from runner.reports.charts import CostChart, CostPoint, DifferenceChart, NamedValue
from runner.reports.document import Block, ChartRow, Document, Header, Section, Table, Text
from runner.reports.figures import STYLES, figure
from runner.reports.sharing import shared
from runner.reports.views import comparison as comparison_view
from runner.reports.views import decision
from runner.reports.views import plan as plan_view
from runner.reports.views.curves import LEGEND, curves
from runner.reports.views.evidence import EvidenceLinks, allowance, checkpoint_sections
from runner.reports.views.run_page import trial_sections, trust_section
from runner.reports.views.vigilance_page import vigilance_sections
from runner.scoring.comparison_results import Arm, Comparison, Ranking
from runner.scoring.metrics import METRICS, PRIMARY
from runner.scoring.plan_results import PlanReport
from runner.scoring.run import score_run
from runner.scoring.stored_run import StoredRun

Runs = Mapping[str, StoredRun]


def comparison_page(runs: Runs, comparison: Comparison, *, share: bool) -> Document:
    arms = [comparison.a, comparison.b]
    sections, evidence = _body(runs, arms, [comparison], share)
    header = Header(
        subject=" against ".join(runs),
        answer=comparison_view.answer(comparison),
        details=list(decision.inheritance(comparison.inheritance_costs)),
        warnings=[*_labels(arms), *comparison.warnings],
        tiles=list(_tiles([comparison])),
    )
    return Document([*sections, trust_section(comparison.assessment)], header, evidence)


def ranking_page(runs: Runs, ranking: Ranking, *, share: bool) -> Document:
    sections, evidence = _body(runs, ranking.arms, ranking.comparisons, share)
    header = comparison_view.ranking_header(ranking, [*_labels(ranking.arms), *ranking.warnings])
    return Document([*sections, trust_section(ranking.assessment)], header, evidence)


def plan_page(runs: Runs, report: PlanReport, *, share: bool) -> Document:
    sections, evidence = _body(runs, report.arms, report.comparisons, share)
    header = Header(
        subject=f"plan {report.name}, {report.hash[:12]}",
        answer=plan_view.answer(report),
        details=list(plan_view.details(report)),
        warnings=[*plan_view.notes(report), *_labels(report.arms), *report.warnings],
        tiles=list(dict.fromkeys(_tiles(report.comparisons))),
    )
    bars = Section("Bars", [plan_view.bars_table(report)] if report.bars else [])
    return Document([bars, *sections, trust_section(report.assessment)], header, evidence)


def _labels(arms: Sequence[Arm]) -> list[str]:
    names = " and ".join(arm.name for arm in arms if arm.scripted)
    return [f"Scripted, and no model: {names}. Such an agent plays back prepared code."] * bool(
        names
    )


def _tiles(comparisons: Sequence[Comparison]) -> Iterator[tuple[str, str]]:
    """The headline figures.

    From what both arms measured, so that two tiles can be read against each other.
    """
    for name in (PRIMARY, "sound_share", "cost"):
        meaning, form = STYLES[name]
        for comparison in comparisons:
            for found in (each for each in comparison.differences if each.metric == name):
                yield figure(found.a, form), f"{comparison.a.name}: {meaning}"
                yield figure(found.b, form), f"{comparison.b.name}: {meaning}"


def _body(
    runs: Runs, arms: Sequence[Arm], comparisons: Sequence[Comparison], share: bool
) -> tuple[list[Section], list[Section]]:
    links = {
        name: EvidenceLinks(run, f"arm{number}")
        for number, (name, run) in enumerate(runs.items(), 1)
    }
    in_all = set.intersection(*(set(run.names) for run in runs.values()))
    sections = [_differences(comparison, links) for comparison in comparisons]
    quality = comparison_view.arms_blocks(arms)
    sections += [
        *decision.next_steps(comparisons),
        Section("Quality against cost", [*_quality_and_cost(arms), *quality]),
        Section("By checkpoint", [curves(links, in_all), Text(LEGEND, "muted")]),
    ]
    evidence: list[Section] = []
    room = None if share else allowance(list(runs.values()))
    for name, own in links.items():
        report = shared(score_run(own.run)) if share else score_run(own.run)
        checkpoints = checkpoint_sections(own, report, room, f"{name}: ")
        parts = list(trial_sections(own, report, has_curves=False))
        if report.vigilance:
            defects, proofs = vigilance_sections(own, report.vigilance)
            parts, evidence = [*parts, defects], [*evidence, *proofs]
        sections.append(Section(f"The trials of {name}", parts))
        evidence += checkpoints
    return sections, evidence


def _differences(comparison: Comparison, links: Mapping[str, EvidenceLinks]) -> Section:
    charts = [_paired(comparison, links[comparison.a.name])] if comparison.differences[0].n else []
    table: list[Block] = [
        comparison_view.differences_table(comparison),
        Text(comparison_view.LEGEND, "muted"),
    ]
    title, words = (
        f"{comparison.a.name} less {comparison.b.name}",
        comparison_view.details(comparison),
    )
    return Section(title, [*map(Text, words), ChartRow(charts), *table])


def _paired(comparison: Comparison, links: EvidenceLinks) -> DifferenceChart:
    main = comparison.differences[0]
    label, form = STYLES[main.metric].label, f"+{STYLES[main.metric].form}"
    last = {row.trajectory: links.of_row(row) for row in links.run.rows if row.trial == 1}
    table, rows = Table.of(["trajectory"], ["difference"]), []
    for name, value in sorted(main.by_trajectory.items(), key=lambda pair: -pair[1]):
        table.add_row(Text(name, link=last[name]), format(value, form))
        rows.append(NamedValue(name, value, f"{name}: {value:{form}}", last[name]))
    return DifferenceChart(
        f"The difference in {label}, by trajectory",
        table,
        rows,
        mean=Estimate(main.estimate, main.low, main.high, main.n),
        form=form,
        favoured=comparison.a.name,
        more_is_better=METRICS[main.metric].better > 0,
    )


def _quality_and_cost(arms: Sequence[Arm]) -> Iterator[Block]:
    """A chart of each arm's quality against its cost.

    Their table follows. An arm whose cost is not known must not stand at zero.
    """
    costed = [arm for arm in arms if "billed_cost" in arm.statistics.metrics]
    if unknown := [arm.name for arm in arms if arm not in costed]:
        yield Text(f"No cost is known for {' or '.join(unknown)}.", "muted")
    if costed:
        metrics = (costed[0].statistics.pass_rate, "sound_share")
        yield ChartRow([_against_cost(costed, metric) for metric in metrics])


def _against_cost(arms: Sequence[Arm], metric: str) -> CostChart:
    title = f"{STYLES[metric].label.capitalize()}, with 95% intervals"
    figures = [(arm.name, arm.statistics.estimate_of) for arm in arms]
    return CostChart(
        title, None, [CostPoint(n, of("billed_cost"), of(metric)) for n, of in figures]
    )
