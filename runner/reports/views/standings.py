"""A run's trajectories, or the trials of its only one, from the worst to the best."""

from collections.abc import Iterator

from runner.reports.document import Block, Column, Table, Text
from runner.reports.figures import UNKNOWN, figure, percent
from runner.reports.views.links import EvidenceLinks
from runner.scoring.metrics import PRIMARY
from runner.scoring.run_results import RunReport, Standing


def standings_blocks(report: RunReport, links: EvidenceLinks | None = None) -> Iterator[Block]:
    """The table and its legend. A run of one trial has none."""
    if len(report.standings) < 2:
        return
    worst = {each.trajectory: each for each in reversed(report.standings)}
    by_trial, has_repeats = len(worst) == 1, len(worst) < len(report.standings)
    tests = "tests passed" if report.statistics.pass_rate == PRIMARY else "new tests passed"
    titles = [*["vigilance"] * bool(report.vigilance), tests, "sound share"]
    first = Column("trial" if by_trial else "trajectory", joiner="\n", is_prose=True)
    table = Table([first, *(Column(each, is_right=True, wraps=False) for each in titles)], gap=2)
    for each in report.standings:
        if by_trial or worst[each.trajectory] is each:
            score = [figure(each.vigilance, ".1f")] * bool(report.vigilance)
            name = _name(each, links, has_repeats=has_repeats)
            table.add_row(
                [name, Text(_reasons(each))], *score, percent(each.pass_rate), _ends(each)
            )
    yield table
    yield Text(_legend(report, shows_worst=has_repeats and not by_trial), "muted")


def _name(each: Standing, links: EvidenceLinks | None, *, has_repeats: bool) -> Text:
    name = f"{each.trajectory}, trial {each.trial}" if has_repeats else each.trajectory
    return Text(name, "strong", links.of_details(each.trajectory, each.trial) if links else None)


def _reasons(each: Standing) -> str:
    said = "; ".join(each.reasons) or "no fault was found"
    return f"{said[0].upper()}{said[1:]}."


def _ends(each: Standing) -> str:
    if each.first_sound_share is None:
        return UNKNOWN
    return f"{percent(each.first_sound_share)} to {percent(each.last_sound_share)}"


def _legend(report: RunReport, *, shows_worst: bool) -> str:
    order = "vigilance, then by tests passed" if report.vigilance else "tests passed"
    return (
        f"The worst comes first: by {order}, which is a mean over the checkpoints, and then by the "
        "change in the sound share from the first code to the last."
    ) + " Each trajectory shows its worst trial." * shows_worst
