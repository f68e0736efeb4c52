"""What the vendors' servers refuse, as far as their SDKs, docs and users' reports say."""

import hashlib
import json
import re

_REASONING_MODEL = re.compile(r"gpt-[5-9]")


def objection(path, body):
    """Why the real API would answer 400, if it would."""
    rules = next((rules for part, rules in _RULES.items() if part in path), None)
    return next(rules(path, body), None) if rules else None


def signature_after(messages):
    """A thinking block's signature, which holds only while the history before it is the same."""
    results = [_text(each["content"]) for each in _blocks(messages, "tool_result")]
    replies = sum(message["role"] == "assistant" for message in messages)
    return hashlib.sha256(json.dumps([replies, results]).encode()).hexdigest()


def _text(content):
    return content if isinstance(content, str) else "".join(each["text"] for each in content)


def _blocks(messages, kind):
    lists = (each["content"] for each in messages if isinstance(each["content"], list))
    return [block for blocks in lists for block in blocks if block["type"] == kind]


def _chat(path, body):
    if _REASONING_MODEL.match(body.get("model", "")):
        if body.get("tools"):
            yield "Function tools are not supported for this model here. Use /v1/responses instead."
        if "max_tokens" in body:
            yield "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead."
    messages = body.get("messages", [])
    called = [call["id"] for each in messages for call in each.get("tool_calls") or ()]
    if called != [each["tool_call_id"] for each in messages if each["role"] == "tool"]:
        yield "Each tool call must be followed by its result."


def _responses(path, body):
    sampling = ("temperature", "top_p") if _REASONING_MODEL.match(body.get("model", "")) else ()
    for name in body.keys() & {"max_tokens", "messages", "reasoning_effort", *sampling}:
        yield f"Unsupported parameter: '{name}'."
    items = body["input"] if isinstance(body.get("input"), list) else []
    sealed = {item.get("encrypted_content") for item in items}
    kept = [item for item in items if item.get("type") in ("reasoning", "item_reference")]
    if body.get("store") is False and not all(item.get("encrypted_content") for item in kept):
        yield "Item not found. Items are not persisted when `store` is false."
    calls = [item["call_id"] for item in items if item.get("type", "").endswith("_call")]
    if calls != [item["call_id"] for item in items if item.get("type", "").endswith("_output")]:
        yield "No tool output found for a function call."
    needed = {f"sealed_{call.split('_')[1]}" for call in calls if call.endswith("_reasoned")}
    if needed - sealed:
        yield "A function call was provided without its required reasoning item."


def _messages(path, body):
    messages = body.get("messages", [])
    if "max_tokens" not in body and "count_tokens" not in path:
        yield "max_tokens: Field required"
    if not all(block["text"].strip() for block in _blocks(messages, "text")):
        yield "Text content blocks must contain non-whitespace text."
    if json.dumps(body).count('"cache_control"') > 4:
        yield "A maximum of 4 blocks with cache_control may be provided."
    used = [block["id"] for block in _blocks(messages, "tool_use")]
    if used != [block["tool_use_id"] for block in _blocks(messages, "tool_result")]:
        yield "Each tool_use must be followed by its tool_result."
    for at, message in enumerate(messages):
        for block in _blocks([message], "thinking"):
            if block["signature"] != signature_after(messages[:at]):
                yield "The messages before a thinking block have changed since it was created."


def _gemini(path, body):
    parts = [part for content in body.get("contents", ()) for part in content["parts"]]
    if any("functionCall" in part and "thoughtSignature" not in part for part in parts):
        yield "Function call is missing a thought_signature."


_RULES = {"/chat/": _chat, "/responses": _responses, "/messages": _messages, "/models/": _gemini}
