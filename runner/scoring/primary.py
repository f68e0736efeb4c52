"""The metric that decides, where nobody has chosen one."""

from runner.scoring.metrics import PRIMARY
from runner.scoring.stored_run import StoredRun


def default_primary(*, has_suite: bool) -> str:
    """The strict rate, but not for a project's own suite, most of which passes with no work."""
    return "isolated_pass_rate" if has_suite else PRIMARY


def primary_for(*runs: StoredRun) -> str:
    origins = [origin for run in runs for origin in run.manifest.origins.values()]
    return default_primary(has_suite=any(origin.has_suite for origin in origins))
