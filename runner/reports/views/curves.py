"""A metric by checkpoint, for one run or several, with its baselines."""

from collections.abc import Collection, Iterator, Mapping

from runner.reports.charts import CurveChart, Mark, Series
from runner.reports.document import Block, ChartRow, Table, Text
from runner.reports.figures import STYLES, bounds, figure
from runner.reports.views.links import EvidenceLinks
from runner.scoring.curves import Curves
from runner.scoring.metrics import METRICS, PRIMARY
from runner.scoring.primary import primary_for
from runner.scoring.run_results import SourceRow

_TITLES = {
    PRIMARY: "Tests that pass",
    "isolated_pass_rate": "New tests that pass",
    "erosion": "Erosion (lower is better)",
    "verbosity": "Verbosity (lower is better)",
}
_LEGEND = (
    "Each dot is one trial's checkpoint, and leads to its evidence. Where dots have no room, "
    "specks stand in. A line is the mean, and a band its 95% interval."
)
_STRETCHED = (
    "The trajectories differ in length. So that each counts all along the line, they are drawn by "
    "progress, and the mean takes each one's nearest checkpoint."
)
_COUNTED = "Where some lack a figure, n says how many trajectories the mean is over from there on."
_PAIRED = "Only checkpoints at which every arm has a figure are drawn."


def curves(arms: Mapping[str, EvidenceLinks], names: Collection[str]) -> Iterator[Block]:
    """The charts of tests and code over the trajectories of these `names`, and their legend."""
    runs = [links.run for links in arms.values()]
    found = [Curves(metric, runs, names) for metric in (primary_for(*runs), "erosion", "verbosity")]
    yield ChartRow([_chart(each, arms) for each in found])
    notes = {_STRETCHED: found[0].is_stretched, _COUNTED: len(names) > 1, _PAIRED: len(arms) > 1}
    yield Text(" ".join([_LEGEND, *filter(notes.get, notes)]), "muted")


def _chart(found: Curves, arms: Mapping[str, EvidenceLinks]) -> CurveChart:
    series = [
        Series(
            name, found.means(links.run), [_mark(r, found, links) for r in found.rows(links.run)]
        )
        for name, links in arms.items()
    ]
    baselines, form = found.baselines(), STYLES[found.metric].form
    named = {each.name: each.means for each in series}
    named |= {f"({name})": means for name, means in baselines.items()}
    over = "trajectories" if len(found.names) > 1 else "trials"
    table = Table.of(["series"], ["at", "mean", "95% interval", over])
    for name, means in named.items():
        for position, each in means.items():
            cells = figure(each.estimate, form), bounds(each.low, each.high, form)
            table.add_row(name, _place(position, found), *cells, str(each.n))
    return CurveChart(
        _TITLES[found.metric],
        table,
        series,
        baselines,
        is_percent=METRICS[found.metric].kind == "tests",
        trajectories=len(found.names),
        by_progress=found.is_stretched,
    )


def _place(position: int, found: Curves) -> str:
    if not position:
        return "starter"
    longest = max(found.lengths.values())
    return f"{(position - 1) / (longest - 1):.0%}" if found.is_stretched else f"#{position}"


def _mark(row: SourceRow, found: Curves, links: EvidenceLinks) -> Mark:
    value = getattr(row, found.metric)
    shown = "no figure" if value is None else figure(value, STYLES[found.metric].form)
    says = f"{row.trajectory}, trial {row.trial}, #{row.checkpoint}: {shown}"
    # The starter has no evidence of its own, and the first turn's shows what became of it.
    link = links.of(row.trajectory, row.trial, row.checkpoint or 1)
    return Mark(found.position(row), value, says, link)
