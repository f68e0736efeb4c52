"""The commands. Each gives the lines to print."""

from sluicelib.files import write
from sluicelib.pipeline import Pipeline
from sluicelib.tables import cells_of


def run(pipeline: Pipeline) -> list[str]:
    read = pipeline.source.read()
    rows = [cells_of(row, pipeline.schema) for row in pipeline.evaluate(read)]
    write(pipeline.sink.output(pipeline.schema, rows))
    return [
        f"read {pipeline.source.file.name} {len(read)}",
        f"wrote {pipeline.sink.name} {len(rows)}",
    ]
