"""The Messages wire format."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

from runner.agents.builtin.conversation import Call, Message, Part
from runner.agents.builtin.tools import SYSTEM_PROMPT, TOOLS

PATH = "/v1/messages"
HEADERS = {"anthropic-version": "2023-06-01"}

# The API requires a value. `--setting max_tokens=N` changes it.
_MAX_TOKENS = 32_000
_DELTA_FIELDS = ("text", "thinking", "signature", "partial_json")


def request(messages: Sequence[Message], model: str) -> dict[str, Any]:
    history = [each for message in messages for each in _render(message) if each["content"]]
    # Marking the end lets the next request read all of this one from the cache.
    history[-1]["content"][-1] |= {"cache_control": {"type": "ephemeral"}}
    return {
        "model": model,
        "max_tokens": _MAX_TOKENS,
        "system": SYSTEM_PROMPT,
        "messages": history,
        "tools": [
            {"name": name, "description": tool.description, "input_schema": tool.schema}
            for name, tool in TOOLS.items()
        ],
    }


def _render(message: Message) -> Iterator[dict[str, Any]]:
    if not any(part["type"] == "text" for part in message.parts):
        parts = [*message.parts, {"type": "text", "text": message.text}]
        message = message.model_copy(update={"parts": parts})
    uses = (
        {"type": "tool_use", "id": call.id, "name": call.name, "input": call.arguments}
        for call in message.calls
    )
    blocks = message.parts_with(uses, "tool_use")
    results = [
        {
            "type": "tool_result",
            "tool_use_id": call.id,
            "content": call.result,
            "is_error": call.failed,
        }
        for call in message.calls
    ]
    # The API sends text that is blank, and refuses it.
    yield {"role": message.role, "content": [b for b in blocks if b.get("text", ".").strip()]}
    yield {"role": "user", "content": results}


def assemble(events: Sequence[Any]) -> Message:
    """Assemble the model's reply.

    From a stream's events, or from the one object of a server that does not stream.
    """
    reply = Message(parts=_blocks(events))
    for block in reply.parts:
        reply.text += block.get("text", "")
        reply.reasoning += block.get("thinking", "")
        if block["type"] == "tool_use":
            written = block.pop("partial_json", "") or json.dumps(block["input"])
            reply.calls.append(Call(id=block["id"], name=block["name"], written=written))
    return reply


def _blocks(events: Sequence[Any]) -> list[Part]:
    blocks: dict[int, Part] = {}
    for event in events:
        if event["type"] == "message":
            blocks = dict(enumerate(event["content"]))
        elif event["type"] == "content_block_start":
            blocks[event["index"]] = event["content_block"]
        elif event["type"] == "content_block_delta":
            block = blocks[event["index"]]
            for name in event["delta"].keys() & _DELTA_FIELDS:
                block[name] = (block.get(name) or "") + event["delta"][name]
    return list(blocks.values())
