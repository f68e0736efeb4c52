"""One checkpoint's folder: how the turn ended, and what the tests said."""

import json
import re
import tarfile
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from metrics.errors import GraderError
from metrics.grading.results import HiddenTest
from metrics.grading.session import TESTS_FOLDER
from runner.agents.clis.readers import READERS, read_events
from runner.agents.endpoints.endings import rule_for
from runner.agents.errors import AgentUnavailable
from runner.agents.turn_log import LAST_REPLIES, TurnLog
from runner.scbench.settings import Settings, dig, read_data
from runner.store.records import StopReason, TurnEnd
from runner.store.usage import Tokens, Usage

_API_ERROR = re.compile(r"API Error:? (\d{3}|[A-Za-z ]{1,30})?")
# As for a test that ran here.
_MESSAGE_LENGTH = 400
_EVENTS, _FOLLOW_UP = "stdout.jsonl", "after_skill"


@dataclass(frozen=True)
class RecordedCheckpoint:
    folder: Path
    settings: Settings

    @cached_property
    def log(self) -> TurnLog:
        agent = self.settings.agent
        log = TurnLog(agent, self.settings.agent_version)
        events = self.settings.scrubbed(self._events().decode(errors="replace"))
        read_events(agent if agent in READERS else "text", events.encode(), log)
        return log

    @property
    def follow_up(self) -> "RecordedCheckpoint":
        """The second turn after this checkpoint, which has a folder of much the same form."""
        return RecordedCheckpoint(self.folder / _FOLLOW_UP, self.settings)

    def end_by_log(self) -> TurnEnd:
        """How a follow-up ended. The harness does not add it up, so only the agent's log says."""
        log, seconds = self.log, None
        with suppress(ValueError, LookupError, TypeError):
            seconds = json.loads(self._events().splitlines()[-1])["duration_ms"] / 1000
        tokens = log.tokens.model_dump() if log.tokens else None
        return TurnEnd(
            stop_reason=log.stop_reason,
            seconds=seconds,
            agent_version=self.settings.agent_version,
            usage=_usage({"cost": log.cost, "net_tokens": tokens}),
        )

    def snapshot(self) -> Path | None:
        """The folder of the checkpoint's code.

        None for a first turn that wrote nothing: a copy made by git drops an empty folder.
        """
        if (folder := self.folder / "snapshot").is_dir():
            return folder
        is_first = self.folder.name == "checkpoint_1"
        if is_first and dig(read_data(self.folder / "diff.json"), "file_diffs") == {}:
            return None
        raise AgentUnavailable("the imported run lacks this checkpoint's snapshot")

    def end(self) -> TurnEnd:
        """How the turn ended. Raises AgentUnavailable for a turn that must not be scored."""
        result = read_data(self.folder / "inference_result.json")
        if not isinstance(result, dict):
            when = "during" if self.folder.is_dir() else "before"
            raise AgentUnavailable(f"the imported run stopped {when} this turn")
        usage, had_error = _usage(result.get("usage")), bool(result.get("had_error"))
        reason, detail = self._ending(had_error, usage)
        return TurnEnd(
            stop_reason=reason,
            detail=detail,
            seconds=elapsed if isinstance(elapsed := result.get("elapsed"), int | float) else None,
            agent_version=self.settings.agent_version,
            usage=usage,
            ends_trial=had_error,
        )

    def tests(self) -> tuple[HiddenTest, ...]:
        """The tests' results.

        Raises GraderError where the result says nothing about the solution.
        """
        evaluation = read_data(self.folder / "evaluation.json")
        if not isinstance(evaluation, dict):
            raise GraderError("the imported run did not grade this checkpoint")
        if evaluation.get("infrastructure_failure"):
            code = evaluation.get("pytest_exit_code")
            raise GraderError(f"SlopCodeBench's grader failed (exit code {code})")
        with suppress(KeyError, TypeError, AttributeError, ValueError):
            tests = tuple(_tests(evaluation["tests"], dict(self._failures())))
            totals = [sum(evaluation[name].values()) for name in ("total_counts", "pass_counts")]
            if tests and totals == [len(tests), sum(test.passed for test in tests)]:
                return tests
        raise GraderError("the imported evaluation.json does not list the tests that it counts")

    def text(self, name: str) -> str:
        with suppress(OSError):
            return self.settings.scrubbed((self.folder / name).read_text("utf-8", "replace"))
        return ""

    def _failures(self) -> Iterator[tuple[str, dict[str, Any]]]:
        """What pytest's own report says of each test that did not pass, by its id."""
        tests = dig(read_data(self.folder / "evaluation" / "report.json"), "tests")
        for test in tests if isinstance(tests, list) else ():
            for phase in ("teardown", "call", "setup"):
                said = dig(test, phase, "crash", "message") or dig(test, phase, "longrepr")
                if said and dig(test, phase, "outcome") != "passed":
                    text = self.settings.scrubbed(str(said))[:_MESSAGE_LENGTH]
                    name = str(dig(test, "nodeid")).removeprefix(f"{TESTS_FOLDER}/")
                    in_setup = phase == "setup" and dig(test, phase, "outcome") == "failed"
                    message = text.encode(errors="backslashreplace").decode()
                    yield name, {"message": message, "in_setup": in_setup}

    def _ending(self, had_error: bool, usage: Usage | None) -> tuple[StopReason, str | None]:
        log = self.log
        said = log.endpoint_error.message if log.endpoint_error else log.detail or ""
        if fault := _API_ERROR.match(said):
            ending = rule_for(429 if fault[1] == "429" else 0, (), said).ending
            if ending in LAST_REPLIES:
                return LAST_REPLIES[ending]
            # The rest of the message may name an account or a server.
            raise AgentUnavailable(f"the model's endpoint failed: {fault[0].strip()}", usage)
        if log.endpoint_error and log.endpoint_error.ending == "stop":
            raise AgentUnavailable("the model's endpoint refused the key, or its quota", usage)
        if had_error and log.stop_reason == "finished":
            raise AgentUnavailable("the turn ended in an error whose cause is not stated", usage)
        return log.stop_reason, log.detail

    def _events(self) -> bytes:
        with suppress(OSError):
            return (self.folder / "agent" / _EVENTS).read_bytes()
        with suppress(OSError, EOFError, tarfile.TarError), tarfile.open(self._archive) as archive:
            for member in archive:
                if Path(member.name).name == _EVENTS and (file := archive.extractfile(member)):
                    return file.read()
        return b""

    @property
    def _archive(self) -> Path:
        return self.folder / "agent.tar.gz"


def _usage(stated: Any) -> Usage | None:
    """What the turn used. A zero stands for a price, or a count, that the harness did not know."""
    try:
        counts = dig(stated, "net_tokens") or {}
        tokens = Tokens(**{name: counts.get(name) or 0 for name in Tokens.model_fields})
        cost = dig(stated, "cost") or None
        return Usage(
            tokens=tokens if tokens.total else None, cost=cost, cost_source=cost and "agent"
        )
    except (ValidationError, AttributeError):
        return None


def _tests(
    by_group: dict[str, dict[str, list[str]]], failures: Mapping[str, dict[str, Any]]
) -> list[HiddenTest]:
    tests = []
    for key, outcomes in sorted(by_group.items()):
        checkpoint, _, group = key.rpartition("-")
        for outcome, names in outcomes.items():
            fields: dict[str, Any] = {"group": group.lower(), "outcome": outcome}
            ids = (f"test_{checkpoint}.py::{name}" for name in names)
            tests += [HiddenTest(id=each, **fields, **failures.get(each, {})) for each in ids]
    return tests
