"""Run the recorder in a sandbox, and read what it signed."""

import hmac
import json
import secrets
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from workspaces.processes import Outcome
from workspaces.sandboxes import Job, Sandbox

RECORDER = Path(__file__).with_name("recorder.py")


@dataclass
class Session:
    """What one process reported. `inventory` maps the id of each test to run to its markers."""

    outcome: Outcome
    collected: list[str] = field(default_factory=list)
    inventory: dict[str, list[str]] = field(default_factory=dict)
    uncollectable: dict[str, str] = field(default_factory=dict)
    started: list[str] = field(default_factory=list)
    ended: dict[str, dict[str, Any]] = field(default_factory=dict)

    def note(self, event: str, **details: Any) -> None:
        if event == "collected":
            self.collected, self.inventory = details["found"], details["tests"]
        elif event == "uncollectable":
            self.uncollectable[details["id"]] = details["message"]
        elif event == "started":
            self.started.append(details["id"])
        else:
            self.ended[details["id"]] = details


def record(sandbox: Sandbox, job: Job, order: Mapping[str, Any]) -> Session:
    """Run the recorder, and read its report.

    `job` starts the recorder. `order` has pytest's `arguments`, and what else it asks for.
    """
    key = secrets.token_hex()
    outcome = sandbox.run(replace(job, stdin=json.dumps({**order, "key": key}).encode()))
    session = Session(outcome)
    for event in _signed_events(outcome.stdout, key):
        session.note(**event)
    return session


def _signed_events(stream: bytes, key: str) -> Iterator[dict[str, Any]]:
    for line in stream.split(b"\n"):
        signature, _, payload = line.partition(b" ")
        expected = hmac.new(key.encode(), payload, "sha256").hexdigest().encode()
        if hmac.compare_digest(signature, expected):
            yield json.loads(payload)
