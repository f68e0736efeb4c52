"""The views of two runs, and of a plan."""

from collections.abc import Iterator

from runner.comparing.model import Comparison
from runner.plans.verdicts import PlanReport
from runner.reports import comparison_table, plan_table
from runner.reports.sharing import LEFT_OUT
from runner.reports.stored import StoredRun
from runner.reports.view import Json, View, listed
from runner.reports.views import statistics_rows

Runs = dict[str, StoredRun]


def comparison_view(runs: Runs, comparison: Comparison, *, share: bool) -> View:
    def html() -> str:
        from runner.reports.html.comparison_page import comparison_page

        return comparison_page(runs, comparison, share=share).render()

    return View(
        lambda: comparison.model_dump(mode="json"),
        {
            "differences": listed("differences", "by_trajectory"),
            "statistics": lambda data: _of_arms([data["a"], data["b"]]),
        },
        lambda: comparison_table.comparison_table(comparison),
        html,
    )


def plan_view(runs: Runs, report: PlanReport, *, share: bool) -> View:
    report = report.model_copy(update={"stopped": report.stopped and LEFT_OUT}) if share else report

    def html() -> str:
        from runner.reports.html.comparison_page import plan_page

        return plan_page(runs, report, share=share).render()

    return View(
        lambda: report.model_dump(mode="json"),
        {
            "differences": _of_comparisons,
            "bars": listed("bars"),
            "statistics": lambda data: _of_arms(data["arms"]),
        },
        lambda: plan_table.plan_table(report),
        html,
    )


def _of_arms(arms: list[Json]) -> Iterator[Json]:
    return (
        {"arm": arm["name"], **row} for arm in arms for row in statistics_rows(arm["statistics"])
    )


def _of_comparisons(data: Json) -> Iterator[Json]:
    for each in data["comparisons"]:
        arms = {"arm": each["a"]["name"], "control": each["b"]["name"]}
        yield from ({**arms, **row} for row in listed("differences", "by_trajectory")(each))
