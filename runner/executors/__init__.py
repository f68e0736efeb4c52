"""Where trials run. `Executor` is the extension point."""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec

from runner.errors import RunError
from runner.executors.protocol import Executor, LocalExecutor, Task

__all__ = ["Executor", "Task", "open_executor"]


@contextmanager
def open_executor(choice: str, jobs: int | None) -> Iterator[Executor]:
    """`choice` is a value of --executor."""
    if choice == "local":
        yield LocalExecutor(jobs or 1)
        return
    if not find_spec("distributed"):
        raise RunError("--executor dask needs an extra. In a clone: uv tool install '.[dask]'")
    from runner.executors.cluster import joined

    with joined(choice.partition(":")[2], jobs) as executor:
        yield executor
