"""The slope of a series in which each value builds on the one before."""

import math
from collections.abc import Iterable, Sequence
from itertools import pairwise

from metrics.stats.clusters import TINY
from metrics.stats.estimates import Estimate, t_quantile

Point = tuple[float, float]

_MOST_POINTS = 1000
_STRETCHES = 10
# A line fitted to a random walk varies 6/5 as much as the chord between the walk's ends.
_FIT_VARIANCE = 1.2


def theil_sen(points: Sequence[Point]) -> float | None:
    """The median slope between all pairs. None unless two points differ in x."""
    if len(points) < 2:
        return None
    import numpy  # Many a report has no series, and is built sooner than this is imported.

    x, y = numpy.array(_evenly(points, _MOST_POINTS), dtype=float).T
    run, rise = (numpy.subtract.outer(values, values) for values in (x, y))
    slopes = rise[run > 0] / run[run > 0]
    return float(numpy.median(slopes)) if slopes.size else None


def trend(series: Iterable[tuple[float, float | None]]) -> Estimate:
    """Theil-Sen's slope, leaving out unknown values.

    Its usual interval takes the points for independent, and is far too narrow here. This one takes
    the series for a random walk with drift: it cuts it into stretches, and asks how much their
    changes differ from what the slope predicts. Where none does, there is no interval.
    """
    points = sorted(((x, y) for x, y in series if y is not None), key=lambda point: point[0])
    slope = theil_sen(points)
    if slope is None or len({x for x, _ in points}) < 3:
        return Estimate(slope, None, None, len(points))
    knots = _evenly(points, _STRETCHES + 1)
    misses = [y1 - y0 - slope * (x1 - x0) for (x0, y0), (x1, y1) in pairwise(knots)]
    if max(map(abs, misses)) <= TINY:
        return Estimate(slope, None, None, len(points))
    degrees, span = len(misses) - 1, points[-1][0] - points[0][0]
    variance = _FIT_VARIANCE * math.fsum(miss**2 for miss in misses) * len(misses) / degrees
    # Rounded, so that SciPy's version has no say in a stored run's figures.
    margin = round(t_quantile(degrees), 6) * math.sqrt(variance) / span
    return Estimate(slope, slope - margin, slope + margin, len(points))


def _evenly(points: Sequence[Point], most: int) -> Sequence[Point]:
    if len(points) <= most:
        return points
    return [points[round(n * (len(points) - 1) / (most - 1))] for n in range(most)]
