"""The choices of a job's matrix in GitHub Actions."""

from itertools import islice, product
from typing import Any

from sabotage.audit.discovery.expressions import Context
from sabotage.audit.discovery.found import listed, mapping

# GitHub's own limit.
_MOST = 256

Choice = dict[Any, Any]


def choices(job: dict[Any, Any], context: Context) -> list[Choice]:
    """Each combination, after `exclude` and `include`. Raises Unknown."""
    given = mapping(context.filled(mapping(job.get("strategy")).get("matrix")))
    axes = {name: listed(context.filled(values)) for name, values in given.items()}
    excluded, included = (list(map(mapping, axes.pop(key, []))) for key in ("exclude", "include"))
    every = (dict(zip(axes, values, strict=True)) for values in product(*axes.values()))
    kept = [c for c in islice(every, _MOST) if c and not any(_fits(e, c, axes) for e in excluded)]
    return _including(kept, included, axes) or [{}]


def _including(kept: list[Choice], included: list[Choice], axes: Choice) -> list[Choice]:
    added = []
    for entry in included:
        fitting = [choice for choice in kept if _fits(entry, choice, axes)]
        for choice in fitting:
            choice.update(entry)
        added += [] if fitting else [entry]
    return kept + added


def _fits(entry: Choice, choice: Choice, axes: Choice) -> bool:
    return all(choice[name] == value for name, value in entry.items() if name in axes)
