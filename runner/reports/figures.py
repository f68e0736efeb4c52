"""Figures in words and digits, and what each metric is called."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from metrics.stats.estimates import Estimate

UNKNOWN = "-"


class MetricStyle(NamedTuple):
    """A metric's name for a reader, and the format of its values."""

    label: str
    form: str


STYLES = {
    "strict_pass_rate": MetricStyle("strict pass rate", ".1%"),
    "isolated_pass_rate": MetricStyle("isolated pass rate", ".1%"),
    "core_pass_rate": MetricStyle("core pass rate", ".1%"),
    "solved": MetricStyle("solve rate", ".0%"),
    "isolated_solved": MetricStyle("isolated solve rate", ".0%"),
    "core_solved": MetricStyle("core solve rate", ".0%"),
    "vigilance": MetricStyle("vigilance", ".1f"),
    "sound_share": MetricStyle("sound share", ".1%"),
    "erosion": MetricStyle("erosion", ".3f"),
    "verbosity": MetricStyle("verbosity", ".3f"),
    "eroded_mass": MetricStyle("eroded mass", ",.0f"),
    "depreciation_rate": MetricStyle("sound share's change per amendment", ".1%"),
    "erosion_slope": MetricStyle("erosion's change per amendment", ".3f"),
    "verbosity_slope": MetricStyle("verbosity's change per amendment", ".3f"),
    "decay_share": MetricStyle("trials that decay", ".0%"),
    "source_lines_added": MetricStyle("lines added", ",.1f"),
    "worn_lines_added": MetricStyle("worn lines added", ",.1f"),
    "eroded_mass_added": MetricStyle("eroded mass added", ",.1f"),
    "functions_made_worse": MetricStyle("functions made worse", ",.2f"),
    "cost": MetricStyle("dollars a checkpoint", ".3f"),
    "billed_cost": MetricStyle("dollars a trial", ".2f"),
    "cost_slope": MetricStyle("change in dollars per amendment", ".3f"),
    "seconds": MetricStyle("seconds a checkpoint", ",.0f"),
    "tokens": MetricStyle("tokens a checkpoint", ",.0f"),
    "tokens_per_second": MetricStyle("tokens a second", ",.1f"),
    "joules": MetricStyle("joules a checkpoint", ",.0f"),
    "tokens_per_joule": MetricStyle("tokens a joule", ",.3f"),
    "idle_watts": MetricStyle("idle watts", ",.0f"),
    "accelerator_memory": MetricStyle("accelerator's MiB", ",.0f"),
}


def figure(value: float | None, form: str) -> str:
    """A value in this format. A share that falls short of the whole is never rounded up to it."""
    if value is None:
        return UNKNOWN
    if form.endswith("%") and value < 1:
        value = min(value, 1 - 0.01 / 10 ** int(form[-2]))
    return _formatted(value, form)


def percent(share: float | None) -> str:
    """A share as a percentage. Rounded, but never to all or nothing."""
    return figure(share and max(share, 0.01), ".0%")


def all_of(names: Sequence[str], word: str = "and") -> str:
    return f" {word} ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def dollars(cost: float | None) -> str:
    return UNKNOWN if cost is None else f"${cost:,.{2 if cost >= 0.1 else 4}f}"


def points(share: Estimate) -> str:
    """A change in a share, in percentage points."""
    return interval(share.scaled(100), "+.1f", " points")


def interval(value: Estimate, form: str, unit: str = "") -> str:
    if value.estimate is None:
        return UNKNOWN
    span = "no interval" if value.low is None else f"95%: {bounds(value.low, value.high, form)}"
    return f"{_formatted(value.estimate, form)}{unit} ({span})"


def bounds(low: float | None, high: float | None, form: str) -> str:
    if low is None or high is None:
        return UNKNOWN
    return f"{_formatted(low, form)} to {_formatted(high, form)}"


def _formatted(value: float, form: str) -> str:
    """The value in this format, with no minus before what rounds to zero."""
    return format(value, re.sub(r"^\+?(?=.*[f%]$)", r"\g<0>z", form))
