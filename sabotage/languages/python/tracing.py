"""Set the tracer and the probes' pytest plugin up in a folder, and read the tracer's log."""

import json
import shutil
from collections import defaultdict
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import IO, NamedTuple

from sabotage.languages.protocol import ANY_TEST, Line
from sabotage.languages.python import PLUGIN, TRACER
from workspaces.processes import MIB

PLUGIN_NAME = "longwatch_probing"

_MAX_TRACE_BYTES = 256 * MIB


class Trace(NamedTuple):
    """The lines that each test ran, and what the code logged, one message to a line."""

    lines: Mapping[str, set[Line]]
    logged: bytes


def add_plugin(folder: Path, needles: Mapping[str, str], failures: int | None = None) -> None:
    """Put the plugin into a folder. After so many `failures`, it skips the other tests."""
    shutil.copy(PLUGIN, folder / f"{PLUGIN_NAME}.py")
    order = {"needles": dict(needles), "failures": failures}
    (folder / "order.json").write_text(json.dumps(order), encoding="utf-8")
    (folder / "trace").touch()


def add_tracer(folder: Path) -> IO[bytes]:
    """Put the tracer beside the plugin, and open its log before the code can replace that."""
    shutil.copy(TRACER, folder / "sitecustomize.py")
    return (folder / "trace").open("rb")


def read_trace(log: IO[bytes]) -> Trace:
    names, logged = {b"0": ANY_TEST}, dict[bytes, None]()
    lines: dict[str, set[Line]] = defaultdict(set)
    for entry in log.read(_MAX_TRACE_BYTES).split(b"\n"):
        with suppress(ValueError, KeyError):
            number, kind, text = entry.split(b" ", 2)
            if kind == b"test":
                names[number] = text.decode()
                lines.setdefault(names[number], set())
            elif kind == b"log":
                logged[text] = None
            else:
                lines[names[number]].add((text.decode(), int(kind)))
    return Trace(lines, b"\n".join(logged))
