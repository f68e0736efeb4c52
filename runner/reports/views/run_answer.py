"""What a run was for, what it found, and how sure that is, in plain words."""

from collections.abc import Iterator
from typing import Literal

from metrics.stats.estimates import Estimate
from metrics.wording import counted
from runner.reports.document import Header
from runner.reports.figures import STYLES, bounds, dollars, figure, percent, points
from runner.reports.views import footprint, vigilance_answer
from runner.reports.views.caveats import leading_warnings
from runner.scoring.assessment import ENOUGH_TRAJECTORIES
from runner.scoring.codebase import CLEAR_CHANGE
from runner.scoring.metrics import PRIMARY
from runner.scoring.run_results import Aggregate, Decay, RunReport

Topic = Literal["vigilance", "tests", "decay"]

SCRIPTED = "This agent is scripted: it plays back prepared code, and says nothing about any model."
_VERDICTS = {
    "decayed": "The code decayed",
    "improved": "The code improved",
    "no_clear_change": "The code shows no clear decay",
}
_TIMES = {1: "once", 2: "twice"}


def run_header(report: RunReport) -> Header:
    model = f" with {report.model}" if report.model else ""
    subject, warnings = f"{report.agent}{model}", leading_warnings(all_warnings(report))
    if report.summary.not_measured == report.summary.checkpoints:
        answer = "Nothing was measured, so nothing is known about this agent."
        return Header(subject, answer, warnings=warnings)
    topic = _topic(report)
    findings: dict[Topic, list[str]] = {
        "vigilance": list(vigilance_answer.answer(report.vigilance)) if report.vigilance else [],
        "tests": list(_tests(report)),
        "decay": list(_decay(report, is_leading=topic == "decay")),
    }
    return Header(
        subject=subject,
        answer=" ".join(findings.pop(topic)),
        certainty=_certainty(report, topic),
        details=[" ".join(said) for said in findings.values() if said],
        warnings=warnings,
        tiles=list(_tiles(report)),
    )


def all_warnings(report: RunReport) -> list[str]:
    gaps, whole = report.summary.not_measured, report.summary.checkpoints
    lacking = f"There is no result for {gaps} of its {whole} checkpoints, which are in no figure."
    return [*[SCRIPTED] * report.scripted, *[lacking] * (0 < gaps < whole), *report.warnings]


def _pass_rate(report: RunReport) -> Aggregate:
    return report.statistics.metrics[report.statistics.pass_rate]


def _which_tests(report: RunReport) -> str:
    return "tests" if report.statistics.pass_rate == PRIMARY else "new tests"


def _topic(report: RunReport) -> Topic:
    """What to lead with. Tidy code is no result where it does not do the job."""
    if report.vigilance and report.vigilance.score is not None:
        return "vigilance"
    if _failure(report):
        return "tests"
    if report.vigilance:
        return "vigilance"
    # A few amendments hardly move a share of a whole project.
    is_project = report.statistics.pass_rate != PRIMARY and report.decay.verdict != "decayed"
    has_rate = _pass_rate(report).estimate is not None
    return (
        "tests" if has_rate and (is_project or report.decay.verdict == "not_measured") else "decay"
    )


def _failure(report: RunReport) -> str | None:
    rate, which = _pass_rate(report), _which_tests(report)
    if rate.estimate is None:
        return None
    if not rate.estimate:
        return f"The agent passed none of the {which}"
    if rate.estimate < 1 and rate.estimate <= (rate.noise_floor or 0):
        return f"The agent passed no more of the {which} than one with no skill"
    return f"The agent failed most of the {which}" if rate.estimate < 0.5 else None


def _tests(report: RunReport) -> Iterator[str]:
    rate, summary = _pass_rate(report), report.summary
    if failure := _failure(report):
        yield f"{failure}{', and its code decayed' * (report.decay.verdict == 'decayed')}."
    if rate.estimate:
        scored = counted(summary.checkpoints - summary.not_measured, "checkpoint")
        solved = f"{summary.solved} of {scored}"
        share = f"{percent(rate.estimate)} of the {_which_tests(report)} on average"
        yield f"{'It' if failure else 'The agent'} passed {share}, and solved {solved}."
    if rate.estimate and rate.noise_floor is not None:
        yield f"The noise floor is {percent(rate.noise_floor)}."
    if (lost := _lost(report)) and _topic(report) != "decay":
        yield f"{lost.capitalize()}."
    if summary.cost is not None:
        yield f"The run cost {dollars(summary.cost)}."


def _lost(report: RunReport) -> str:
    graded = (row for row in report.checkpoints if row.status == "graded" and not row.revelation)
    last = {(row.trajectory, row.trial): row.regressed or () for row in graded}
    if not (lost := sum(map(len, last.values()))):
        return ""
    where = f", in {sum(map(bool, last.values()))} of {len(last)} trials" * (len(last) > 1)
    return f"in the end the agent fails {counted(lost, 'test')} that it once passed{where}"


def _decay(report: RunReport, *, is_leading: bool) -> Iterator[str]:
    decay, lost = report.decay, _lost(report) * is_leading
    yield from _verdict(report, lost)
    yield from _sound_share(decay, has_interval=not is_leading)
    if lost and decay.verdict == "decayed":
        yield f"{lost.capitalize()}."
    if report.statistics.pass_rate != PRIMARY:
        yield from footprint.against_reference([r for r in report.checkpoints if not r.revelation])


def _verdict(report: RunReport, lost: str) -> Iterator[str]:
    decay = report.decay
    if decay.verdict == "not_measured":
        yield f"There is no verdict on decay: {decay.reason}."
    elif decay.verdict != "decayed":
        yield f"{_VERDICTS[decay.verdict]}{f', but {lost}' if lost else ''}."
    elif not _failure(report):
        yield f"{_VERDICTS[decay.verdict]}."


def _sound_share(decay: Decay, *, has_interval: bool) -> Iterator[str]:
    ends = f"went from {figure(decay.first, '.1%')} to {figure(decay.last, '.1%')}"
    if decay.trials == 1:
        yield f"The share of sound lines {ends}."
    elif decay.trials:
        change = f": {points(decay.change)}" * has_interval
        yield f"On average, the share of sound lines {ends}{change}."
        size = f"{CLEAR_CHANGE * 100:g} points or more"
        yield f"It fell by {size} in {decay.decayed} of {decay.trials} trials."
    if decay.trials and decay.missing:
        yield f"That leaves out {decay.missing} of the run's trials, for want of a figure."


def _certainty(report: RunReport, topic: Topic) -> str:
    name, found, form, unit = _leading_figure(report, topic)
    is_over_trials = topic == "decay" and report.decay.over == "trials"
    count = min(found.n, 1) if is_over_trials else found.n
    if not count:
        return ""
    trials = max(each.trial for each in report.starts)
    tried = f"tried {_TIMES.get(trials, f'{trials} times')}{' each' * (count > 1)}"
    basis = f"{counted(count, 'trajectory')}, {tried}"
    opening = (
        "This rests on" if count >= ENOUGH_TRAJECTORIES else "This is weak evidence, from only"
    )
    if found.low is None:
        return f"{opening} {basis}, and says little about other tasks."
    scope = "on this task" if is_over_trials else "on similar tasks"
    span = f"{bounds(found.low, found.high, form)}{unit}"
    return f"{opening} {basis}: {scope}, {name} is likely to be {span} (a 95% interval)."


def _leading_figure(report: RunReport, topic: Topic) -> tuple[str, Estimate, str, str]:
    """Its name, its value, its format and its unit."""
    statistics = report.statistics
    if topic == "decay":
        return "the change", report.decay.change.scaled(100), "+.1f", " points"
    if topic == "vigilance":
        return "the score", statistics.estimate_of("vigilance"), ".0f", ""
    return "the pass rate", statistics.estimate_of(statistics.pass_rate), ".0%", ""


def _tiles(report: RunReport) -> Iterator[tuple[str, str]]:
    metrics = report.statistics.metrics
    meanings = {
        "vigilance": "vigilance, of 100",
        report.statistics.pass_rate: f"of the {_which_tests(report)} pass, on average",
        "erosion": "mean erosion over all checkpoints",
        "verbosity": "mean verbosity over all checkpoints",
    }
    for name in filter(metrics.get, meanings):
        yield figure(metrics[name].estimate, STYLES[name].form), meanings[name]
    if cost := metrics.get("billed_cost"):
        yield dollars(cost.estimate), "mean cost of a trial"
