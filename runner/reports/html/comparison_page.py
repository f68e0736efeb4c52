"""The page of a comparison or a plan: which agent should we take?"""

from collections.abc import Iterator, Mapping, Sequence
from itertools import cycle

from matplotlib.ticker import FuncFormatter, MaxNLocator, PercentFormatter

from runner.comparing.model import Arm, Comparison
from runner.plans.verdicts import PlanReport
from runner.reports import comparison_table, plan_table
from runner.reports.blocks import Words, linked
from runner.reports.building import report_of
from runner.reports.html.curves import LEGEND, curves
from runner.reports.html.defects import vigilance_parts
from runner.reports.html.drawing import BLUE, GREY, SERIES, Mark, canvas, label, name_rows
from runner.reports.html.evidence import Places, allowance, checkpoint_sections
from runner.reports.html.page import Chart, Page, Section, text
from runner.reports.html.run_page import trial_sections, trust_section
from runner.reports.measures import MEASURES, PRIMARY
from runner.reports.sharing import shared_run
from runner.reports.stored import StoredRun
from runner.reports.terminal import figure, new_table, plain

Runs = Mapping[str, StoredRun]


def comparison_page(runs: Runs, comparison: Comparison, *, share: bool) -> Page:
    arms = [comparison.a, comparison.b]
    sections, evidence = _body(runs, arms, [comparison], share)
    return Page(
        subject=" against ".join(runs),
        answer=comparison_table.answer(comparison),
        details=comparison_table.certainty(comparison.differences[0]),
        labels=_labels(arms),
        tiles=list(_tiles([comparison])),
        sections=[*sections, trust_section(comparison.assessment)],
        evidence=evidence,
    )


def plan_page(runs: Runs, report: PlanReport, *, share: bool) -> Page:
    sections, evidence = _body(runs, report.arms, report.comparisons, share)
    bars = text(plan_table.bars_table(report)) if report.bars else []
    return Page(
        subject=f"plan {report.name}, {report.hash[:12]}",
        answer=plan_table.answer(report),
        details=map(comparison_table.answer, report.comparisons),
        labels=[*plan_table.notes(report), *_labels(report.arms)],
        tiles=list(dict.fromkeys(_tiles(report.comparisons))),
        sections=[Section("Bars", bars), *sections, trust_section(report.assessment)],
        evidence=evidence,
    )


def _labels(arms: Sequence[Arm]) -> list[str]:
    names = " and ".join(arm.name for arm in arms if arm.scripted)
    return [f"Scripted, and no model: {names}. Such an agent plays back prepared code."] * bool(
        names
    )


def _tiles(comparisons: Sequence[Comparison]) -> Iterator[tuple[str, str]]:
    """From what both arms measured, so that two tiles can be read against each other."""
    for name in (PRIMARY, "sound_share", "cost"):
        form, meaning = MEASURES[name].form, MEASURES[name].label
        for comparison in comparisons:
            for found in (each for each in comparison.differences if each.metric == name):
                yield figure(found.a, form), f"{comparison.a.name}: {meaning}"
                yield figure(found.b, form), f"{comparison.b.name}: {meaning}"


def _body(
    runs: Runs, arms: Sequence[Arm], comparisons: Sequence[Comparison], share: bool
) -> tuple[list[Section], list[Section]]:
    places = {
        name: Places(run, f"arm{number}") for number, (name, run) in enumerate(runs.items(), 1)
    }
    shared = set.intersection(*(set(run.names) for run in runs.values()))
    sections = [_differences(comparison, places) for comparison in comparisons]
    quality = text(*comparison_table.arms_section(arms))[1:]
    sections += [
        Section("Quality against cost", [*_quality_and_cost(arms), *quality]),
        Section("By checkpoint", [curves(places, shared), Words(LEGEND, "dim")]),
    ]
    evidence: list[Section] = []
    room = None if share else allowance(list(runs.values()))
    for name, own in places.items():
        report = shared_run(report_of(own.run)) if share else report_of(own.run)
        checkpoints = checkpoint_sections(own, report, room, f"{name}: ")
        parts = list(trial_sections(own, report, has_curves=False))
        if report.vigilance:
            defects, proofs = vigilance_parts(own, report.vigilance)
            parts, evidence = [*parts, defects], [*evidence, *proofs]
        warnings = [Words(warning, "yellow") for warning in report.warnings]
        sections.append(Section(f"The trials of {name}", [*warnings, *parts]))
        evidence += checkpoints
    return sections, evidence


def _differences(comparison: Comparison, places: Mapping[str, Places]) -> Section:
    chart = [_paired(comparison, places[comparison.a.name])] if comparison.differences[0].n else []
    table = text(
        comparison_table.differences_table(comparison), plain(comparison_table.LEGEND, "dim")
    )
    return Section(f"{comparison.a.name} less {comparison.b.name}", [chart, *table])


def _paired(comparison: Comparison, places: Places) -> Chart:
    main = comparison.differences[0]
    measure, pairs = MEASURES[main.metric], sorted(main.by_trajectory.items(), key=lambda p: -p[1])
    title, form = f"The difference in {measure.label}, by trajectory", f"+{measure.form}"
    last = {row.trajectory: places.of_row(row) for row in places.run.rows if row.trial == 1}
    table = new_table(["trajectory"], ["difference"])
    with canvas(title, 18 * len(pairs) + 70, {"left": 104, "right": 22, "bottom": 42}) as drawing:
        axes, marks = drawing.axes, []
        for position, (name, value) in enumerate(pairs):
            marks.append(Mark(value, position, f"{name}: {value:{form}}", last[name]))
            table.add_row(linked(name, last[name]), format(value, form))
        drawing.marks(marks, color=BLUE, s=40)
        drawing.marks([Mark(main.estimate or 0, len(pairs), "mean")], color="black", marker="D")
        if main.low is not None and main.high is not None:
            axes.hlines(len(pairs), main.low, main.high, color="black", linewidth=2)
        axes.axvline(0, color=GREY, linewidth=1)
        axes.set_xlabel(
            f"{'right' if measure.better > 0 else 'left'} favours {label(comparison.a.name)}"
        )
        axes.xaxis.set_major_locator(MaxNLocator(4))
        axes.xaxis.set_major_formatter(FuncFormatter(lambda value, _: format(value, form)))
        name_rows(
            axes,
            [*(name for name, _ in pairs), "mean, 95%" if main.low is not None else "mean"],
            17,
        )
    return Chart.of(title, drawing.svg, table)


def _quality_and_cost(arms: Sequence[Arm]) -> Iterator[Words | list[Chart]]:
    """Their table follows. An arm whose cost is not known must not stand at zero."""
    costed = [arm for arm in arms if "billed_cost" in arm.statistics.metrics]
    if unknown := [arm.name for arm in arms if arm not in costed]:
        yield Words(f"No cost is known for {' or '.join(unknown)}.", "dim")
    if costed:
        yield [_against_cost(costed, metric) for metric in (PRIMARY, "sound_share")]


def _against_cost(arms: Sequence[Arm], metric: str) -> Chart:
    title = f"{MEASURES[metric].label.capitalize()}, with 95% intervals"
    with canvas(title, 250) as drawing:
        axes = drawing.axes
        for arm, colour, marker in zip(arms, cycle(SERIES), cycle("osD^v"), strict=False):
            cost, quality = (arm.statistics.metrics.get(name) for name in ("billed_cost", metric))
            if (
                cost
                and quality
                and (x := cost.estimate) is not None
                and (y := quality.estimate) is not None
            ):
                axes.plot([cost.low, cost.high], [y, y], color=colour, linewidth=1.2)  # type: ignore[arg-type]
                axes.plot([x, x], [quality.low, quality.high], color=colour, linewidth=1.2)  # type: ignore[arg-type]
                mark = Mark(x, y, f"{arm.name}: {y:.1%} at ${x:.2f}")
                drawing.marks([mark], color=colour, marker=marker, s=60, label=label(arm.name, 16))
        axes.set(xlim=(0, None), ylim=(0, 1.04), xlabel="dollars a trial")
        axes.yaxis.set_major_formatter(PercentFormatter(1))
        axes.grid()
        drawing.legend()
    return Chart(title, drawing.svg)
