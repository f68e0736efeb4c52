"""Whether a run's code decayed, in plain words and with its uncertainty."""

from collections.abc import Iterator

from runner.reports.figures import bounds, figure, points
from runner.reports.views.vigilance import summary_of
from runner.scoring.codebase import CLEAR_CHANGE
from runner.scoring.metrics import PRIMARY
from runner.scoring.run_results import Decay, RunReport

_VERDICTS = {
    "decayed": "The code decayed.",
    "improved": "The code improved.",
    "no_clear_change": "The code shows no clear decay.",
}


def answer(report: RunReport) -> str:
    decay = report.decay
    if report.summary.not_measured == report.summary.checkpoints:
        return "Nothing was measured, so nothing is known about this agent."
    verdict = _VERDICTS.get(decay.verdict, f"There is no verdict on decay: {decay.reason}.")
    return " ".join([verdict, *_evidence(decay)])


def _evidence(decay: Decay) -> Iterator[str]:
    ends = f"went from {figure(decay.first, '.1%')} to {figure(decay.last, '.1%')}"
    if decay.trials == 1:
        yield f"Its share of sound lines {ends}."
    elif decay.trials:
        yield f"On average, its share of sound lines {ends}: {points(decay.change)}."
        size = f"{CLEAR_CHANGE * 100:g} points or more"
        yield f"It fell by {size} in {decay.decayed} of {decay.trials} trials."
    if decay.trials and decay.missing:
        yield f"That leaves out {decay.missing} of the run's trials, for want of a figure."


def details(report: RunReport) -> Iterator[str]:
    rate = report.decay.rate
    if rate.estimate is not None:
        basis = "in one trial" if report.decay.trials == 1 else f"over {report.decay.over}"
        yield f"For each amendment, that share moves by {points(rate)}, {basis}."
    tests = report.statistics.metrics[report.statistics.pass_rate]
    if tests.estimate is not None:
        interval = "" if tests.low is None else f" (95%: {bounds(tests.low, tests.high, '.1%')})"
        floor = "not measured" if tests.noise_floor is None else figure(tests.noise_floor, ".1%")
        passed = figure(tests.estimate, ".1%")
        which = "tests" if report.statistics.pass_rate == PRIMARY else "new tests"
        yield f"It passed {passed} of the {which}{interval}. The noise floor is {floor}."
    if report.vigilance:
        yield summary_of(report.vigilance)
    if gaps := report.summary.not_measured:
        yield f"{gaps} of {report.summary.checkpoints} checkpoints were not measured."
