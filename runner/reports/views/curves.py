"""A metric by checkpoint, for one run or several, with its baselines."""

from collections.abc import Collection, Mapping

from runner.reports.charts import CurveChart, Mark, Series
from runner.reports.document import ChartRow, Table
from runner.reports.figures import STYLES, bounds, figure
from runner.reports.views.evidence import EvidenceLinks
from runner.scoring.curves import baseline_curves, curve_rows, mean_curve
from runner.scoring.metrics import PRIMARY
from runner.scoring.run_results import SourceRow

CURVES = {
    PRIMARY: "Tests that pass",
    "erosion": "Erosion (lower is better)",
    "verbosity": "Verbosity (lower is better)",
}
LEGEND = (
    "Each dot is one trial's checkpoint, and leads to its evidence. A line is their mean, and a "
    "band its 95% interval, across trajectories or else across one trajectory's trials. A cross "
    "under the axis has no figure, which is not zero."
)


def curves(arms: Mapping[str, EvidenceLinks], names: Collection[str]) -> ChartRow:
    """A chart for each of the curves, over the trajectories of these `names`."""
    return ChartRow([_curve(metric, arms, names) for metric in CURVES])


def _curve(metric: str, arms: Mapping[str, EvidenceLinks], names: Collection[str]) -> CurveChart:
    series, form = [], STYLES[metric].form
    for name, links in arms.items():
        rows = curve_rows(links.run, metric, names)
        series.append(
            Series(name, mean_curve(rows, metric), [_mark(r, metric, links) for r in rows])
        )
    baselines = baseline_curves(next(iter(arms.values())).run, metric, names)
    named = {each.name: each.means for each in series}
    named |= {f"({name})": means for name, means in baselines.items()}
    table = Table.of(["series"], ["#", "mean", "95% interval"])
    for name, means in named.items():
        for number, each in means.items():
            cells = figure(each.estimate, form), bounds(each.low, each.high, form)
            table.add_row(name, str(number), *cells)
    return CurveChart(CURVES[metric], table, series, baselines, is_percent=metric == PRIMARY)


def _mark(row: SourceRow, metric: str, links: EvidenceLinks) -> Mark:
    value = getattr(row, metric)
    shown = "no figure" if value is None else figure(value, STYLES[metric].form)
    says = f"{row.trajectory}, trial {row.trial}, #{row.checkpoint}: {shown}"
    # The starter has no evidence of its own, and the first turn's shows what became of it.
    return Mark(
        row.checkpoint, value, says, links.of(row.trajectory, row.trial, row.checkpoint or 1)
    )
