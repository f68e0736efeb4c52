"""The adapter for a user's own Python agent."""

import hashlib
import inspect
import time
import traceback
from collections.abc import Callable, Sequence
from contextlib import suppress

from runner.agents.errors import AgentUnavailable
from runner.agents.protocol import AgentAdapter, TurnContext
from runner.agents.public import Agent, Turn
from runner.errors import RunError
from runner.store.folders import TRANSCRIPT
from runner.store.records import TurnEnd
from trajectories import Checkpoint, Trajectory
from trajectories.transcript import Step, write_atif
from workspaces.contents import stamps
from workspaces.files import write_atomically
from workspaces.sandboxes import Sandbox


class InProcessAgent(AgentAdapter):
    """A user's Agent, called in this process. It is told nothing of the tests or the solutions."""

    in_process = True

    def __init__(self, agent: Agent) -> None:
        take_turn = getattr(agent, "take_turn", None)
        if isinstance(agent, type) or not callable(take_turn):
            raise RunError(
                f"agent: {agent!r} is no agent. Give an agent's name, or an instance of a class "
                "with a method take_turn(turn)."
            )
        if inspect.iscoroutinefunction(take_turn) or inspect.isgeneratorfunction(take_turn):
            raise RunError(
                "agent: calling its take_turn would do no work. Make it a plain method, which can "
                "call asyncio.run()."
            )
        self._agent = agent
        self.name = str(getattr(agent, "name", None) or type(agent).__name__)

    def prepare(
        self,
        trajectory: Trajectory,
        checkpoints: Sequence[Checkpoint],
        sandbox: Sandbox,
        warn: Callable[[str], None],
    ) -> str | None:
        """A hash of its class's source, so that an edited agent is not given the old results."""
        with suppress(OSError, TypeError):
            return hashlib.sha256(inspect.getsource(type(self._agent)).encode()).hexdigest()
        return None

    def take_turn(self, turn: TurnContext) -> TurnEnd:
        assets = turn.trajectory.unsaved
        before, started = stamps(turn.workspace, assets), time.monotonic()
        number = turn.checkpoint.number
        task = Turn(turn.prompt, turn.workspace, turn.trajectory.name, number, turn.seed)
        said, crash = None, None
        try:
            said = self._agent.take_turn(task)
        except AgentUnavailable:
            raise
        except (Exception, SystemExit) as error:
            crash = _keep_traceback(turn, error)
            if stamps(turn.workspace, assets) == before:
                raise AgentUnavailable(f"{crash}, before it had changed anything") from error
        steps = [Step("user", turn.prompt), Step(message=said if isinstance(said, str) else "")]
        agent = {"name": self.name, "version": "unknown"}
        write_atif(turn.records / TRANSCRIPT, steps, agent=agent, final_metrics={}, extra={})
        return TurnEnd(
            stop_reason="crashed" if crash else "finished",
            detail=crash,
            seconds=round(time.monotonic() - started, 3),
        )


def _keep_traceback(turn: TurnContext, error: BaseException) -> str:
    """Store the traceback with the turn's records, and give the error in a line."""
    text = "".join(traceback.format_exception(error))
    write_atomically(turn.records / "stderr.txt", text)
    return f"the agent raised {ascii(error)[:300]}"
