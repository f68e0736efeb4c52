"""Any shell line as an agent."""

import os
import shlex
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from runner.agents.conclusion import conclude
from runner.agents.connection import connect
from runner.agents.home import Home
from runner.agents.protocol import RELAYED, AgentAdapter, AgentOptions, TurnContext
from runner.agents.turn_log import TurnLog, keep_output
from runner.errors import RunError
from runner.store.records import TurnEnd
from trajectories import Checkpoint, Trajectory
from trajectories.transcript import Step
from workspaces.sandboxes import Sandbox


class CommandAgent(AgentAdapter):
    """A shell line that runs in the sandboxed workspace, with the prompt on standard input."""

    own_home_files = ()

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
        env = {"SEED": str(turn.seed), "MODEL": self._options.config.model or ""}
        with Home(turn) as home, connect(turn, self.endpoint, self._options) as connection:
            # With a model, only the relay's record can say that the turn counts.
            mark = None if self.endpoint else turn.receipt
            argv, stdin = ["sh", "-c", self._line], turn.prompt.encode()
            outcome = connection.run(
                argv, env=env, stdin=stdin, success_mark=mark, private=home.private
            )
        keep_output(turn, outcome)
        log = TurnLog("command", steps=[Step(message=outcome.stdout.decode(errors="replace"))])
        log.note_exit(outcome)
        # With no way to a vendor, it has no login, and its words must not choose its status.
        if self._options.config.allowed_hosts:
            log.note_usage_limit(outcome)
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
