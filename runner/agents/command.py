"""Any shell line as an agent."""

import os
import re
import shlex
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from runner.agents.conclusion import conclude
from runner.agents.connection import connect
from runner.agents.errors import AgentUnavailable
from runner.agents.protocol import RELAYED, AgentAdapter, AgentOptions, TurnContext
from runner.agents.turn_log import TurnLog, keep_output, last_words
from runner.errors import RunError
from runner.store.records import TurnEnd
from trajectories import Checkpoint, Trajectory
from trajectories.transcript import Step
from workspaces.contents import stamps
from workspaces.sandboxes import Sandbox

_CANNOT_EXECUTE = (126, 127)
# How Python and sh say that the script they were given is not there.
_NO_SCRIPT = re.compile(r": (can't open file|No module named|cannot open .*: No such file)")


class CommandAgent(AgentAdapter):
    """A shell line that runs in the sandboxed workspace, with the prompt on standard input."""

    def __init__(self, line: str, options: AgentOptions) -> None:
        if options.config.base_url and not options.api:
            raise RunError("--base-url: say which API the command speaks there, with --api.")
        self.endpoint = options.endpoint(options.api) if options.api else None
        relayed = RELAYED if options.api else ()
        options.refuse_all_but("this command", "model", "allowed_hosts", *relayed)
        self._options = options
        self._line = line
        self.name = f"command:{line}"

    def prepare(
        self,
        trajectory: Trajectory,
        checkpoints: Sequence[Checkpoint],
        sandbox: Sandbox,
        warn: Callable[[str], None],
    ) -> None:
        python = [mount.source for mount in sandbox.python(trajectory.python).mounts]
        for path in self._files_named():
            if not path.is_absolute():
                warn(f"The command starts in its workspace, so it will not find {path} here.")
            elif not sandbox.exposes(path) and not any(map(path.is_relative_to, python)):
                warn(f"The sandbox does not show {path}. If the command needs it, add --tool.")

    def take_turn(self, turn: TurnContext) -> TurnEnd:
        assets = turn.trajectory.unsaved
        before = stamps(turn.workspace, assets)
        env = {"SEED": str(turn.seed), "MODEL": self._options.config.model or ""}
        with connect(turn, self.endpoint, self._options) as connection:
            # With a model, only the relay's record can say that the turn counts.
            mark = None if self.endpoint else turn.receipt
            argv, stdin = ["sh", "-c", self._line], turn.prompt.encode()
            outcome = connection.run(argv, env=env, stdin=stdin, success_mark=mark)
        keep_output(turn, outcome)
        is_missing = outcome.exit_code in _CANNOT_EXECUTE or _NO_SCRIPT.search(last_words(outcome))
        # A script that got some work done before it called a missing program has had its turn.
        if outcome.exit_code and is_missing and stamps(turn.workspace, assets) == before:
            raise AgentUnavailable(f"the agent's program is missing ({last_words(outcome)})")
        log = TurnLog("command", steps=[Step(message=outcome.stdout.decode(errors="replace"))])
        log.note_exit(outcome)
        return conclude(turn, connection, log)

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
