"""The page of a comparison or a plan: which agent should we take?"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from math import isclose

from metrics.stats.estimates import Estimate
from runner.reports.charts import CostChart, CostPoint, DifferenceChart, NamedValue
from runner.reports.document import Block, ChartRow, Document, Header, Section, Table, Text
from runner.reports.figures import STYLES, all_of, figure
from runner.reports.sharing import shared
from runner.reports.views import comparison as comparison_view
from runner.reports.views import decision
from runner.reports.views import plan as plan_view
from runner.reports.views.caveats import further_warnings
from runner.reports.views.curves import curves
from runner.reports.views.evidence import allowance, checkpoint_sections
from runner.reports.views.links import EvidenceLinks
from runner.reports.views.run_page import trial_sections, trust_section
from runner.reports.views.standings import standings_blocks
from runner.reports.views.vigilance_page import vigilance_sections
from runner.scoring.comparison_results import Arm, Comparison, Ranking
from runner.scoring.metrics import METRICS
from runner.scoring.pairs import paired_means
from runner.scoring.plan_results import PlanReport
from runner.scoring.primary import primary_for
from runner.scoring.run import score_run
from runner.scoring.stored_run import StoredRun

Runs = Mapping[str, StoredRun]

_NARROWED = (
    "The arms do not all have the same checkpoints. Tiles and charts use only those that all have, "
    "and a difference those that its two arms have."
)


def comparison_page(
    runs: Runs, result: Comparison | Ranking | PlanReport, *, share: bool
) -> Document:
    arms, comparisons, header = _parts(result)
    links = {name: EvidenceLinks(run, f"arm{n}") for n, (name, run) in enumerate(runs.items(), 1)}
    own, evidence = _arms(links, share)
    in_all = set.intersection(*(set(run.names) for run in runs.values()))
    bars = [plan_view.bars_table(result)] if isinstance(result, PlanReport) and result.bars else []
    table = [Text("Each arm, over all that it ran:"), *comparison_view.arms_blocks(arms)]
    warnings = comparison_view.all_warnings(arms, result.warnings)
    sections = [
        Section("Bars", bars),
        *decision.next_steps(comparisons),
        *(
            _differences(each, links, is_alone=isinstance(result, Comparison))
            for each in comparisons
        ),
        Section("Over time", list(curves(links, in_all)) if in_all else []),
        Section("Quality against cost", [*_against_cost(runs), *table]),
        *own,
        trust_section(result.assessment),
        Section("", further_warnings(warnings)),
    ]
    warned = [*header.warnings, *[_NARROWED] * _is_narrowed(runs, arms, result.primary)]
    tiles = list(_tiles(runs, result.primary))
    return Document(sections, replace(header, warnings=warned, tiles=tiles), evidence)


def _is_narrowed(runs: Runs, arms: Sequence[Arm], metric: str) -> bool:
    own = {arm.name: arm.statistics.estimate_of(metric).estimate for arm in arms}
    means = paired_means(metric, runs).items()
    return any(not isclose(mean.estimate or 0, own[name] or 0) for name, mean in means)


def _parts(
    result: Comparison | Ranking | PlanReport,
) -> tuple[Sequence[Arm], Sequence[Comparison], Header]:
    if isinstance(result, Comparison):
        return [result.a, result.b], [result], comparison_view.comparison_header(result)
    if isinstance(result, Ranking):
        return result.arms, result.comparisons, comparison_view.ranking_header(result)
    return result.arms, result.comparisons, plan_view.plan_header(result)


def _tiles(runs: Runs, primary: str) -> Iterator[tuple[str, str]]:
    """Each arm's primary metric and its cost, or else its code, over what all arms have."""
    second = "billed_cost" if paired_means("billed_cost", runs) else "sound_share"
    for metric in dict.fromkeys([primary, second]):
        meaning, form = STYLES[metric]
        for name, mean in paired_means(metric, runs).items():
            yield figure(mean.estimate, form), f"{name}: mean {meaning}"


def _arms(links: Mapping[str, EvidenceLinks], share: bool) -> tuple[list[Section], list[Section]]:
    """A section for each arm, and all their evidence."""
    sections, evidence = [], list[Section]()
    room = None if share else allowance([own.run for own in links.values()])
    for name, own in links.items():
        report, arm = shared(score_run(own.run)) if share else score_run(own.run), f"{name}: "
        checkpoints = checkpoint_sections(own, report, room, arm)
        inline, pages = trial_sections(own, report, arm)
        defects, proofs = vigilance_sections(own, report, arm)
        planted = Section("Its planted defects", defects, is_folded=True)
        sections.append(
            Section(f"The trials of {name}", [*standings_blocks(report, own), *inline, planted])
        )
        evidence += [*pages, *checkpoints, *proofs]
    return sections, evidence


def _differences(
    comparison: Comparison, links: Mapping[str, EvidenceLinks], *, is_alone: bool
) -> Section:
    """One pair's section. The header has said what was found of a pair that `is_alone`."""
    charts = [_paired(comparison, links[comparison.a.name])] if comparison.differences[0].n else []
    blocks = (
        list(comparison_view.differences_blocks(comparison))
        if is_alone
        else comparison_view.pair_blocks(comparison, has_answer=len(links) > 2)
    )
    return Section(f"{comparison.a.name} against {comparison.b.name}", [*blocks, ChartRow(charts)])


def _paired(comparison: Comparison, links: EvidenceLinks) -> DifferenceChart:
    main = comparison.differences[0]
    label, form = STYLES[main.metric].label, f"+{STYLES[main.metric].form}"
    table, rows = Table.of(["trajectory"], ["difference"]), []
    for name, value in sorted(main.by_trajectory.items(), key=lambda pair: -pair[1]):
        link = links.of_details(name, 1)
        table.add_row(Text(name, link=link), figure(value, form))
        rows.append(NamedValue(name, value, f"{name}: {figure(value, form)}", link))
    return DifferenceChart(
        f"The difference in {label}, by trajectory",
        table,
        rows,
        mean=Estimate(main.estimate, main.low, main.high, main.n),
        form=form,
        favoured=comparison.a.name,
        more_is_better=METRICS[main.metric].better > 0,
    )


def _against_cost(runs: Runs) -> Iterator[Block]:
    """Charts of each arm's quality against its cost. One whose cost is not known has no mark."""
    costs = paired_means("billed_cost", runs)
    if unknown := [name for name in runs if name not in costs]:
        yield Text(f"No cost is known for {all_of(unknown, 'or')}.", "muted")
    charts = []
    for metric in (primary_for(*runs.values()), "sound_share") if costs else ():
        means = paired_means(metric, runs)
        none = Estimate(None, None, None, 0)
        points = [CostPoint(name, costs.get(name, none), means.get(name, none)) for name in runs]
        charts.append(
            CostChart(f"{STYLES[metric].label.capitalize()}, with 95% intervals", None, points)
        )
    yield from [ChartRow(charts)] * bool(charts)
