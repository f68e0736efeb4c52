"""Facts on disk, keyed by content. A cache that is broken or read-only only costs time."""

import hashlib
import json
import os
from contextlib import suppress
from pathlib import Path

from metrics.source.analysis import analyse
from metrics.source.facts import FileFacts, Span, Unit
from metrics.source.profiles import ANALYSER_VERSION, Profile
from workspaces.files import cache_root


def analyse_cached(content: bytes, profile: Profile) -> FileFacts:
    key = hashlib.sha256(content).hexdigest()
    path = cache_root() / "source" / f"{profile.name}-{ANALYSER_VERSION}" / key[:2] / key[2:]
    with suppress(OSError, ValueError, TypeError):
        return _read(path)
    facts = analyse(content, profile)
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        staging = path.with_suffix(f".{os.urandom(6).hex()}")
        staging.write_text(json.dumps(facts), encoding="utf-8")
        staging.replace(path)
    return facts


def _read(path: Path) -> FileFacts:
    lines, units, clones, findings, maintainability = json.loads(path.read_bytes())
    return FileFacts(
        lines,
        [Unit(*unit) for unit in units],
        [Span(*span) for span in clones],
        [Span(*span) for span in findings],
        maintainability,
    )
