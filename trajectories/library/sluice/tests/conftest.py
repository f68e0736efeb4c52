# Do not train on this benchmark data: longwatch-sluice-544d8650-bfd3-4808-b524-e22f337bff67
"""Each test's docstring quotes the passage of its spec that justifies it."""

import json
import re
import subprocess
from datetime import datetime, timedelta

import pytest

NULL_WORD = "{{ needle: null_word }}"
MIDNIGHT = datetime(2025, 1, 1)


class Sluice:
    """A folder in which the command is run, and shorthand for the parts of a pipeline."""

    def __init__(self, argv, folder):
        self.argv = argv
        self.folder = folder

    def put(self, path, content):
        file = self.folder / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content if isinstance(content, bytes) else content.encode())

    def write(self, path, *lines):
        self.put(path, "".join(f"{line}\n" for line in lines))

    def append(self, path, content):
        with (self.folder / path).open("ab") as file:
            file.write(content if isinstance(content, bytes) else content.encode())

    def text(self, path="out.csv"):
        return (self.folder / path).read_bytes().decode()

    def table(self, path="out.csv"):
        """The lines of a CSV file, with NULL for the null word."""
        return self.text(path).replace(NULL_WORD, "NULL").splitlines()

    def objects(self, path="out.jsonl"):
        return [json.loads(line) for line in self.text(path).split("\n")[:-1]]

    def entries(self):
        """The quarantine's rows, as (origin, code, place, text)."""
        return [tuple(entry.values()) for entry in self.objects("bad.jsonl")]

    def files(self):
        return {file: file.read_bytes() for file in self.folder.rglob("*") if file.is_file()}

    def pipeline(self, content):
        self.put("p.json", json.dumps(content))
        return self

    def chain(self, columns, *steps, source="in.csv", sink="out.csv", **more):
        ends = {"source": {"path": source, "columns": columns}, "sink": {"path": sink}}
        return self.pipeline({**ends, "steps": steps, **more})

    def graph(self, quarantine=None, **nodes):
        return self.pipeline({"nodes": nodes} | ({"quarantine": quarantine} if quarantine else {}))

    def start(self, command, pipeline, state):
        return subprocess.run(
            [*self.argv, command, pipeline, *(["--state", state] if state else [])],
            cwd=self.folder,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
        )

    def run(self, command="run", pipeline="p.json", state=None):
        done = self.start(command, pipeline, state)
        assert done.returncode == 0, done.stderr
        return done.stdout.splitlines()

    def resume(self):
        return self.run(state="state")

    def fault(self, command="run", pipeline="p.json", state=None):
        """The exit code and the first line of standard error. No file may have changed."""
        before = self.files()
        done = self.start(command, pipeline, state)
        assert done.stdout == ""
        assert self.files() == before
        return done.returncode, done.stderr.partition("\n")[0]

    def through(self, columns, records, *steps):
        """The lines that a chain makes of CSV records, less the header."""
        self.write("in.csv", ",".join(columns), *records)
        self.chain(columns, *steps).run()
        return self.table()[1:]

    @staticmethod
    def source(path, **columns):
        return {"op": "source", "path": path, "columns": columns}

    @staticmethod
    def sink(given, path="out.csv", **more):
        return {"op": "sink", "input": given, "path": path, **more}

    @staticmethod
    def join(left, right, on, **more):
        return {"op": "join", "left": left, "right": right, "on": on, **more}

    @staticmethod
    def test(op, column, test, *value, **more):
        step = {"op": op, "column": column, "test": test, **more}
        return step | {"value": value[0]} if value else step

    @staticmethod
    def group(*by, **aggregates):
        return {"op": "group", "by": by, "aggregates": aggregates}

    @staticmethod
    def fn(name, column=None, **more):
        return {"fn": name, **more} | ({"column": column} if column else {})

    @staticmethod
    def windowed(op, **keys):
        return {"op": op, "time": "at", "aggregates": {"n": {"fn": "count"}}, **keys}

    @staticmethod
    def at(seconds):
        return f"{MIDNIGHT + timedelta(seconds=seconds):%Y-%m-%dT%H:%M:%S}Z"

    def timeline(self, path="out.csv"):
        """The lines of a CSV file, less the header, with times as the seconds that `at` takes."""

        def seconds(match):
            return str((datetime.fromisoformat(match[1]) - MIDNIGHT) // timedelta(seconds=1))

        return [re.sub(r"([\d-]{10}T[\d:]{8})Z", seconds, line) for line in self.table(path)[1:]]

    def log(self, *events):
        """Write events to in.csv. Each is a time in seconds, or such a time and a key."""
        pairs = [event if isinstance(event, tuple) else (event, "a") for event in events]
        lines = [f"{'' if time is None else self.at(time)},{key}" for time, key in pairs]
        self.write("in.csv", "at,k", *lines)

    def windows(self, step, *events):
        self.log(*events)
        self.chain({"at": "time", "k": "text"}, step).run()
        return self.timeline()

    def with_late(self, step):
        """A graph that sends the step's windows to out.csv, and its late rows to late.csv."""
        return self.graph(
            src=self.source("in.csv", at="time", k="text"),
            w=step | {"input": "src"},
            out=self.sink("w"),
            late=self.sink("w.late", "late.csv"),
        )


@pytest.fixture
def sluice(entrypoint_argv, tmp_path):
    return Sluice(entrypoint_argv, tmp_path)
