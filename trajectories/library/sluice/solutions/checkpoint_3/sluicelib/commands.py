"""The commands. Each gives the lines to print."""

from sluicelib.files import write_all
from sluicelib.pipeline import Pipeline
from sluicelib.tables import cells_of


def check(pipeline: Pipeline) -> list[str]:
    return [
        " ".join([sink.file.name, *(f"{name}:{kind.name}" for name, kind in sink.schema.items())])
        for sink in pipeline.sinks.values()
    ]


def run(pipeline: Pipeline) -> list[str]:
    read = {name: source.read() for name, source in pipeline.sources.items()}
    lines = [
        f"read {source.file.name} {len(read[name])}" for name, source in pipeline.sources.items()
    ]
    tables = pipeline.evaluate(read)
    outputs = []
    for name, sink in pipeline.sinks.items():
        [given] = pipeline.nodes[name].inputs
        rows = [cells_of(row, sink.schema) for row in tables[given]]
        outputs.append(sink.file.output(sink.schema, rows))
        lines.append(f"wrote {sink.file.name} {len(rows)}")
    write_all(outputs)
    return lines
