"""A scripted reply in each API's form: as one object, and as the events of a stream."""

import json

from tests.support.model_rules import signature_after


def _calls(reply, number):
    for position, (name, arguments) in enumerate(reply.calls):
        text = arguments if isinstance(arguments, str) else json.dumps(arguments)
        yield f"call_{number}_{position}", name, text


def _chat(reply, number, body):
    usage = {"prompt_tokens": 140, "completion_tokens": 20, "total_tokens": 160}
    usage |= {"prompt_tokens_details": {"cached_tokens": 40}, **reply.usage}
    usage = {"usage": usage} if reply.counted else {}
    reason = "length" if reply.truncated else "tool_calls" if reply.calls else "stop"
    reason = reply.finish or reason
    head = {"id": f"chat_{number}", "created": 1, "model": reply.model}
    calls, deltas = [], [{"role": "assistant", "content": reply.text}]
    for index, (call_id, name, text) in enumerate(_calls(reply, number)):
        call = {"id": call_id, "type": "function"}
        calls.append(call | {"function": {"name": name, "arguments": text}})
        first = call | {"index": index, "function": {"name": name, "arguments": text[:5]}}
        rest = {"index": index, "function": {"arguments": text[5:]}}
        deltas += [{"tool_calls": [first]}, {"tool_calls": [rest]}]
    choices = [{"index": 0, "delta": delta, "finish_reason": None} for delta in deltas]
    choices.append({"index": 0, "delta": {}, "finish_reason": reason})
    events = [head | {"object": "chat.completion.chunk", "choices": [each]} for each in choices]
    if body.get("stream_options", {}).get("include_usage"):
        events.append(head | {"object": "chat.completion.chunk", "choices": []} | usage)
    message = {"role": "assistant", "content": reply.text, "tool_calls": calls or None}
    choice = {"index": 0, "message": message, "finish_reason": reason}
    return head | {"object": "chat.completion", "choices": [choice]} | usage, [*events, "[DONE]"]


def _response_items(reply, number):
    if reply.reasoning:
        summary = [{"type": "summary_text", "text": reply.reasoning}]
        item = {"type": "reasoning", "id": f"rs_{number}", "summary": summary}
        yield item | {"encrypted_content": f"sealed_{number}"}
    content = [{"type": "output_text", "text": reply.text, "annotations": []}]
    item = {"type": "message", "id": f"msg_{number}", "role": "assistant", "status": "completed"}
    yield item | {"content": content}
    for call_id, name, text in _calls(reply, number):
        # The mark lets the rules see which calls need their reasoning back.
        call_id += "_reasoned" * bool(reply.reasoning)
        kind, field = (
            ("custom_tool_call", "input") if name == "exec" else ("function_call", "arguments")
        )
        item = {"type": kind, "id": f"fc_{call_id}", "status": "completed"}
        namespace, _, name = name.rpartition(".")
        item |= {"namespace": namespace} if namespace else {}
        yield item | {"call_id": call_id, "name": name, field: text}


def _item_events(index, item):
    place = {"output_index": index}
    empty = {"content": []} if item["type"] == "message" else {}
    yield {"type": "response.output_item.added", "item": item | empty, **place}
    inside = place | {"item_id": item["id"], "content_index": 0}
    for part in item.get("content", ()):
        yield {"type": "response.content_part.added", "part": part | {"text": ""}, **inside}
        yield {
            "type": "response.output_text.delta",
            "delta": part["text"],
            "logprobs": [],
            **inside,
        }
    yield {"type": "response.output_item.done", "item": item, **place}


def _responses(reply, number, body):
    items = list(_response_items(reply, number))
    usage = {"input_tokens": 140, "output_tokens": 20, "total_tokens": 160}
    usage["input_tokens_details"] = {"cached_tokens": 40, "cache_write_tokens": 0}
    usage["output_tokens_details"] = {"reasoning_tokens": 5}
    head = {"id": f"resp_{number}", "object": "response", "created_at": 1, "model": reply.model}
    head |= {"parallel_tool_calls": True, "tool_choice": "auto", "tools": [], "output": []}
    reason = "max_output_tokens" if reply.truncated else reply.finish
    status = "incomplete" if reason else "completed"
    whole = head | {"status": status, "output": items, "usage": usage | reply.usage}
    whole["incomplete_details"] = reason and {"reason": reason}
    events = [
        {"type": "response.created", "response": head},
        *(event for index, item in enumerate(items) for event in _item_events(index, item)),
        {"type": f"response.{status}", "response": whole},
    ]
    return whole, [event | {"sequence_number": at} for at, event in enumerate(events)]


def _message_blocks(reply, number, body):
    """Each block as it ends, as it starts, and the deltas in between."""
    if reply.reasoning:
        signed = {"thinking": reply.reasoning, "signature": signature_after(body["messages"])}
        deltas = [{"type": f"{name}_delta", name: value} for name, value in signed.items()]
        block = {"type": "thinking", "thinking": "", "signature": ""}
        yield block | signed, block, deltas
    block = {"type": "text", "text": ""}
    yield block | {"text": reply.text}, block, [{"type": "text_delta", "text": reply.text}]
    for call_id, name, text in _calls(reply, number):
        block = {"type": "tool_use", "id": call_id, "name": name, "input": {}}
        parsed = json.loads(text) if text.startswith('{"') and text.endswith('"}') else {}
        yield block | {"input": parsed}, block, [{"type": "input_json_delta", "partial_json": text}]


def _messages(reply, number, body):
    usage = {"input_tokens": 100, "cache_read_input_tokens": 40, "cache_creation_input_tokens": 0}
    reason = "max_tokens" if reply.truncated else "tool_use" if reply.calls else "end_turn"
    stop = {"stop_reason": reply.finish or reason}
    if reply.finish == "refusal":
        stop["stop_details"] = {"type": "refusal", "category": "cyber"}
    head = {"id": f"msg_{number}", "type": "message", "role": "assistant", "model": reply.model}
    start = head | {"content": [], "usage": usage | {"output_tokens": 1}}
    content, events = [], [{"type": "message_start", "message": start}]
    for index, (whole, block, deltas) in enumerate(_message_blocks(reply, number, body)):
        content.append(whole)
        events += [
            {"type": "content_block_start", "index": index, "content_block": block},
            *({"type": "content_block_delta", "index": index, "delta": each} for each in deltas),
            {"type": "content_block_stop", "index": index},
        ]
    end = {"type": "message_delta", "delta": stop, "usage": {"output_tokens": 20}}
    whole = head | stop | {"content": content, "usage": usage | end["usage"]}
    return whole, [*events, end, {"type": "message_stop"}]


def _gemini(reply, number, body):
    parts = [{"text": reply.text}]
    for name, args in reply.calls:
        parts.append({"functionCall": {"name": name, "args": args}, "thoughtSignature": "c2lnbg=="})
    usage = {"promptTokenCount": 140, "cachedContentTokenCount": 40, "candidatesTokenCount": 20}
    last = {"modelVersion": reply.model, "usageMetadata": usage | {"totalTokenCount": 160}}
    reason = reply.finish or "STOP"

    def candidates(parts, **more):
        return {"candidates": [{"content": {"role": "model", "parts": parts}, "index": 0, **more}]}

    events = [candidates([part]) for part in parts]
    events.append(candidates([{"text": ""}], finishReason=reason) | last)
    return candidates(parts, finishReason=reason) | last, events


DIALECTS = {"/chat/": _chat, "/responses": _responses, "/messages": _messages, "/models/": _gemini}
