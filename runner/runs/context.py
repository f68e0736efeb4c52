"""What all the runs of one command have in common."""

import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass, field
from importlib.util import find_spec

from runner.errors import RunError
from runner.progress import Progress
from runner.runs.executors.protocol import Executor, LocalExecutor
from runner.runs.requests import ExecutionRequest
from runner.runs.resources import SharedResources


@dataclass(frozen=True)
class RunContext:
    """The means by which runs are carried out. Setting `cancel` stops them all.

    `needs_key` is False on a machine that takes no turn itself.
    """

    progress: Progress
    executor: Executor = field(default_factory=lambda: LocalExecutor(1))
    resources: SharedResources = field(default_factory=SharedResources)
    cancel: threading.Event = field(default_factory=threading.Event)
    needs_key: bool = True


@contextmanager
def open_context(request: ExecutionRequest, progress: Progress) -> Iterator[RunContext]:
    with _open_executor(request) as executor:
        resources = SharedResources(executor.capacity, request.per_endpoint)
        is_remote = request.executor.startswith("dask:")
        yield RunContext(progress, executor, resources, needs_key=not is_remote)


def _open_executor(request: ExecutionRequest) -> AbstractContextManager[Executor]:
    if request.executor == "local":
        return nullcontext(LocalExecutor(request.jobs or 1))
    if not find_spec("distributed"):
        raise RunError("--executor dask needs an extra. In a clone: uv tool install '.[dask]'")
    from runner.runs.executors.cluster import open_cluster

    return open_cluster(request.executor.partition(":")[2], request.jobs)
