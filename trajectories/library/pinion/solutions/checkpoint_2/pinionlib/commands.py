"""The commands. Each returns the lines to print."""

from pinionlib import reports
from pinionlib.faults import Fault
from pinionlib.lockfile import changes, read_lock, strike, write_lock
from pinionlib.model import Graph
from pinionlib.resolver import find_answer


def _graph(guide: Graph) -> Graph:
    return find_answer(guide).graph()


def _relock(old: Graph, guide: Graph) -> list[str]:
    new = _graph(guide)
    write_lock(new)
    return changes(old, new)


def resolve() -> list[str]:
    return reports.listing(_graph(read_lock()))


def why(name: str) -> list[str]:
    return reports.explanation(_graph(read_lock()), name)


def lock() -> list[str]:
    old = read_lock()
    return _relock(old, old)


def update(names: list[str]) -> list[str]:
    old = read_lock()
    return _relock(old, strike(old, names) if names else {})


def check() -> list[str]:
    old = read_lock()
    if _graph(old) != old:
        raise Fault("stale-lock", "the lock does not record the answer")
    return []
