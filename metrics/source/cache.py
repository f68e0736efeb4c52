"""Results on disk, keyed by content. A cache that is broken or read-only only costs time."""

import hashlib
import json
import os
from contextlib import suppress
from functools import cache, cached_property
from io import FileIO
from pathlib import Path
from typing import Any

from metrics.source.facts import FileFacts, Generated, Reading, Span, Unit, Unread
from workspaces.files import cache_root


class DiskCache:
    """JSON values by key. One that is not `enabled` holds nothing, and writes nothing."""

    def __init__(self, name: str, *, enabled: bool) -> None:
        self._name, self._enabled = name, enabled

    @cached_property
    def _folder(self) -> Path:
        return cache_root() / "source" / f"{self._name}-{_own_code()}"

    def get(self, key: str) -> Any:
        """A cached value. Raises KeyError for a value that is missing or damaged."""
        with suppress(OSError, ValueError):
            if self._enabled:
                # Building a Path would take as long as reading the file.
                with FileIO(f"{self._folder}/{key[:2]}/{key[2:]}") as file:
                    return json.loads(file.readall())
        raise KeyError(key)

    def put(self, key: str, value: object) -> None:
        if self._enabled:
            path = self._folder / key[:2] / key[2:]
            staging = path.with_name(f".{os.urandom(8).hex()}")
            with suppress(OSError):
                path.parent.mkdir(parents=True, exist_ok=True)
                staging.write_text(json.dumps(value, separators=(",", ":")), encoding="utf-8")
                staging.replace(path)


@cache
def _own_code() -> str:
    """A hash of the analyser's source.

    Any change to the analyser gets a new cache, whether or not its version was raised.
    """
    files = sorted(Path(__file__).parents[1].rglob("*.py"))
    return hashlib.sha256(b"".join(map(Path.read_bytes, files))).hexdigest()[:12]


def restored(stored: Any) -> Reading:
    """A reading from its JSON, in which the number of fields tells its kind."""
    match stored:
        case None:
            return None
        case [int(lines)]:
            return Generated(lines)
        case [str(reason), line, lines]:
            return Unread(reason, line, lines)
    language, sloc, test_sloc, units, clones, findings, *rest = stored
    spans = (list(map(Span._make, each)) for each in (clones, findings))
    return FileFacts._make([language, sloc, test_sloc, list(map(Unit._make, units)), *spans, *rest])
