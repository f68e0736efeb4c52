"""The Chat Completions wire format."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

from runner.agents.builtin.conversation import Call, Message
from runner.agents.builtin.tools import SYSTEM_PROMPT, TOOLS

PATH = "/v1/chat/completions"
HEADERS: dict[str, str] = {}


def request(messages: Sequence[Message]) -> dict[str, Any]:
    tools = [
        {"name": name, "description": tool.description, "parameters": tool.schema}
        for name, tool in TOOLS.items()
    ]
    history = [each for message in messages for each in _render(message)]
    return {
        "messages": [{"role": "system", "content": SYSTEM_PROMPT}, *history],
        "tools": [{"type": "function", "function": tool} for tool in tools],
    }


def _render(message: Message) -> Iterator[dict[str, Any]]:
    rendered: dict[str, Any] = {"role": message.role, "content": message.text}
    if message.reasoning and message.calls:
        rendered["reasoning_content"] = message.reasoning
    if message.calls:
        rendered["tool_calls"] = [_render_call(call) for call in message.calls]
    yield rendered
    for call in message.calls:
        yield {"role": "tool", "tool_call_id": call.id, "content": call.result}


def _render_call(call: Call) -> dict[str, Any]:
    # Never as written: servers refuse a history that holds broken JSON.
    function = {"name": call.name, "arguments": json.dumps(call.arguments)}
    return {**call.extra, "id": call.id, "type": "function", "function": function}


def assemble(events: Sequence[Any]) -> Message:
    """Assemble the model's reply.

    From a stream's chunks, or from the one object of a server that does not stream.
    """
    reply = Message()
    calls: dict[object, Call] = {}
    for choice in (choice for event in events for choice in (event.get("choices") or ())[:1]):
        part = choice.get("delta") or choice.get("message") or {}
        reply.text += _text(part, "content", "refusal")
        reply.reasoning += _text(part, "reasoning_content", "reasoning")
        reply.is_truncated |= choice.get("finish_reason") == "length"
        for piece in part.get("tool_calls") or ():
            _add(piece, calls.setdefault(piece.get("index", len(calls)), Call()))
    reply.calls = list(calls.values())
    return reply


def _text(part: Any, *names: str) -> str:
    return next(
        (part[name] for name in names if isinstance(part.get(name), str) and part[name]), ""
    )


def _add(piece: Any, call: Call) -> None:
    function = piece.get("function") or {}
    written = function.get("arguments") or ""
    call.id = piece.get("id") or call.id
    call.name = function.get("name") or call.name
    call.written += written if isinstance(written, str) else json.dumps(written)
    call.extra |= {name: piece[name] for name in piece.keys() - {"index", "id", "type", "function"}}
