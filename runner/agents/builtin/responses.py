"""The Responses wire format. The server stores nothing, so each request has the whole history."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

from runner.agents.builtin.conversation import Call, Message, Part
from runner.agents.builtin.tools import SYSTEM_PROMPT, TOOLS

PATH = "/v1/responses"
HEADERS: dict[str, str] = {}


def request(messages: Sequence[Message], model: str) -> dict[str, Any]:
    # Strict tools would hide a model's malformed calls, which the other formats count.
    kind = {"type": "function", "strict": False}
    return {
        "model": model,
        "instructions": SYSTEM_PROMPT,
        "input": [item for message in messages for item in _render(message)],
        "tools": [
            {**kind, "name": name, "description": tool.description, "parameters": tool.schema}
            for name, tool in TOOLS.items()
        ],
        "store": False,
        "include": ["reasoning.encrypted_content"],
    }


def _render(message: Message) -> Iterator[Part]:
    if not message.parts:
        yield {"type": "message", "role": message.role, "content": message.text}
    yield from message.parts_with(map(_render_call, message.calls), "function_call")
    for call in message.calls:
        yield {"type": "function_call_output", "call_id": call.id, "output": call.result}


def _render_call(call: Call) -> Part:
    arguments = json.dumps(call.arguments)
    return {"type": "function_call", "call_id": call.id, "name": call.name, "arguments": arguments}


def assemble(events: Sequence[Any]) -> Message:
    """Assemble the model's reply.

    From a stream's events, or from the one object of a server that does not stream.
    """
    done = [event["item"] for event in events if event.get("type") == "response.output_item.done"]
    reply = Message(parts=done or events[-1].get("response", events[-1]).get("output") or [])
    for item in reply.parts:
        if item["type"] == "message":
            reply.text += _text(item["content"])
        elif item["type"] == "reasoning":
            reply.reasoning += _text(item.get("content") or item.get("summary", ()))
        elif item["type"] == "function_call":
            reply.calls.append(
                Call(id=item["call_id"], name=item["name"], written=item["arguments"])
            )
    return reply


def _text(parts: Sequence[Part]) -> str:
    return "".join(part.get("text") or part.get("refusal") or "" for part in parts)
