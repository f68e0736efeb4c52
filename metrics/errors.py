"""Errors of the metrics."""


class MeasureError(Exception):
    """Bad input to `measure`, `history` or `gate`. The message names the path and the fix."""


class GraderError(Exception):
    """The hidden tests could not be run. This says nothing about the solution."""


class BrokenTests(GraderError):
    """The trajectory's own tests cannot be installed or collected, so a retry cannot help."""
