"""Show a change in behaviour by making the same generated calls before and after it.

No test of the project has a part in this, so a fault that they miss can be proven too.
"""

import inspect
import io
import json
import os
import re
import signal
import sys
import time
from collections.abc import Iterator
from contextlib import redirect_stderr, redirect_stdout, suppress
from itertools import islice
from pathlib import Path
from types import FrameType, ModuleType
from typing import Any

from .answers import Answer, Order, answer
from .arguments import ValueMaker
from .loading import SideEffect, load, restrained

CALLS = 120
_CALL_SECONDS, _MODULE_SECONDS, _SURVEY_SECONDS = 0.5, 20, 200
# These say that the arguments made no sense, and nothing about the function.
_NONSENSE = ("raises TypeError", "raises AttributeError", "raises NotImplementedError")
_UNMADE = "cannot be called"
_ACTS = "goes on to act outside its process"


class _TooSlow(BaseException):
    pass


def survey(order: Order) -> dict[str, dict[str, list[int]]]:
    """For each file, its functions that can be called, and the lines that the calls ran."""
    found, deadline = {}, time.monotonic() + _SURVEY_SECONDS
    for path, constants in order["constants"].items():
        if time.monotonic() > deadline:
            break
        with suppress(BaseException):
            found[path] = _in_child(load(path), constants, order["seed"])
    return found


def record(order: Order) -> list[list[str]]:
    """Each call, what came of it, and the imports that it needs."""
    module = load(order["path"])
    return list(_calls(module, order["function"], order["constants"], order["seed"]))


def compare(order: Order) -> Answer:
    """The answer, and as its `call` the shortest that differs, with its imports and old result.

    That call `acts` if it had to be stopped at a side effect.
    """
    pairs = [
        (call, before, after, imports)
        for (call, before, imports), (_, after, _) in zip(
            order["expected"], record(order), strict=True
        )
        if _makes_sense(before)
    ]
    same = f"{len(pairs)} calls give what they gave before"
    works = any(old == new for _, old, new, _ in pairs)
    if not (differing := [each for each in pairs if each[1] != each[2]]):
        return answer(live=False, works=works, output=same)
    call, old, new, imports = min(differing, key=lambda each: len("".join(each)))
    found = answer(live=True, works=works, output=f"{call} {new}; before, it {old}")
    return {**found, "call": [imports, call, old], "acts": _ACTS in old + new}


def _makes_sense(outcome: str) -> bool:
    return not outcome.startswith((*_NONSENSE, _UNMADE))


def _in_child(module: ModuleType, constants: dict[str, Any], seed: int) -> dict[str, list[int]]:
    """Do some work in a child process.

    A function that exits or hangs then costs only the rest of its own module.
    """
    reading, writing = os.pipe()
    if child := os.fork():
        os.close(writing)
        with os.fdopen(reading) as pipe:
            found = dict(json.loads(line) for line in pipe)
        os.waitpid(child, 0)
        return found
    try:
        signal.setitimer(signal.ITIMER_PROF, _MODULE_SECONDS)
        for name in constants:
            with suppress(BaseException):
                lines = _lines_run(module, name, constants[name], seed)
                os.write(writing, f"{json.dumps([name, lines])}\n".encode())
    finally:
        os._exit(0)


def _lines_run(module: ModuleType, name: str, constants: list[Any], seed: int) -> list[int]:
    kept: set[int] = set()
    latest: set[int] = set()

    def follow(frame: FrameType, event: str, argument: object) -> Any:
        latest.add(frame.f_lineno)
        return follow

    sys.settrace(lambda frame, *_: follow if frame.f_code.co_filename == module.__file__ else None)
    for _, outcome, _ in _calls(module, name, constants, seed):
        kept |= latest if _makes_sense(outcome) else set()
        latest.clear()
    return sorted(kept)


def _calls(module: ModuleType, name: str, constants: list[Any], seed: int) -> Iterator[list[str]]:
    """The results of generated calls. One ends at its first side effect. Raises if one is slow."""
    signal.signal(signal.SIGALRM, _give_up)
    for number in range(CALLS):
        printed, maker = io.StringIO(), ValueMaker(f"{seed}/{name}/{number}", constants)
        signal.setitimer(signal.ITIMER_REAL, _CALL_SECONDS)
        try:
            with restrained(), redirect_stdout(printed), redirect_stderr(printed):
                call, outcome = _call(module, name, maker)
        finally:
            signal.setitimer(signal.ITIMER_REAL, 0)
        outcome += f" and prints {printed.getvalue()!r}" if printed.tell() else ""
        yield [call, outcome, "\n".join(sorted(maker.imports))]


def _give_up(*_: object) -> None:
    raise _TooSlow


def _call(module: ModuleType, name: str, maker: ValueMaker) -> tuple[str, str]:
    try:
        owner, function, form = _bound(module, name, maker)
        bound = maker.arguments(function)
        call = form.replace("(...)", f"({maker.listing(bound)})")
    except (Exception, SystemExit, SideEffect):
        return name, _UNMADE
    before = _shown([owner, *bound.arguments.values()])
    try:
        result = function(*bound.args, **bound.kwargs)
        if isinstance(result, Iterator):
            call = f"list({call})"
            result = [*islice(result, 50)]
        outcome = f"gives {_shown(result)}"
    except (Exception, SystemExit) as error:
        return call, f"raises {type(error).__name__}"
    except SideEffect:
        return call, _ACTS
    after = _shown([owner, *bound.arguments.values()])
    return call, outcome if after == before else f"{outcome} and leaves {after}"


def _bound(module: ModuleType, name: str, maker: ValueMaker) -> tuple[object, Any, str]:
    """A function, or a method with its made-up instance, and the form of a call of it."""
    holder, _, own_name = name.rpartition(".")
    maker.imports.add(f"from {module.__name__} import {holder or name}")
    if not holder or own_name == "__init__":
        return None, getattr(module, holder or name), f"{holder or name}(...)"
    kind = getattr(module, holder)
    member = inspect.getattr_static(kind, own_name)
    if isinstance(member, staticmethod | classmethod):
        return None, getattr(kind, own_name), f"{name}(...)"
    owner = maker.value(kind)
    form = f"{maker.source(owner)}.{own_name}"
    if inspect.isfunction(member):
        return owner, getattr(owner, own_name), f"{form}(...)"
    return owner, lambda: getattr(owner, own_name), form


def _shown(value: object) -> str:
    """The same text in every process, for the same content."""
    if type(value).__repr__ is object.__repr__ and hasattr(value, "__dict__"):
        text = f"{type(value).__name__}({vars(value)})"
    elif type(value) is list and len(value) < 20 and all(each is not value for each in value):
        text = f"[{', '.join(map(_shown, value))}]"
    else:
        text = repr(value)
    return re.sub(r" at 0x[0-9a-f]+", "", text).replace(str(Path.cwd()), ".")[:2000]
