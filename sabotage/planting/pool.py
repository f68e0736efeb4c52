"""Use several cores without letting their timing change a result."""

from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, TypeVar

T = TypeVar("T")
R = TypeVar("R")


def in_order(
    work: Callable[[T], R], items: Iterable[T], workers: int
) -> Generator[tuple[T, R], None, None]:
    """Each item with its result. At most `workers` are taken up before they are asked for."""
    begun: deque[tuple[T, Future[R]]] = deque()
    with ThreadPoolExecutor(workers) as pool:
        for item in items:
            begun.append((item, pool.submit(work, item)))
            if len(begun) == workers:
                oldest, future = begun.popleft()
                yield oldest, future.result()
        for oldest, future in begun:
            yield oldest, future.result()


def all_of(jobs: Iterable[Callable[[], Any]], workers: int) -> list[Any]:
    """The result of each job. A core that is free takes the next."""
    with ThreadPoolExecutor(workers) as pool:
        return [future.result() for future in list(map(pool.submit, jobs))]
