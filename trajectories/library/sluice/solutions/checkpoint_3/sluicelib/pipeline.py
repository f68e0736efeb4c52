"""A pipeline file, read and checked."""

from pathlib import Path

from sluicelib.faults import located, reported_as
from sluicelib.files import ensure_distinct
from sluicelib.graph import ensure_used, read_nodes, running_order
from sluicelib.settings import Settings, one_of
from sluicelib.sinks import Sink
from sluicelib.sources import Source
from sluicelib.steps import GRAPH_STEPS
from sluicelib.tables import Schema, Step, Tables
from sluicelib.values import load_json


class Pipeline:
    """Its nodes, sources and sinks are by ID, in the order in which they are written."""

    def __init__(self, path: Path) -> None:
        with located("pipeline"), reported_as("bad-pipeline", OSError, ValueError):
            text = path.read_bytes().decode()
            with Settings(load_json(text)) as top:
                self.nodes = read_nodes(top)
        self._schemas: dict[str, Schema] = {}
        self._steps: dict[str, Step] = {}
        built = {name: self._build(name, path.parent) for name in running_order(self.nodes)}
        ensure_used(self.nodes)
        ends = {name: built[name] for name in self.nodes if name not in self._steps}
        self.sources = {name: end for name, end in ends.items() if isinstance(end, Source)}
        self.sinks = {name: end for name, end in ends.items() if isinstance(end, Sink)}
        files = {self.nodes[name].place: end.file for name, end in ends.items()}
        ensure_distinct(files)

    def _build(self, name: str, folder: Path) -> Source | Sink | Step:
        place, op, inputs, settings = self.nodes[name]
        with located(place), settings:
            schemas = [self._schemas[one_of(key, self._schemas, "unknown-node")] for key in inputs]
            if op == "sink":
                return Sink(settings, folder, *schemas)
            if op == "source":
                source = Source(settings, folder)
                self._schemas[name] = source.schema
                return source
            step = self._steps[name] = GRAPH_STEPS[op](settings, *schemas)
        self._schemas[name] = step.schema
        return step

    def evaluate(self, sources: Tables) -> Tables:
        """The rows of every output of every node."""
        tables = dict(sources)
        for name, step in self._steps.items():
            tables[name] = step.apply(*(tables[given] for given in self.nodes[name].inputs))
        return tables
