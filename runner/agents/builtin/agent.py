"""The built-in agent, for any server that speaks Chat Completions, Responses or Messages."""

import json
from contextlib import suppress
from importlib.metadata import version

from runner.agents.builtin import anthropic, openai, responses
from runner.agents.builtin.client import Client, TurnEnded, WireFormat
from runner.agents.builtin.conversation import Conversation
from runner.agents.builtin.loop import Loop
from runner.agents.conclusion import conclude
from runner.agents.connection import connect
from runner.agents.endpoints.endpoint import Api
from runner.agents.errors import AgentUnavailable
from runner.agents.home import Home
from runner.agents.protocol import RELAYED, AgentAdapter, AgentOptions, TurnContext
from runner.agents.turn_log import TurnLog
from runner.errors import RunError
from runner.store.records import ToolCallCounts, TurnEnd
from workspaces.files import write_atomically

WIRE_FORMATS: dict[str, tuple[Api, WireFormat]] = {
    "openai": ("openai", openai),
    "openai-responses": ("openai", responses),
    "anthropic": ("anthropic", anthropic),
}

_SAVED = "conversation.json"
_OUR_FIELDS = {
    *("model", "messages", "tools", "system", "stream", "stream_options", "n"),
    *("input", "instructions", "previous_response_id", "conversation", "background"),
}


class BuiltinAgent(AgentAdapter):
    own_home_files = ()

    def __init__(self, name: str, options: AgentOptions) -> None:
        options.require_model(name)
        if taken := sorted(_OUR_FIELDS & options.config.settings.keys()):
            raise RunError(f"--setting {taken[0]}: the agent sets this itself. Drop it.")
        options.refuse_all_but(
            name, "model", "settings", "keep_conversation", "allowed_hosts", *RELAYED
        )
        api, self._wire = WIRE_FORMATS[name]
        self.name = name
        self.endpoint = options.endpoint(api)
        self._options = options

    def take_turn(self, turn: TurnContext) -> TurnEnd:
        log, conversation = TurnLog(self.name, version("longwatch")), self._so_far(turn)
        conversation.begin(turn.prompt)
        with Home(turn) as home, connect(turn, self.endpoint, self._options) as connection:
            assert connection.model is not None
            client = Client(self._wire, connection, connection.model)
            loop = Loop(client, connection, home.private, conversation, log)
            try:
                loop.run()
            except TurnEnded:
                log.limit = "time" if client.seconds_left <= 0 else None
        log.conduct = ToolCallCounts(**loop.counts)
        if self._options.config.keep_conversation:
            write_atomically(turn.records / _SAVED, json.dumps(conversation.model_dump()))
        return conclude(turn, connection, log)

    def _so_far(self, turn: TurnContext) -> Conversation:
        if not self._options.config.keep_conversation or turn.earlier_records is None:
            return Conversation()
        saved = turn.earlier_records / _SAVED
        with suppress(OSError, ValueError):
            return Conversation.model_validate(json.loads(saved.read_bytes()))
        raise AgentUnavailable(f"the conversation to continue is missing from {saved}")
