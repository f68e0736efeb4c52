"""A conversation, in a form that each API's wire format can be made from."""

from collections.abc import Iterable, Iterator
from itertools import filterfalse
from typing import Any, Literal

from pydantic import AliasChoices, BaseModel, Field

Part = dict[str, Any]

_LEFT_OUT = "[left out to save room]"


class Call(BaseModel):
    """A tool call by the model.

    `written` is the arguments as the model wrote them. `extra` goes back to it unchanged.
    """

    id: str = ""
    name: str = ""
    written: str = ""
    arguments: dict[str, Any] = {}
    in_text: bool = False
    result: str = "[not run]"
    failed: bool = False
    extra: dict[str, Any] = {}


class Message(BaseModel):
    """One message of a conversation.

    `parts` and `extra` hold a reply's blocks and fields as they came, reasoning included, since
    APIs want them back so. Format 1 stored only the reasoning's blocks, as `thinking`.
    """

    role: Literal["user", "assistant"] = "assistant"
    text: str = ""
    reasoning: str = ""
    parts: list[Part] = Field(default=[], validation_alias=AliasChoices("parts", "thinking"))
    extra: dict[str, Any] = {}
    calls: list[Call] = []

    def parts_with(self, calls: Iterable[Part], kind: str) -> Iterator[Part]:
        """Its parts in order, with these calls in place of those of type `kind`, and after them.

        A call never goes back as it was written: servers refuse a history with broken JSON.
        """
        judged = iter(calls)
        for part in self.parts:
            yield part | next(judged) if part["type"] == kind else dict(part)
        yield from judged


class Conversation(BaseModel):
    """The messages so far. `task` is the position of the current prompt, which is never dropped."""

    messages: list[Message] = []
    task: int = 0

    def begin(self, prompt: str) -> None:
        self.task = len(self.messages)
        self.messages.append(Message(role="user", text=prompt))

    def shrink(self) -> bool:
        """Make room, giving up the least useful part first. False if nothing is left to give."""
        calls = [call for message in self.messages for call in message.calls]
        if long := [call for call in calls if len(call.result) > 10 * len(_LEFT_OUT)]:
            for call in long[: (len(long) + 1) // 2]:
                call.result = _LEFT_OUT
        elif self.task:
            del self.messages[: self.task]
            self.task = 0
        elif len(self.messages) > 1:
            del self.messages[1 : 1 + len(self.messages) // 2]
        else:
            return False
        for message in self.messages:
            message.parts = list(filterfalse(_is_bound_to_history, message.parts))
        return True


def _is_bound_to_history(part: Part) -> bool:
    """Whether this is Claude's thinking, which is refused once what came before it has changed.

    Other models' reasoning must stay: Gemini refuses a tool call without its signature.
    """
    through_a_router = str(part.get("format")).startswith("anthropic")
    return through_a_router or part.get("type") in ("thinking", "redacted_thinking")
