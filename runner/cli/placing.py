"""The options of `run` that say where and how fast it goes, and change no score."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from runner.agents import Options

PLACING = ("executor", "jobs", "per_endpoint", "retries")


@contextmanager
def placed(given: dict[str, Any]) -> Iterator[tuple[dict[str, Any], "Options"]]:
    """Takes them out of `given`. Yields fields of a RunRequest, and the agent's share of them."""
    from runner.agents import Options
    from runner.commons import Commons
    from runner.executors import open_executor

    choice, jobs, per_endpoint, retries = map(given.pop, PLACING)
    with open_executor(choice, jobs) as executor:
        fields = {"executor": executor, "commons": Commons(executor.capacity, per_endpoint)}
        yield fields, Options(retries=retries, needs_key=not choice.startswith("dask:"))
