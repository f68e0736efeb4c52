"""A pytest plugin for probes, which runs in the sandbox and imports nothing of Longwatch.

It gives canaries their needles, tells the tracer which test is running, and cuts a hopeless try
short. It runs with whatever pytest a project has, so its hooks are of the old kind.
"""

from __future__ import annotations

import json
import os
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest

FOLDER = Path(__file__).parent
SHARED = 0


class Probing:
    def __init__(self, order: dict[str, Any]) -> None:
        self._order = order
        self._failures_left: float = order["failures"] or float("inf")
        self._test = SHARED
        (FOLDER / "state").write_bytes(bytes(4) + os.fsencode(Path.cwd().resolve()))
        self._state = os.open(FOLDER / "state", os.O_WRONLY)
        self._trace = os.open(FOLDER / "trace", os.O_WRONLY | os.O_APPEND)

    @pytest.fixture(scope="session")
    def needles(self) -> dict[str, str]:
        """Strings drawn from the trial's seed, by the names that the catalogue lists."""
        return dict(self._order["needles"])

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_setup(self, item: pytest.Item) -> None:
        if self._failures_left <= 0:
            pytest.skip("enough tests have failed")
        self._test += 1
        name = item.nodeid.encode(errors="backslashreplace")
        os.write(self._trace, b"%d test %s\n" % (self._test, name))
        self._announce(self._test)

    @pytest.hookimpl(hookwrapper=True)
    def pytest_fixture_setup(self, fixturedef: pytest.FixtureDef[Any]) -> Iterator[None]:
        """Trace a fixture's set-up.

        What a long-lived fixture runs, such as a server's start, bears on every test.
        """
        self._announce(self._test if fixturedef.scope == "function" else SHARED)
        yield
        self._announce(self._test)

    @pytest.hookimpl(hookwrapper=True, trylast=True)
    def pytest_runtest_call(self) -> Iterator[None]:
        """Trace a project's own test, which runs its code in this process.

        Tracing the rest of pytest would take longer than the tests do.
        """
        tracer = sys.modules.get("sitecustomize")
        is_tracing = getattr(tracer, "FOLDER", None) == str(FOLDER)
        if tracer and is_tracing:
            tracer.start()
        yield
        if is_tracing:
            sys.settrace(None)

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if report.failed and self._order["failures"]:
            hung = "Timeout" in str(report.longrepr)[-500:]
            self._failures_left = 0 if hung else self._failures_left - 1

    def _announce(self, test: int) -> None:
        os.pwrite(self._state, test.to_bytes(4, sys.byteorder), 0)


def pytest_configure(config: pytest.Config) -> None:
    order = json.loads((FOLDER / "order.json").read_bytes())
    config.pluginmanager.register(Probing(order))
