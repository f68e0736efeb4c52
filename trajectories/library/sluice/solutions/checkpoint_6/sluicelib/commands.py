"""The commands. Each gives the lines to print."""

from sluicelib.files import Output, write_all
from sluicelib.pipeline import Pipeline
from sluicelib.rounds import settle
from sluicelib.sinks import changes
from sluicelib.sources import Record
from sluicelib.state import State
from sluicelib.tables import Tables, cells_of


def check(pipeline: Pipeline) -> list[str]:
    return [
        " ".join([sink.file.name, *(f"{name}:{kind.name}" for name, kind in sink.schema.items())])
        for sink in pipeline.sinks.values()
    ]


class Run:
    """One run. Its state changes in memory, and is written last, after all other files."""

    def __init__(self, pipeline: Pipeline, state_file: str | None) -> None:
        self._pipeline = pipeline
        self._state_file = state_file
        self._state = State.load(state_file, pipeline.text)
        self._lines: list[str] = []

    def _read(self, name: str) -> list[Record]:
        source = self._pipeline.sources[name]
        earlier = self._state.counts.get(name, 0)
        if self._state_file and not source.snapshot:
            records = source.follow(self._state.generations.setdefault(name, []))
            self._state.counts[name] = len(records)
        else:
            records = source.read()
        self._lines.append(f"read {source.file.name} {len(records) - earlier}")
        return records

    def _output(self, name: str, tables: Tables) -> Output:
        sink = self._pipeline.sinks[name]
        [given] = self._pipeline.nodes[name].inputs
        rows = [cells_of(row, sink.input_schema) for row in tables[given]]
        if sink.changes:
            previous = self._state.rows.get(name, [])
            self._state.rows[name] = rows
            rows = changes(previous, rows)
        self._lines.append(f"wrote {sink.file.name} {len(rows)}")
        return sink.file.output(sink.schema, rows)

    def execute(self) -> list[str]:
        pipeline = self._pipeline
        tables, entries = settle(pipeline, {name: self._read(name) for name in pipeline.sources})
        pipeline.quarantine.enforce_limit(entries, self._state.quarantined)
        outputs = [self._output(name, tables) for name in pipeline.sinks]
        outputs += pipeline.quarantine.outputs(entries)
        if self._state_file:
            quarantined = {entry.origin: entry.text for entry in entries}
            outputs.append(self._state._replace(quarantined=quarantined).output(self._state_file))
        write_all(outputs)
        return [*self._lines, f"quarantined {len(entries)}"] if entries else self._lines
