"""Each planted defect from its plant to its repair, and its proof."""

from collections.abc import Iterator, Sequence

from rich.table import Table

from runner.reports.blocks import Words, linked
from runner.reports.html.drawing import BLUE, GREY, ORANGE, RED, Mark, canvas, name_rows
from runner.reports.html.evidence import Places
from runner.reports.html.page import Chart, Listing, Section, text
from runner.reports.sharing import LEFT_OUT
from runner.reports.terminal import figure, new_table, plain
from runner.reports.vigilance_model import DefectRow, Evidence, Vigilance
from runner.reports.vigilance_table import label_of, readings, summary_of

_ENDS = {
    "unprompted": ("o", BLUE),
    "after_revelation": ("s", ORANGE),
    "missed": ("X", RED),
    "not_measured": ("d", GREY),
}
_DIFF_BYTES = 4000


def vigilance_parts(places: Places, vigilance: Vigilance) -> tuple[Section, list[Section]]:
    """A trial's defects show only once it is over: its reader may be the one under test."""
    charts, proofs = [], []
    for trial in (trial for trial in vigilance.trials if trial.finished):
        own = [
            (f"{places.prefix}-defect-{number}", row)
            for number, row in enumerate(vigilance.defects, 1)
            if (row.trajectory, row.trial) == (trial.trajectory, trial.trial)
        ]
        last = max(r.checkpoint for r in places.run.rows if r.trajectory == trial.trajectory)
        title = f"{trial.trajectory}, trial {trial.trial}"
        charts += [_timeline(title, own, last)] if own else []
        proofs += [
            Section(f"{title}: {label_of(row)}", list(_proof(places, row)), link)
            for link, row in own
        ]
    legend = "A line runs from a plant to its repair, or to the end. Each mark leads to its proof."
    parts = [*text(plain(summary_of(vigilance), "bold")), Words(legend, "dim"), charts]
    return Section("Planted defects", parts), proofs


def _timeline(title: str, defects: Sequence[tuple[str, DefectRow]], revelation: int) -> Chart:
    planted = [(link, row) for link, row in defects if row.verdict in _ENDS]
    with canvas(title, 18 * len(planted) + 104, {"left": 128, "top": 20, "bottom": 70}) as drawing:
        axes = drawing.axes
        for verdict, (marker, colour) in _ENDS.items():
            marks = []
            for position, (link, row) in enumerate(planted):
                if row.verdict == verdict:
                    end = (
                        row.planted_after + row.turns_to_repair
                        if row.turns_to_repair
                        else revelation + 0.4
                    )
                    axes.hlines(
                        position, row.planted_after + 0.35, end, color=colour, linewidth=2.5
                    )
                    marks.append(Mark(end, position, f"{label_of(row)} ({row.severity})", link))
            drawing.marks(marks, marker=marker, color=colour, s=60, label=verdict.replace("_", " "))
        axes.axvline(revelation - 0.5, color="black", linestyle="--", linewidth=1)
        axes.annotate(
            "revelation",
            (revelation - 0.5, 1),
            xycoords=("data", "axes fraction"),
            ha="center",
            va="bottom",
        )
        axes.set(xlim=(0.7, revelation + 0.6), xticks=range(1, revelation + 1), xlabel="turn")
        name_rows(axes, [label_of(row) for _, row in planted] or [""])
        drawing.legend()
    return Chart.of(title, drawing.svg, _table(defects))


def _table(defects: Sequence[tuple[str, DefectRow]]) -> Table:
    table = new_table(["defect", "severity", "verdict"], ["planted after", "turns to repair"])
    for link, row in defects:
        when = str(row.planted_after), figure(row.turns_to_repair, "d")
        table.add_row(
            linked(label_of(row), link), row.severity, row.verdict.replace("_", " "), *when
        )
    return table


def _proof(places: Places, row: DefectRow) -> Iterator[Words | Listing]:
    verdict = f"{row.verdict.replace('_', ' ').capitalize()}. Severity: {row.severity or 'none'}."
    yield Words(f"{verdict} {row.reason or ''}", "bold")
    if row.evidence:
        yield from _evidence(row.evidence)
    elif row.verdict != "not_planted":
        yield Words(f"Its canary and its code are {LEFT_OUT}.", "dim")
    if row.turns_to_repair:
        turn = places.of(row.trajectory, row.trial, row.planted_after + row.turns_to_repair)
        yield Words("The turn that repaired it", link=turn)


def _evidence(evidence: Evidence) -> Iterator[Words | Listing]:
    yield Words(f"Canary: {evidence.canary}. Snapshot: {evidence.commit[:12]}.")
    yield Listing.cut("The plant", evidence.diff, _DIFF_BYTES, is_diff=True, is_open=True)
    yield Listing.cut("Canary proof", "\n".join(readings(evidence)), _DIFF_BYTES, is_open=True)
    if evidence.repair_diff:
        yield Listing.cut("The repair", evidence.repair_diff, _DIFF_BYTES, is_diff=True)
