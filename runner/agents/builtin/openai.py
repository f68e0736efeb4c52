"""The Chat Completions wire format."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

from runner.agents.builtin.conversation import Call, Message, Part
from runner.agents.builtin.tools import SYSTEM_PROMPT, TOOLS

PATH = "/v1/chat/completions"
HEADERS: dict[str, str] = {}

# Each server takes reasoning back only under the name that it gave it.
_REASONING = ("reasoning_content", "reasoning")


def request(messages: Sequence[Message], model: str) -> dict[str, Any]:
    tools = [
        {"name": name, "description": tool.description, "parameters": tool.schema}
        for name, tool in TOOLS.items()
    ]
    history = [each for message in messages for each in _render(message)]
    if "claude" in model.lower():
        # Other models are cached unasked, and their servers may refuse the mark.
        mark = {"cache_control": {"type": "ephemeral"}}
        history[-1]["content"] = [{"type": "text", "text": history[-1]["content"], **mark}]
    return {
        "model": model,
        "messages": [{"role": "system", "content": SYSTEM_PROMPT}, *history],
        "tools": [{"type": "function", "function": tool} for tool in tools],
    }


def _render(message: Message) -> Iterator[dict[str, Any]]:
    rendered: dict[str, Any] = {"role": message.role, "content": message.text, **message.extra}
    if message.reasoning and message.calls and not message.extra:  # As format 1 stored it.
        rendered["reasoning_content"] = message.reasoning
    if message.parts:
        rendered["reasoning_details"] = message.parts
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
    choices = (choice for event in events for choice in (event.get("choices") or ())[:1])
    deltas = [choice.get("delta") or choice.get("message") or {} for choice in choices]
    reply = Message(parts=_details(_listed(deltas, "reasoning_details")))
    reply.calls = _calls(_listed(deltas, "tool_calls"))
    # Mistral's reasoning models send their content as chunks.
    chunks = _listed(deltas, "content")
    texts = [*_texts(chunks, "text"), *_texts(deltas, "content"), *_texts(deltas, "refusal")]
    reply.text = "".join(texts)
    _keep_reasoning(reply, deltas, _listed(chunks, "thinking"))
    return reply


def _keep_reasoning(reply: Message, deltas: Sequence[Part], thinking: Sequence[Part]) -> None:
    for name in _REASONING:
        if pieces := _texts(deltas, name):
            reply.reasoning = reply.extra[name] = "".join(pieces)
    # Gemini signs a reply here if it has no call to sign.
    for signed in filter(None, (delta.get("extra_content") for delta in deltas)):
        reply.extra["extra_content"] = signed
    if thinking:
        reply.reasoning = "".join(_texts(thinking, "text"))
        thought = {"type": "thinking", "thinking": [{"type": "text", "text": reply.reasoning}]}
        reply.extra["content"] = [thought, {"type": "text", "text": reply.text}]


def _texts(deltas: Sequence[Part], name: str) -> list[str]:
    return [delta[name] for delta in deltas if isinstance(delta.get(name), str)]


def _listed(deltas: Sequence[Part], name: str) -> list[Part]:
    return [each for delta in deltas if isinstance(delta.get(name), list) for each in delta[name]]


def _details(pieces: Sequence[Part]) -> list[Part]:
    """OpenRouter's reasoning blocks. A signature holds for a whole text, which comes in pieces."""
    blocks: list[Part] = []
    for piece in pieces:
        last = blocks[-1] if blocks else {}
        name = {"reasoning.text": "text", "reasoning.summary": "summary"}.get(piece.get("type", ""))
        goes_on = all(last.get(each) == piece.get(each) for each in ("type", "index"))
        if name and goes_on and not last.get("signature"):
            text = "".join(_texts([last, piece], name))
            last |= {field: value for field, value in piece.items() if value} | {name: text}
        else:
            blocks.append(dict(piece))
    return blocks


def _calls(pieces: Sequence[Part]) -> list[Call]:
    calls: list[Call] = []
    latest: dict[object, Call] = {}
    for piece in pieces:
        call = latest.get(piece.get("index"))
        if call is None or _begins_another(piece, call):
            calls.append(call := Call())
            latest[piece.get("index")] = call
        _add(piece, call)
    return calls


def _begins_another(piece: Part, call: Call) -> bool:
    """Whether a piece with this call's index is a new one. Gemini gives all the index 0."""
    if not (call.name and (piece.get("function") or {}).get("name")):
        return False
    return piece["id"] != call.id if piece.get("id") else "index" not in piece


def _add(piece: Part, call: Call) -> None:
    function = piece.get("function") or {}
    written = function.get("arguments") or ""
    call.id = piece.get("id") or call.id
    call.name = function.get("name") or call.name
    call.written += written if isinstance(written, str) else json.dumps(written)
    call.extra |= {name: piece[name] for name in piece.keys() - {"index", "id", "type", "function"}}
