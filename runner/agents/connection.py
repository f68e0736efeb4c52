"""One turn's relay, and the jobs that run behind it."""

import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field, replace
from typing import Any

from runner.agents.endpoints.endpoint import Endpoint
from runner.agents.endpoints.route import ModelRoute
from runner.agents.endpoints.spending import usage_of
from runner.agents.protocol import AgentOptions, TurnContext
from runner.store.usage import Usage
from workspaces.contents import stamps
from workspaces.files import Stamp, scratch_folder
from workspaces.git.committing import AGENT
from workspaces.interpreters import launchers
from workspaces.mounts import Mount
from workspaces.processes import Outcome
from workspaces.relay.hosts import HostRoute
from workspaces.relay.jobs import Relay, open_relay
from workspaces.relay.packages import PackageRoute
from workspaces.relay.server import Route
from workspaces.runtimes.registry import RUNTIMES
from workspaces.sandboxes import Job


@dataclass
class Connection:
    """One turn's relay, through which its jobs reach the model and the package index."""

    turn: TurnContext
    options: AgentOptions
    relay: Relay
    launchers: Mount
    index: PackageRoute
    model: ModelRoute | None
    files_before: dict[str, Stamp] | None
    started: float = field(default_factory=time.monotonic)

    @property
    def seconds(self) -> float:
        return time.monotonic() - self.started

    @property
    def was_used(self) -> bool:
        """Whether the agent has asked the model, or written a file."""
        if self.model and self.model.exchanges:
            return True
        return stamps(self.turn.workspace, self.turn.trajectory.unsaved) != self.files_before

    def run(self, argv: Sequence[str], **details: Any) -> Outcome:
        """Run a job in the workspace. `details` are fields of the Job."""
        stop = self.model.stop if self.model else threading.Event()
        job = Job(
            argv, self.turn.workspace, **{"limits": self.turn.limits, "stop": stop, **details}
        )
        path = [self.turn.sandbox.locate(self.launchers), *job.path]
        # In a new HOME, git would refuse to commit.
        env = {**AGENT.variables, **job.env}
        job = replace(job, mounts=[*job.mounts, self.launchers], path=path, env=env)
        toolchain = RUNTIMES[self.turn.trajectory.runtime].toolchain(self.turn.sandbox)
        return self.relay.run(toolchain.added_to(job))


@contextmanager
def connect(
    turn: TurnContext, endpoint: Endpoint | None, options: AgentOptions
) -> Iterator[Connection]:
    python = turn.sandbox.python(turn.trajectory.python)
    with ExitStack() as stack:
        tools = launchers(
            python.executable, python.uv, stack.enter_context(scratch_folder()) / "bin"
        )
        index = stack.enter_context(PackageRoute(turn.trajectory.own_names))
        routes: list[Route] = [index, HostRoute(options.config.allowed_hosts)]
        model = None
        if endpoint:
            guarded = turn.sandbox.isolation == "none"
            model = ModelRoute(
                endpoint, options.config, options.retries, guarded=guarded, phrases=turn.phrases
            )
            routes.append(stack.enter_context(model))
        relay = stack.enter_context(open_relay(turn.sandbox, python, routes))
        files = stamps(turn.workspace, turn.trajectory.unsaved)
        try:
            yield Connection(turn, options, relay, tools, index, model, files)
            if model is None:
                turn.spent.append(Usage())  # Through a login of its own, for all that we know.
        finally:
            if model and model.exchanges:
                turn.spent.append(usage_of(model.exchanges, options.config.prices))
