"""Any shell line as an agent."""

import os
import re
import shlex
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from runner.agents.protocol import Turn
from runner.errors import AgentUnavailable
from runner.store.records import StopReason, TurnEnd
from trajectories import Checkpoint, Trajectory
from workspaces.contents import stamps
from workspaces.files import scratch_folder
from workspaces.processes import Limit, Outcome
from workspaces.python.interpreters import find_interpreter, toolbox
from workspaces.sandboxes import Job, Sandbox

_CANNOT_EXECUTE = (126, 127)
# How Python and sh say that the script they were given is not there.
_NO_SCRIPT = re.compile(r": (can't open file|No module named|cannot open .*: No such file)")
_STOP_REASONS: dict[Limit, StopReason] = {
    "time": "time_limit",
    "memory": "memory_limit",
    "processes": "process_limit",
}


class CommandAgent:
    """Runs in the sandbox, in the workspace, with the prompt on standard input."""

    scripted = False

    def __init__(self, line: str) -> None:
        self._line = line
        self.name = f"command:{line}"

    def is_own_code(self, trajectory: Trajectory) -> bool:
        return False

    def prepare(
        self,
        trajectory: Trajectory,
        checkpoints: Sequence[Checkpoint],
        sandbox: Sandbox,
        warn: Callable[[str], None],
    ) -> None:
        python = [mount.source for mount in find_interpreter(trajectory.python).mounts]
        for path in self._files_named():
            if not path.is_absolute():
                warn(f"The command starts in its workspace, so it will not find {path} here.")
            elif not sandbox.exposes(path) and not any(map(path.is_relative_to, python)):
                warn(f"The sandbox does not show {path}. If the command needs it, add --tool.")

    def take_turn(self, turn: Turn) -> TurnEnd:
        assets = turn.trajectory.assets.values()
        before = stamps(turn.workspace, assets)
        outcome = self._run(turn)
        (turn.records / "stdout.txt").write_bytes(outcome.stdout)
        (turn.records / "stderr.txt").write_bytes(outcome.stderr)
        last_words = outcome.errors.rpartition("\n")[2][:200]
        is_missing = outcome.exit_code in _CANNOT_EXECUTE or _NO_SCRIPT.search(last_words)
        # A script that got some work done before it called a missing program has had its turn.
        if outcome.exit_code and is_missing and stamps(turn.workspace, assets) == before:
            raise AgentUnavailable(f"the agent's program is missing ({last_words})")
        return _turn_end(outcome, last_words)

    def _run(self, turn: Turn) -> Outcome:
        python = find_interpreter(turn.trajectory.python)
        with scratch_folder() as scratch:
            tools = toolbox(python.executable, scratch / "tools")
            job = Job(
                ["sh", "-c", self._line],
                turn.workspace,
                mounts=[*python.mounts, *tools],
                env={"SEED": str(turn.seed)},
                path=[turn.sandbox.locate(tools[0])],
                stdin=turn.prompt.encode(),
                limits=turn.limits,
            )
            return turn.sandbox.run(job)

    def _files_named(self) -> Iterator[Path]:
        try:
            words = shlex.split(self._line)
        except ValueError:
            return
        yield from (
            Path(word)
            for word in dict.fromkeys(words)
            if os.access(word, os.F_OK) and Path(word).is_file()
        )


def _turn_end(outcome: Outcome, last_words: str) -> TurnEnd:
    reason: StopReason = "finished"
    detail = None
    if outcome.limit and outcome.exit_code != 0:
        reason = _STOP_REASONS[outcome.limit]
        detail = f"the agent met its {reason.replace('_', ' ')}"
    elif outcome.exit_code != 0:
        reason = "crashed"
        detail = f"the agent exited with code {outcome.exit_code}: {last_words}".removesuffix(": ")
    seconds = round(outcome.seconds, 3)
    return TurnEnd(stop_reason=reason, detail=detail, exit_code=outcome.exit_code, seconds=seconds)
