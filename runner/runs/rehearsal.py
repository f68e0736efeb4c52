"""One tiny real turn, through the sandbox and the relay, to try an agent before a run is paid."""

import json
import threading
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from runner.agents.errors import AgentUnavailable
from runner.agents.manual import ManualAgent
from runner.agents.protocol import AgentAdapter, TurnContext
from runner.agents.registry import make_agent
from runner.errors import RunError
from runner.runs.isolation import choose_sandbox
from runner.runs.requests import AgentRequest
from runner.store.folders import RECEIPT, REQUESTS
from runner.store.records import TurnEnd
from runner.store.usage import Usage
from trajectories import Trajectory, load_trajectories
from workspaces.files import scratch_folder
from workspaces.processes import Limits

MOST_REQUESTS, MOST_SECONDS = 6, 300
_FILE = "ready.txt"
_PROMPT = f"Use a tool to run this shell command, and then finish: echo yes > {_FILE}"
_TRAJECTORY = {
    "trajectory.yaml": "format: 1\nentry_file: main.py\ncheckpoints:\n  - title: Ready\n",
    "checkpoint_1.md": _PROMPT,
    "tests/test_checkpoint_1.py": "",
}


@dataclass(frozen=True)
class Rehearsal:
    """What the turn showed. It has an `end`, or else the `fault` for which it would not count.

    `requests` is the relay's record, and is empty for an agent with a login of its own.
    """

    isolation: str
    end: TurnEnd | None
    fault: str | None
    usage: Usage
    wrote_file: bool
    requests: list[dict[str, Any]]


def rehearse(request: AgentRequest, warn: Callable[[str], None]) -> Rehearsal:
    """Have the agent write one file. Raises RunError for options that a run would refuse."""
    agent = _limited_agent(request)
    with scratch_folder() as folder:
        trajectory, cancel = _trajectory(folder / "ready"), threading.Event()
        sandbox = choose_sandbox(request, only_own_code=False, secrets=(), cancel=cancel, warn=warn)
        agent.prepare(trajectory, trajectory.checkpoints, sandbox, warn)
        workspace, records = folder / "workspace", folder / "records"
        workspace.mkdir()
        records.mkdir()
        turn = TurnContext(
            trajectory=trajectory,
            checkpoint=trajectory.checkpoints[0],
            prompt=_PROMPT,
            seed=0,
            workspace=workspace,
            records=records,
            earlier_records=None,
            receipt=records / RECEIPT,
            sandbox=sandbox,
            limits=Limits(seconds=MOST_SECONDS),
        )
        try:
            end, fault = agent.take_turn(turn), None
            usage = end.usage
        except AgentUnavailable as error:
            end, fault, usage = None, str(error), error.usage
        log = records / REQUESTS
        requests = list(map(json.loads, log.read_bytes().splitlines())) if log.exists() else []
        wrote_file = (workspace / _FILE).is_file()
        return Rehearsal(sandbox.isolation, end, fault, usage or Usage(), wrote_file, requests)


def _limited_agent(request: AgentRequest) -> AgentAdapter:
    options = request.agent_options()
    agent = make_agent(request.agent, options)
    if agent.scripted or agent.name == ManualAgent.name:
        raise RunError(f"--agent {agent.name} asks no model, so there is nothing to try.")
    if agent.endpoint is None or "request_limit" in request.model_fields_set:
        return agent
    config = options.config.model_copy(update={"request_limit": MOST_REQUESTS})
    return make_agent(request.agent, replace(options, config=config))


def _trajectory(folder: Path) -> Trajectory:
    (folder / "tests").mkdir(parents=True)
    for name, text in _TRAJECTORY.items():
        (folder / name).write_text(text, encoding="utf-8")
    return load_trajectories(str(folder))[0]
