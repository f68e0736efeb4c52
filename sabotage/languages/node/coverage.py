"""The lines that a Node project's suite runs, from its own runner's coverage."""

import os
import re
import shlex
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any
from uuid import uuid4

from sabotage.languages.protocol import Line
from workspaces.runtimes.manifests import from_json, read_manifest, table
from workspaces.runtimes.node.installing import package_of
from workspaces.runtimes.protocol import Installation

_PROVIDERS = {
    "@vitest/coverage-v8": " --coverage.provider=v8 --coverage.reportOnFailure",
    "@vitest/coverage-istanbul": " --coverage.provider=istanbul --coverage.reportOnFailure",
    "@vitest/coverage-c8": "",
    "c8": "",
}


@dataclass
class Coverage:
    """The reports of one run. Each of its processes writes one, under a name of its own."""

    installation: Installation
    names: list[str] = field(default_factory=list)

    def options(self, runner: str) -> str:
        checkout = self.installation.checkout
        self.names.append(f"coverage-{uuid4().hex}")
        to = shlex.quote(f"{checkout.shared_inside}/{self.names[-1]}")
        if runner == "jest":
            return f"--coverage --coverageReporters=json --coverageDirectory={to}"
        if runner == "node":
            lcov = f"--test-reporter=lcov --test-reporter-destination={to}"
            return f"--experimental-test-coverage {lcov}"
        packages = table(package_of(checkout.project), "devDependencies")
        for provider in filter(packages.__contains__, _PROVIDERS):
            report = f"--coverage.reporter=json --coverage.reportsDirectory={to}"
            return f"--coverage.enabled {report}{_PROVIDERS[provider]}"
        return ""

    def lines(self) -> set[Line]:
        checkout = self.installation.checkout
        found: list[Line] = []
        for name in self.names:
            found += _from_lcov(read_manifest(checkout.shared.source, name))
            report = from_json(read_manifest(checkout.shared.source, f"{name}/coverage-final.json"))
            found += [(path, n) for path in report for n in _from_istanbul(table(report, path))]
        return {(os.path.relpath(checkout.inside / path, checkout.inside), n) for path, n in found}


def _from_lcov(text: str) -> Iterator[Line]:
    for path, record in re.findall(r"(?ms)^SF:(.*?)$(.*?)^end_of_record", text):
        yield from ((path, int(line)) for line in re.findall(r"(?m)^DA:(\d+),[1-9]", record))


def _from_istanbul(file: dict[str, Any]) -> set[int]:
    """A line has run if the smallest function or statement around it has, or one begins on it."""
    spans = [(each, table(file, "s").get(key)) for key, each in table(file, "statementMap").items()]
    spans += [(table(f, "loc"), table(file, "f").get(k)) for k, f in table(file, "fnMap").items()]
    ranges = [(_lines(span), bool(count)) for span, count in spans]
    has_run: dict[int, bool] = {}
    for lines, is_run in sorted(ranges, key=lambda pair: -len(pair[0])):
        has_run |= dict.fromkeys(lines, is_run)
    has_run |= {lines.start: True for lines, is_run in ranges if is_run}
    return set(filter(has_run.get, has_run))


def _lines(span: object) -> range:
    first, last = (table(span, end).get("line") for end in ("start", "end"))
    return range(first, last + 1) if isinstance(first, int) and isinstance(last, int) else range(0)
