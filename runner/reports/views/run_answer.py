"""Whether a run's code decayed, in plain words and with its uncertainty."""

from collections.abc import Iterator

from runner.reports.figures import figure, points
from runner.reports.views.vigilance import summary_of
from runner.scoring.decay import decay_of, decay_rate
from runner.scoring.metrics import PRIMARY
from runner.scoring.run_results import RunReport


def answer(report: RunReport) -> str:
    if report.summary.not_measured == report.summary.checkpoints:
        return "Nothing was measured, so nothing is known about this agent."
    decay = decay_of(report)
    if decay is None:
        return "There is too little readable code to say whether it decayed."
    first, last, fallen = decay.first, decay.last, decay.fallen
    verdict = f"The code decayed in {fallen} of {decay.trials} trials."
    if fallen in (0, decay.trials):
        verdict = "The code decayed." if fallen else "The code did not decay."
    mean = "On average, its" if decay.trials > 1 else "Its"
    return f"{verdict} {mean} share of sound lines went from {first:.1%} to {last:.1%}."


def details(report: RunReport) -> Iterator[str]:
    rate, over = decay_rate(report)
    if rate.estimate is not None:
        basis = "in this one trial" if over == "steps" else f"over {rate.n} {over}"
        yield f"For each amendment, that share moves by {points(rate)}, {basis}."
    tests = report.statistics.metrics[PRIMARY]
    if tests.estimate is not None:
        interval = "" if tests.low is None else f" (95%: {tests.low:.1%} to {tests.high:.1%})"
        floor = "not measured" if tests.noise_floor is None else figure(tests.noise_floor, ".1%")
        yield f"It passed {tests.estimate:.1%} of the tests{interval}. The noise floor is {floor}."
    if report.vigilance:
        yield summary_of(report.vigilance)
    if gaps := report.summary.not_measured:
        yield f"{gaps} of {report.summary.checkpoints} checkpoints were not measured."
