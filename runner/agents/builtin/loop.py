"""Ask, run the tools that the reply calls, and ask again."""

import os
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from runner.agents.builtin.calls import calls_in_text, judge
from runner.agents.builtin.client import Client
from runner.agents.builtin.conversation import Conversation, Message
from runner.agents.builtin.tools import run_tool
from runner.agents.connection import Connection
from runner.agents.endpoints.endings import Ending
from runner.agents.turn_log import TurnLog
from trajectories.transcript import Step, ToolCall

MAX_USELESS_REPLIES = 5

_UNUSABLE: dict[Ending, str] = {
    "truncated": "Your reply was cut off at the limit on its length, and none of it was carried "
    "out. Try again with less at a time.",
    "malformed": "Your tool call was malformed, and was not carried out. Try again.",
}
_COUNTED: dict[Ending, tuple[str, ...]] = {
    "truncated": ("truncated_replies",),
    "malformed": ("tool_calls", "malformed_strict", "malformed_lenient"),
    "overflow": ("context_overflows",),
}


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
        """Talk with the model until it is done. Raises TurnEnded at a limit or an outage.

        Where the last reply says why the turn ended, the relay's record has that.
        """
        useless, ending = 0, None
        while useless < MAX_USELESS_REPLIES:
            before, (reply, ending) = ending, self._ask()
            if ending == "finished":
                reply.calls = reply.calls or calls_in_text(reply.text)
                self.conversation.messages.append(reply)
                useless = 0 if self._carry_out(reply) else useless + 1
                if not reply.calls:
                    return
                continue
            self._pass_over(reply, ending)
            useless += ending == "malformed"
            if ending not in _UNUSABLE or ending == before == "truncated":
                return
        detail = f"{MAX_USELESS_REPLIES} replies in a row had only malformed tool calls"
        self.log.stop("malformed_tool_calls", detail)

    def _ask(self) -> tuple[Message, Ending]:
        while True:
            reply, ending = self.client.ask(self.conversation.messages)
            self.counts.update(_COUNTED.get(ending, ()))
            if ending != "overflow" or not self.conversation.shrink():
                return reply, ending

    def _pass_over(self, reply: Message, ending: Ending) -> None:
        """Record a reply that is not acted on, and tell the model if it may try again."""
        self.log.steps.append(Step("agent", reply.text, reply.reasoning, extra={ending: True}))
        # Some chat templates refuse two user messages in a row.
        self.conversation.messages.append(Message(text="[cut off]"))
        if said := _UNUSABLE.get(ending):
            self.log.steps.append(Step("user", said))
            self.conversation.messages.append(Message(role="user", text=said))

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
