"""Run a declared CLI for one turn."""

import hashlib
import os
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from runner.agents.clis.declaration import BUNDLED, Declaration, render
from runner.agents.clis.programs import Program, find_program
from runner.agents.clis.readers import read_events
from runner.agents.conclusion import conclude
from runner.agents.connection import Connection, connect
from runner.agents.errors import AgentUnavailable
from runner.agents.home import Home
from runner.agents.protocol import RELAYED, AgentAdapter, AgentOptions, TurnContext
from runner.agents.turn_log import TurnLog, keep_output, last_words
from runner.errors import RunError
from runner.store.records import TurnEnd
from runner.store.usage import Usage
from trajectories import Checkpoint, Trajectory
from trajectories.yaml_file import read_yaml
from workspaces.files import scratch_folder, write_atomically
from workspaces.mounts import Mount
from workspaces.processes import Limits, Outcome
from workspaces.sandboxes import Job, Sandbox
from workspaces.sandboxes.protocol import WORKSPACE

_VERSION = re.compile(rb"\d+\.\d+[\w.+-]*\w|\d+\.\d")
# OpenAI's reasoning models, by their names at OpenAI. A router's prefix means that it translates.
_NEEDS_RESPONSES = re.compile(r"gpt-([5-9]|\d\d)\b|o\d\b|codex")
_TOTALS = "reported-totals.json"


class CliAgent(AgentAdapter):
    def __init__(self, name: str, file: Path, options: AgentOptions) -> None:
        self.name = name
        self._cli = cli = read_yaml(file, Declaration)
        self._options = options
        self._model = options.require_model(name)
        usable = ["model", "allowed_hosts", "prices", *(RELAYED if cli.api != "none" else ())]
        usable += ["keep_conversation"] if cli.resume_arguments is not None else []
        usable += ["context_window"] if cli.takes_context_window else []
        options.refuse_all_but(name, *usable)
        self.endpoint = None if cli.api == "none" else options.endpoint(cli.api)
        self.own_home_files = [*cli.files, *cli.login_files]
        for login in cli.login_files:
            if not (Path.home() / login).is_file():
                raise RunError(f"{file}: ~/{login} is missing. Log in with {cli.program} first.")
        # A path is relative to the declaration, and a bare name is looked up.
        is_path = "/" in cli.program
        self._wanted = str(file.parent / Path(cli.program).expanduser()) if is_path else cli.program
        self._found: tuple[Program, str | None] | None = None

    def prepare(
        self,
        trajectory: Trajectory,
        checkpoints: Sequence[Checkpoint],
        sandbox: Sandbox,
        warn: Callable[[str], None],
    ) -> str | None:
        self._found = self._found or self._find(sandbox)
        if self._cli.login_files:
            warn(f"{self.name} gets your login. Code that it runs can read it, and can print it.")
        declared = self._cli.model_dump_json(exclude_defaults=True).encode()
        return None if self.name in BUNDLED else hashlib.sha256(declared).hexdigest()

    def take_turn(self, turn: TurnContext) -> TurnEnd:
        assert self._found, "prepare() comes first"
        program, version = self._found
        home = Home(turn, keep=self._options.config.keep_conversation)
        with home, connect(turn, self.endpoint, self._options) as connection:
            outcome = self._run(program, home, connection)
            events = home.read(self._cli.events_file) if self._cli.events_file else outcome.stdout
        keep_output(turn, outcome)
        if self._cli.events_file:
            write_atomically(turn.records / "events.txt", events)
        log = TurnLog(Path(self.name).stem, version)
        read_events(self._cli.events, events, log)
        log.note_exit(outcome)
        if self._left_idle(log, connection):
            log.stop("crashed", "it exited with no sign of a model's reply")
        log.note_usage_limit(outcome)
        self._take_out_earlier_turns(log, turn, home.is_resumed)
        end = conclude(turn, connection, log)
        if connection.model and not connection.model.exchanges:
            said = log.detail or last_words(outcome) or "it gave no reason"
            raise AgentUnavailable(f"{self._cli.program} never asked the model ({said})")
        return end

    def _left_idle(self, log: TurnLog, connection: Connection) -> bool:
        """Whether a login's CLI exited cleanly, although its events show that it never began."""
        is_clean = log.exit_code == 0 and log.stop_reason == "finished"
        can_tell = self._cli.events != "text" and connection.model is None
        return is_clean and can_tell and not (log.has_acted or connection.was_used)

    def _find(self, sandbox: Sandbox) -> tuple[Program, str | None]:
        """The image's own copy, if there is an image, or else the user's."""
        in_image = Program(self._wanted) if sandbox.python(None).image else None
        problem = "is not installed"
        for program in filter(None, [in_image, find_program(self._wanted, sandbox.tools)]):
            with scratch_folder() as nowhere:
                argv = [program.command, *self._cli.version_arguments]
                job = Job(
                    argv, nowhere, program.mounts, path=program.path, limits=Limits(seconds=120)
                )
                outcome = sandbox.run(job)
            if outcome.exit_code == 0:
                version = _VERSION.search(outcome.stdout + outcome.stderr)
                return program, version[0].decode() if version else None
            if program is not in_image:
                problem = f"does not start in the sandbox ({last_words(outcome)})"
        install = f"Install it ({self._cli.install})" if self._cli.install else "Install it"
        raise RunError(f"{self._wanted} {problem}. {install}, or name its folder with --tool.")

    def _run(self, program: Program, home: Home, connection: Connection) -> Outcome:
        cli, model, turn = self._cli, connection.model, connection.turn
        values = {
            "model": self._model,
            "base_url": model.base_url(connection.relay.url) if model else "",
            "key": model.stand_in_key if model else "",
            "home": home.location,
            "workspace": turn.sandbox.locate(Mount(turn.workspace, WORKSPACE)),
            "prompt": turn.prompt,
            "context_window": self._options.config.context_window,
            "needs_responses": bool(_NEEDS_RESPONSES.match(self._model)),
        }
        for path, template in cli.files.items():
            home.write(path, render(template, **values).encode())
        for path in cli.login_files:
            home.copy_login(path)
        arguments = self._arguments(turn, home)
        return connection.run(
            [program.command, *(render(argument, **values) for argument in arguments)],
            mounts=program.mounts,
            path=program.path,
            env={name: render(value, **values) for name, value in cli.environment.items()},
            stdin=b"" if cli.takes_prompt_as_argument else turn.prompt.encode(),
            private=home.private,
        )

    def _arguments(self, turn: TurnContext, home: Home) -> Iterator[str]:
        yield from self._cli.arguments
        for path, arguments in self._cli.arguments_with.items():
            is_in_home = any(Path(name).is_relative_to(path) for name in turn.home_files)
            yield from arguments if is_in_home or os.path.lexists(turn.workspace / path) else ()
        yield from (self._cli.resume_arguments or ()) if home.is_resumed else ()

    def _take_out_earlier_turns(self, log: TurnLog, turn: TurnContext, is_resumed: bool) -> None:
        """Reduce the usage to this turn's.

        In a kept conversation, some CLIs report totals since its start.
        """
        if not self._options.config.keep_conversation:
            return
        totals = Usage(tokens=log.tokens, cost=log.cost)
        write_atomically(turn.records / _TOTALS, totals.model_dump_json())
        before = _earlier_totals(turn)
        if is_resumed and "cost" in self._cli.accumulates:
            log.cost = log.cost - before.cost if log.cost and before.cost else None
        if is_resumed and "tokens" in self._cli.accumulates:
            log.tokens = log.tokens and before.tokens and log.tokens.since(before.tokens)


def _earlier_totals(turn: TurnContext) -> Usage:
    with suppress(OSError, ValueError):
        if turn.earlier_records:
            return Usage.model_validate_json((turn.earlier_records / _TOTALS).read_bytes())
    return Usage()
