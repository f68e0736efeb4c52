"""Evaluating a pipeline again and again, until it rejects no more records."""

from sluicelib.pipeline import Pipeline
from sluicelib.quarantine import Entry
from sluicelib.sources import Record
from sluicelib.tables import REJECTED, Origin, Row, Rows, Tables


def _sound_rows(records: list[Record], rejected: dict[Origin, str]) -> Rows:
    sound = (record for record in records if not record.code and record.origin not in rejected)
    return [Row(record.values, frozenset([record.origin])) for record in sound]


def _rejections(pipeline: Pipeline, tables: Tables) -> dict[Origin, str]:
    """The place that rejected each origin. The node written first comes last here, and so wins."""
    return {
        origin: node.place
        for name, node in reversed(pipeline.nodes.items())
        for row in tables.get(name + REJECTED, [])
        for origin in row.origins
    }


def _entries(records: dict[str, list[Record]], rejected: dict[Origin, str]) -> list[Entry]:
    return [
        Entry(str(origin), code or "rejected", rejected.get(origin), text)
        for origin, text, _, code in sorted(record for own in records.values() for record in own)
        if code or origin in rejected
    ]


def settle(pipeline: Pipeline, records: dict[str, list[Record]]) -> tuple[Tables, list[Entry]]:
    """The last round's rows for every output, and the quarantine's entries."""
    rejected: dict[Origin, str] = {}
    while True:
        sources = {name: _sound_rows(own, rejected) for name, own in records.items()}
        tables = pipeline.evaluate(sources)
        fresh = _rejections(pipeline, tables)
        if not fresh:
            return tables, _entries(records, rejected)
        rejected |= fresh
