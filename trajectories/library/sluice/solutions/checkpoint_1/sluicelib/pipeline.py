"""A pipeline file, read and checked."""

from pathlib import Path

from sluicelib.faults import located, reported_as
from sluicelib.files import DataFile
from sluicelib.settings import Settings, one_of
from sluicelib.sources import Source
from sluicelib.steps import STEPS
from sluicelib.tables import Rows, Step
from sluicelib.values import load_json


class Pipeline:
    def __init__(self, path: Path) -> None:
        with located("pipeline"):
            with reported_as("bad-pipeline", OSError, ValueError):
                top = Settings(load_json(path.read_bytes().decode()))
            with top:
                source, sink = top.take("source", dict), top.take("sink", dict)
                steps = top.take("steps", list, [])
        with located("source"), Settings(source) as settings:
            self.source = Source(settings, path.parent)
        self.schema = self.source.schema
        self._steps: list[Step] = []
        for number, item in enumerate(steps, 1):
            with located(f"step {number}"), Settings(item) as settings:
                step = STEPS[one_of(settings.take("op", str), STEPS)](settings, self.schema)
            self._steps.append(step)
            self.schema = step.schema
        with located("sink"), Settings(sink) as settings:
            self.sink = DataFile(settings, path.parent)

    def evaluate(self, rows: Rows) -> Rows:
        for step in self._steps:
            rows = step.apply(rows)
        return rows
