"""What the observing copies of Python tests call. It imports nothing of Longwatch."""

from __future__ import annotations

import functools
import hashlib
import json
import os
import random
import re
import signal
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import SimpleNamespace
from typing import Any

_MOST_CASES, _MOST_SEEN = 3, 40
_LONGEST = int(os.environ.get("OBSERVED_LENGTH", "500"))
_CPU_SECONDS = 0.3
_LITERALS = (str, bytes, int, float, bool, type(None), list, tuple, dict, set)
_UNSTEADY = re.compile(r"0x[0-9a-fA-F]{6,}|/\S*pytest-of-[^/]*/[^/]*/[^/\s'\"]*|tmp\w{8}\b")

_cases: Counter[object] = Counter()
_run = SimpleNamespace(seen=[], inputs={}, site=None, variant=0, key="", varied="", new={})


class _TooSlow(BaseException):
    pass


def observed(variants: int, variable: str) -> Callable[[Callable[..., Any]], Callable[..., None]]:
    """A decorator that runs a test once for each variant, and records what each saw."""

    def decorate(test: Callable[..., Any]) -> Callable[..., None]:
        @functools.wraps(test)
        def run(*args: Any, **kwargs: Any) -> None:
            name = os.environ["PYTEST_CURRENT_TEST"].rpartition(" ")[0]
            path, _run.inputs = os.environ[variable], {}
            _cases[test] += 1
            given = {key: repr(each) for key, each in kwargs.items() if type(each) in _LITERALS}
            for variant in range(variants if _cases[test] <= _MOST_CASES else 0):
                is_quick = _attempt(functools.partial(test, *args, **kwargs), name, variant)
                seen = _run.seen[:_MOST_SEEN]
                record = {"test": name, "variant": variant, "varied": _run.varied, "seen": seen}
                record["inputs"] = {**given, **_run.new}
                with open(path, "a", encoding="utf-8") as file:  # noqa: PTH123 - tests patch Path
                    file.write(json.dumps(record) + "\n")
                if not _run.inputs or not (is_quick or variant):
                    return

        return run

    return decorate


def _attempt(test: Callable[[], Any], name: str, variant: int) -> bool:
    """Run one variant. False if it took too long."""
    _run.variant, _run.key, _run.seen, _run.varied = variant, f"{name}/{variant}", [], ""
    _run.new = {}
    _run.site = random.Random(_run.key).choice(sorted(_run.inputs)) if variant else None
    signal.signal(signal.SIGVTALRM, _give_up)
    try:
        try:
            signal.setitimer(signal.ITIMER_VIRTUAL, _CPU_SECONDS, _CPU_SECONDS)
            test()
        finally:
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)
    except _TooSlow:
        _run.seen.append("raises Timeout")
        return False
    except BaseException as error:
        _run.seen.append(_raised(error))
        return not str(error).startswith("Timeout")
    return True


def _give_up(*_: object) -> None:
    raise _TooSlow


def see(*values: object) -> None:
    _run.seen += [_short(_shown(value)) for value in values]


@contextmanager
def raising() -> Iterator[SimpleNamespace]:
    """What stands in for a block that expects an error."""
    caught = SimpleNamespace(match=lambda pattern: True, value=None, exception=None, type=None)
    try:
        yield caught
    except (Exception, SystemExit) as error:
        caught.value, caught.exception, caught.type = error, error, type(error)
        _run.seen.append(_raised(error))
    else:
        _run.seen.append("no error")


def vary(site: int, value: Any) -> Any:
    """An argument, changed if this variant has drawn its site."""
    if _run.site is None and _can_vary(value):
        _run.inputs[site] = None
    if site != _run.site or not _can_vary(value):
        return value
    changed = _varied(value, random.Random(f"{_run.key}/how"))
    _run.varied = f"{_short(repr(changed), 60)} for {_short(repr(value), 60)}"
    _run.new = {str(site): repr(changed)}
    return changed


def _can_vary(value: object) -> bool:
    if type(value) in (list, tuple) and isinstance(value, (list, tuple)):
        return 0 < len(value) < 50 and all(type(each) in (str, int) for each in value)
    return type(value) in (str, int, bool, float) and len(str(value)) < 5000


def _varied(value: Any, chance: random.Random) -> Any:
    if isinstance(value, bool):
        return not value
    if isinstance(value, str):
        return _varied_text(value, chance)
    if type(value) in (int, float):
        near = dict.fromkeys([value + 1, value - 1, value * 0, -value or -1, value * 2])
        others = [each for each in near if each != value] or [0]
        return others[_run.variant % len(others)]
    items, place = list(value), chance.randrange(len(value))
    item = items[place]
    items[place : place + 1] = chance.choice([[], [item, item], *[[_varied(item, chance)]] * 3])
    return type(value)(items)


def _varied_text(text: str, chance: random.Random) -> str:
    pieces = re.findall(r"\w+|\W", text) or [""]
    place = chance.randrange(len(pieces))
    piece, other = pieces[place], chance.choice(pieces)
    mark = chance.choice(" \n\t-_.,:=/\\'\"0")
    pieces[place] = chance.choice(
        ["", piece * 2, piece.swapcase(), other, piece + mark, mark + piece, piece + other]
    )
    whole = ["", f" {text} ", text.upper(), "".join(pieces[:place]), text * 2]
    return chance.choice(whole) if chance.random() < 0.25 else "".join(pieces)


def _shown(value: object) -> str:
    """A value as its users see it. Private state is left out, since a refactoring may change it."""
    try:
        return type(value).__name__ if type(value).__repr__ is object.__repr__ else repr(value)
    except Exception as error:
        return _raised(error)


def _raised(error: BaseException) -> str:
    try:
        return _short(f"raises {type(error).__name__}: {error}")
    except Exception:
        return f"raises {type(error).__name__}"


def _short(text: str, length: int = _LONGEST) -> str:
    text = _UNSTEADY.sub("*", text).encode(errors="backslashreplace").decode()
    if len(text) <= length:
        return text
    return f"{text[:length]}... ({hashlib.sha256(text.encode()).hexdigest()[:8]})"
