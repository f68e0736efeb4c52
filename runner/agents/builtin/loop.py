"""Ask, run the tools that the reply calls, and ask again."""

import os
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from runner.agents.builtin.calls import calls_in_text, judge
from runner.agents.builtin.client import Client, ContextOverflow
from runner.agents.builtin.conversation import Conversation, Message
from runner.agents.builtin.tools import run_tool
from runner.agents.connection import Connection
from runner.agents.turn_log import TurnLog
from trajectories.transcript import Step, ToolCall

MAX_USELESS_REPLIES = 5

_TRY_SHORTER = (
    "Your reply was cut off at the limit on its length, and none of it was carried out. "
    "Try again with less at a time."
)


@dataclass
class Loop:
    """The built-in agent's turn: ask the model, run its tools, and ask again."""

    client: Client
    connection: Connection
    private: Path
    conversation: Conversation
    log: TurnLog
    counts: Counter[str] = field(default_factory=Counter)

    def run(self) -> None:
        """Talk with the model until it is done.

        Raises Ended at a limit or an outage, and Overflow if nothing more can be dropped.
        """
        useless = 0
        while useless < MAX_USELESS_REPLIES:
            reply = self._whole_reply()
            if reply is None:
                self.log.stop("truncated", "the model's reply was cut off twice in a row")
                return
            reply.calls = reply.calls or calls_in_text(reply.text)
            self.conversation.messages.append(reply)
            any_ran = self._carry_out(reply)
            if not reply.calls:
                return
            useless = 0 if any_ran else useless + 1
        detail = f"{MAX_USELESS_REPLIES} replies in a row had only malformed tool calls"
        self.log.stop("malformed_tool_calls", detail)

    def _whole_reply(self) -> Message | None:
        """The model's next whole reply.

        A truncated reply is recorded and not acted on, and gets one more try.
        """
        for _ in range(2):
            reply = self._ask()
            if not reply.is_truncated:
                return reply
            self.counts["truncated_replies"] += 1
            self.log.steps += [
                Step("agent", reply.text, reply.reasoning, extra={"truncated": True}),
                Step("user", _TRY_SHORTER),
            ]
            # Some chat templates refuse two user messages in a row.
            self.conversation.messages += [
                Message(text="[cut off]"),
                Message(role="user", text=_TRY_SHORTER),
            ]
        return None

    def _ask(self) -> Message:
        while True:
            try:
                return self.client.ask(self.conversation.messages)
            except ContextOverflow:
                self.counts["context_overflows"] += 1
                if not self.conversation.shrink():
                    raise

    def _carry_out(self, reply: Message) -> bool:
        """Whether any of the reply's calls could be run."""
        step = Step("agent", reply.text, reply.reasoning)
        self.log.steps.append(step)
        verdicts = [judge(call) for call in reply.calls]
        for call, verdict in zip(reply.calls, verdicts, strict=True):
            self.counts.update(
                tool_calls=1,
                malformed_strict=int(verdict != "valid"),
                malformed_lenient=int(verdict == "malformed"),
            )
            call.id = call.id or f"call_{os.urandom(6).hex()}"
            step.calls.append(
                ToolCall(call.id, call.name, call.arguments or {"written": call.written})
            )
        for call, verdict, recorded in zip(reply.calls, verdicts, step.calls, strict=True):
            if verdict != "malformed":
                self.client.check()
                run_tool(call, self.connection, self.private, self.client.seconds_left)
            recorded.result, recorded.extra = (
                call.result,
                {"verdict": verdict, "is_error": call.failed},
            )
        return any(verdict != "malformed" for verdict in verdicts)
