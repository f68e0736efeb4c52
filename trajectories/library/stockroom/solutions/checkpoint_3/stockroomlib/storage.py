"""Read and write the data file."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from stockroomlib.faults import Fault
from stockroomlib.legacy import upgraded
from stockroomlib.records import Movement, OldEntry, Opening, Records

_EMPTY = '{"items": {}, "log": []}'


@contextmanager
def opened(path: Path) -> Iterator[Records]:
    """The file's records, which are written back if the block changes them and succeeds."""
    try:
        records = _decode(path.read_text("utf-8") if path.exists() else _EMPTY)
    except (OSError, ValueError, LookupError, TypeError, AttributeError) as error:
        raise Fault("bad-file", f"cannot read {path}") from error
    before = _encode(records)
    yield records
    if (after := _encode(records)) != before:
        _replace(path, after)


def _decode(text: str) -> Records:
    data = json.loads(text, parse_float=str)
    if "log" in data:
        data = upgraded(data)
    return Records(
        items=data["items"],
        openings=[Opening(*row) for row in data["openings"]],
        old_log=[OldEntry(*row) for row in data["old_log"]],
        movements=[Movement(*row) for row in data["movements"]],
        locations=data.get("locations", []),
        recipes=data.get("recipes", {}),
    )


def _encode(records: Records) -> str:
    return json.dumps(records._asdict())


def _replace(path: Path, text: str) -> None:
    draft = path.with_name(f"{path.name}.tmp")
    try:
        draft.write_text(text, "utf-8")
        draft.replace(path)
    except OSError as error:
        raise Fault("bad-file", f"cannot write {path}") from error
