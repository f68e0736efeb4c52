"""Measurements of a snapshot: `grading` runs hidden tests, and `source` reads the code."""

from metrics.errors import MeasureError
from metrics.source.measuring import measure
from metrics.source.results import Measurement

__all__ = ["MeasureError", "Measurement", "measure"]
