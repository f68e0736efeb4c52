"""A script that runs pytest inside the sandbox and reports each test on standard output.

The solution runs beside it as the same user. So each line is signed with a key that arrives on
standard input before any of the solution runs, and this process forbids others to look into it.
It runs in the tests' environment, and imports nothing of Longwatch.
"""

from __future__ import annotations

import ctypes
import hmac
import json
import os
import sys
from types import ModuleType
from typing import Any

import pytest

PR_SET_DUMPABLE = 4
MESSAGE_LENGTH = 400


class Recorder:
    def __init__(self, order: dict[str, Any], channel: int) -> None:
        self._order = order
        self._channel = os.fdopen(channel, "wb")
        self._reports: list[pytest.TestReport] = []

    def _send(self, **event: object) -> None:
        payload = json.dumps(event).encode()
        signature = hmac.new(self._order["key"].encode(), payload, "sha256").hexdigest()
        self._channel.write(b"\n%s %s\n" % (signature.encode(), payload))
        self._channel.flush()

    @pytest.hookimpl(trylast=True)
    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> None:
        found = {_valid(item.nodeid): [mark.name for mark in item.iter_markers()] for item in items}
        starts = tuple(name + end for name in self._order.get("retired", ()) for end in ("[", "::"))
        tests = {
            test: markers
            for test, markers in found.items()
            if self._is_chosen(test) and not f"{test}[".startswith(starts)
        }
        self._send(event="collected", found=list(found), tests=tests)
        pending = self._pending(tests)
        items[:] = [item for item in items if _valid(item.nodeid) in pending]

    def _is_chosen(self, test: str) -> bool:
        only = self._order.get("only")
        return only is None or test in only or test.partition("::")[0] in only

    def _pending(self, tests: dict[str, list[str]]) -> set[str]:
        pending = tests.keys() - set(self._order.get("settled", ()))
        if share := self._order.get("share"):
            free = sorted(test for test in pending if "serial" not in tests[test])
            return set(free[share[0] :: share[1]])
        return pending

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if not report.passed:
            lines = str(report.longrepr).strip().splitlines()
            self._send(event="uncollectable", id=report.nodeid, message=_valid(lines[-1]))

    def pytest_runtest_logstart(self, nodeid: str) -> None:
        self._reports.clear()
        self._send(event="started", id=_valid(nodeid))

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        self._reports.append(report)

    def pytest_runtest_logfinish(self, nodeid: str) -> None:
        outcome, message = _verdict(self._reports)
        seconds = round(sum(report.duration for report in self._reports), 3)
        message = _valid(message[:MESSAGE_LENGTH])
        printed = _valid(self._reports[-1].capstdout[-MESSAGE_LENGTH:]) if self._reports else ""
        self._send(
            event="ended",
            id=_valid(nodeid),
            outcome=outcome,
            seconds=seconds,
            message=message,
            printed=printed,
            in_setup=any(each.failed and each.when == "setup" for each in self._reports),
        )


def _fixtures(order: dict[str, Any]) -> ModuleType:
    @pytest.fixture(scope="session")
    def entrypoint_argv() -> list[str]:
        """The command that starts the solution, from any folder."""
        return list(order["entrypoint"])

    @pytest.fixture(scope="session")
    def checkpoint_name() -> str:
        """The checkpoint that is being graded, which may be later than the test's own."""
        return str(order["checkpoint"])

    plugin = ModuleType("grader_fixtures")
    vars(plugin).update(entrypoint_argv=entrypoint_argv, checkpoint_name=checkpoint_name)
    return plugin


def _verdict(reports: list[pytest.TestReport]) -> tuple[str, str]:
    """A test's outcome. Set-up, call and tear-down must all pass."""
    for report in reports:
        if report.failed:
            crash = getattr(report.longrepr, "reprcrash", None)
            message = crash.message if crash else str(report.longrepr)
            timed_out = message.startswith(("Failed: Timeout", "subprocess.TimeoutExpired"))
            return "timed_out" if timed_out else "failed", message
    for report in reports:
        if report.skipped:
            reason = (
                report.longrepr[2] if isinstance(report.longrepr, tuple) else "expected to fail"
            )
            return "skipped", reason
    return "passed", ""


def _valid(text: str) -> str:
    return text.encode(errors="backslashreplace").decode()


def main() -> None:
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(PR_SET_DUMPABLE, 0, 0, 0, 0)
    order = json.load(sys.stdin)
    channel = os.dup(1)
    os.dup2(2, 1)
    fixtures = [_fixtures(order)] if "entrypoint" in order else []
    code = pytest.main(order["arguments"], plugins=[Recorder(order, channel), *fixtures])
    sys.stdout.flush()
    sys.stderr.flush()
    # A test's forgotten thread must not keep the grading open.
    os._exit(code)


if __name__ == "__main__":
    main()
