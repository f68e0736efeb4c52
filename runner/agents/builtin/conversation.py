"""A conversation, in a form that either API's wire format can be made from."""

from typing import Any, Literal

from pydantic import BaseModel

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

    `thinking` holds signed blocks, which the API wants back exactly as they came.
    """

    role: Literal["user", "assistant"] = "assistant"
    text: str = ""
    reasoning: str = ""
    thinking: list[dict[str, Any]] = []
    calls: list[Call] = []
    is_truncated: bool = False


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
        return True
