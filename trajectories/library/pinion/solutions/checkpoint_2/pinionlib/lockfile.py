"""Reading, writing and comparing locks."""

import json
from pathlib import Path
from typing import Any

from pinionlib.documents import expect, fields, load, parse_name
from pinionlib.faults import Fault
from pinionlib.model import PROJECT, PROJECT_LABEL, Graph, Id
from pinionlib.versions import parse_version

LOCK = Path("pinion.lock")
FORMAT = int("{{ needle: lock_format }}")


def _parse_id(value: Any) -> Id:
    name, _, version = expect(value, str).partition(" ")
    return Id(parse_name(name), parse_version(version))


def _parse_lock(value: Any) -> Graph:
    given = fields(value, format=0, uses={})
    if given["format"] != FORMAT:
        raise ValueError(f"the format is not {FORMAT}")
    lock = {
        PROJECT if key == PROJECT_LABEL else _parse_id(key): set(map(_parse_id, expect(used, list)))
        for key, used in given["uses"].items()
    }
    if missing := {PROJECT}.union(*lock.values()) - lock.keys():
        raise ValueError(f"there is no key for {min(missing)}")
    return lock


def read_lock() -> Graph:
    """The lock, which is empty only if there is no file."""
    return load(LOCK, "bad-lock", _parse_lock) if LOCK.exists() else {}


def write_lock(lock: Graph) -> None:
    uses = {str(owner): list(map(str, sorted(lock[owner]))) for owner in sorted(lock)}
    LOCK.write_text(json.dumps({"format": FORMAT, "uses": uses}, indent=2) + "\n", encoding="utf-8")


def strike(lock: Graph, names: list[str]) -> Graph:
    """The lock without the releases of the named packages."""
    if unknown := set(names) - {each.name for each in lock.keys() - {PROJECT}}:
        raise Fault("not-locked", min(unknown))
    kept = {each for each in lock if each.name not in names}
    return {owner: lock[owner] & kept for owner in kept}


def changes(old: Graph, new: Graph) -> list[str]:
    changed = (old.keys() ^ new.keys()) - {PROJECT}
    return [f"+ {each}" if each in new else f"- {each}" for each in sorted(changed)]
