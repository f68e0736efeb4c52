"""A scripted model on loopback, which speaks Chat Completions, Responses, Messages and Gemini."""

import json
import threading
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.support.calc import ADDER, CALC

KEY = "sk-dummy-0123456789abcdef"
SERVED_MODEL = "scripted-2026"
# Every reply reports these, each API in its own way.
TOKENS = {"input": 100, "cache_read": 40, "cache_write": 0, "output": 20}
_SECOND = "".join(
    line[8:] for line in CALC["solutions/checkpoint_2/operations.py"].splitlines(True)
)
_SHELLS = {
    "Bash": "command",
    "bash": "command",
    "shell": "command",
    "run_shell_command": "command",
    "shell_command": "command",
    "exec_command": "cmd",
}


@dataclass
class Reply:
    """`calls` are (name, arguments), the arguments a mapping or the text to send as it is."""

    text: str = ""
    calls: list = field(default_factory=list)
    truncated: bool = False
    streams: bool = True
    counted: bool = True


@dataclass
class Failure:
    status: int
    message: str = "scripted failure"
    headers: dict = field(default_factory=lambda: {"Retry-After": "0"})


CUT, ERROR_EVENT, SILENCE, PINGS = "cut", "error event", "silence", "pings"


def solve_calc(body):
    """Write the checkpoint's program with whichever shell tool is offered, then finish."""
    text, offered = json.dumps(body), json.dumps(body.get("tools") or [])
    shell = next((name for name in _SHELLS if f'"name": "{name}"' in offered), None)
    step, code = (2, _SECOND) if "prints the product" in text else (1, ADDER)
    if shell and f"wrote-{step}" not in text:
        command = f"cat > calc.py <<'END'\n{code}END\nprintf 'wrote-%s' {step}"
        described = {"description": "Write"} if '"description": {' in offered else {}
        return Reply("Writing it.", [(shell, {_SHELLS[shell]: command, **described})])
    if "COMPLETE_TASK_AND_SUBMIT_FINAL_OUTPUT" in text:
        return Reply("Done.", [(shell, {"command": "echo COMPLETE_TASK_AND_SUBMIT_FINAL_OUTPUT"})])
    return Reply("Done.")


class ModelServer(ThreadingHTTPServer):
    """Answers from `script` until that is used up, and then with `otherwise`."""

    daemon_threads = True
    block_on_close = False

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.script, self.otherwise = [], solve_calc
        self.requests, self.closing = [], threading.Event()
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def close(self):
        self.closing.set()
        self.shutdown()
        self.server_close()

    def next_answer(self, body):
        answer = self.script.pop(0) if self.script else self.otherwise
        return answer(body) if callable(answer) else answer


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append({"path": self.path, "headers": self.headers, "body": body})
        answer = self.server.next_answer(body)
        if answer == SILENCE:
            self.server.closing.wait(60)
        elif answer == PINGS:
            self._send(200, "text/event-stream", "")
            with suppress(OSError):
                while not self.server.closing.wait(0.1):
                    self.wfile.write(b': working\n\ndata: {"type": "ping"}\n\n')
        elif isinstance(answer, Failure):
            # As real servers do, it quotes the key.
            error = {"message": f"{answer.message} for {KEY}", "code": answer.status}
            self._send(
                answer.status, "application/json", json.dumps({"error": error}), answer.headers
            )
        else:
            self._reply(body, answer)

    def _reply(self, body, answer):
        reply = answer if isinstance(answer, Reply) else solve_calc(body)
        dialect = next(dialect for part, dialect in _DIALECTS.items() if part in self.path)
        whole, events = dialect(reply, len(self.server.requests), body)
        if not (reply.streams and (body.get("stream") or "alt=sse" in self.path)):
            self._send(200, "application/json", json.dumps(whole), cut=answer == CUT)
            return
        if answer == ERROR_EVENT:
            events = [*events[:1], {"type": "error", "error": {"message": "Overloaded"}}]
        self._send(200, "text/event-stream", "".join(map(_event, events)), cut=answer == CUT)

    def _send(self, status, kind, text, headers=None, cut=False):
        self.send_response(status)
        for name, value in {"Content-Type": kind, **(headers or {})}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write((text[: len(text) // 2] if cut else text).encode())

    def log_message(self, *arguments):
        pass


def _event(event):
    if event == "[DONE]":
        return "data: [DONE]\n\n"
    return (
        f"event: {event['type']}\n" if "type" in event else ""
    ) + f"data: {json.dumps(event)}\n\n"


def _calls(reply, number):
    for position, (name, arguments) in enumerate(reply.calls):
        text = arguments if isinstance(arguments, str) else json.dumps(arguments)
        yield f"call_{number}_{position}", name, text


def _chat(reply, number, body):
    usage = {"prompt_tokens": 140, "completion_tokens": 20, "total_tokens": 160}
    usage = (
        {"usage": usage | {"prompt_tokens_details": {"cached_tokens": 40}}} if reply.counted else {}
    )
    reason = "length" if reply.truncated else "tool_calls" if reply.calls else "stop"
    head = {"id": f"chat_{number}", "created": 1, "model": SERVED_MODEL}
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


def _responses(reply, number, body):
    content = [{"type": "output_text", "text": reply.text, "annotations": []}]
    items = [{"type": "message", "id": f"msg_{number}", "role": "assistant", "content": content}]
    for call_id, name, text in _calls(reply, number):
        items.append({"type": "function_call", "call_id": call_id, "name": name, "arguments": text})
    usage = {"input_tokens": 140, "output_tokens": 20, "total_tokens": 160}
    usage["input_tokens_details"] = {"cached_tokens": 40}
    head = {"id": f"resp_{number}", "model": SERVED_MODEL}
    whole = head | {"status": "completed", "output": items, "usage": usage}
    done = [{"type": "response.output_item.done", "item": item} for item in items]
    created = {"type": "response.created", "response": head}
    return whole, [created, *done, {"type": "response.completed", "response": whole}]


def _messages(reply, number, body):
    usage = {"input_tokens": 100, "cache_read_input_tokens": 40, "cache_creation_input_tokens": 0}
    reason = "max_tokens" if reply.truncated else "tool_use" if reply.calls else "end_turn"
    head = {"id": f"msg_{number}", "type": "message", "role": "assistant", "model": SERVED_MODEL}
    content = [{"type": "text", "text": reply.text}]
    blocks = [({"type": "text", "text": ""}, {"type": "text_delta", "text": reply.text})]
    for call_id, name, text in _calls(reply, number):
        block = {"type": "tool_use", "id": call_id, "name": name, "input": {}}
        content.append(
            block
            | {"input": json.loads(text) if text.startswith('{"') and text.endswith('"}') else {}}
        )
        blocks.append((block, {"type": "input_json_delta", "partial_json": text}))
    start = head | {"content": [], "usage": usage | {"output_tokens": 1}}
    events = [{"type": "message_start", "message": start}]
    for index, (block, delta) in enumerate(blocks):
        events += [
            {"type": "content_block_start", "index": index, "content_block": block},
            {"type": "content_block_delta", "index": index, "delta": delta},
            {"type": "content_block_stop", "index": index},
        ]
    end = {
        "type": "message_delta",
        "delta": {"stop_reason": reason},
        "usage": {"output_tokens": 20},
    }
    whole = head | {"content": content, "stop_reason": reason, "usage": usage | end["usage"]}
    return whole, [*events, end, {"type": "message_stop"}]


def _gemini(reply, number, body):
    parts = [{"text": reply.text}]
    parts += [{"functionCall": {"name": name, "args": args}} for name, args in reply.calls]
    usage = {"promptTokenCount": 140, "cachedContentTokenCount": 40, "candidatesTokenCount": 20}
    last = {"modelVersion": SERVED_MODEL, "usageMetadata": usage | {"totalTokenCount": 160}}

    def candidates(parts, **more):
        return {"candidates": [{"content": {"role": "model", "parts": parts}, "index": 0, **more}]}

    events = [candidates([part]) for part in parts]
    events.append(candidates([{"text": ""}], finishReason="STOP") | last)
    return candidates(parts, finishReason="STOP") | last, events


_DIALECTS = {"/chat/": _chat, "/responses": _responses, "/messages": _messages, "/models/": _gemini}
