"""A scripted model on loopback, which speaks Chat Completions, Responses, Messages and Gemini."""

import json
import threading
from contextlib import suppress
from dataclasses import dataclass, field, replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.support.calc import ADDER, CALC
from tests.support.indexes import with_tls
from tests.support.model_dialects import DIALECTS
from tests.support.model_rules import objection

KEY = "sk-dummy-0123456789abcdef"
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
    """`calls` are (name, arguments), the arguments a mapping or the text to send as it is.

    `finish` and `model` replace the usual ones, and `usage` is added to the usual.
    """

    text: str = ""
    calls: list = field(default_factory=list)
    truncated: bool = False
    streams: bool = True
    counted: bool = True
    reasoning: str = ""
    finish: str | None = None
    model: str | None = None
    usage: dict = field(default_factory=dict)


@dataclass
class Events:
    """A stream, exactly as a provider sends it."""

    events: list


@dataclass
class Failure:
    """`error` is added to the usual one, or replaces its fields."""

    status: int
    message: str = "scripted failure"
    headers: dict = field(default_factory=lambda: {"Retry-After": "0"})
    error: dict = field(default_factory=dict)


CUT, ERROR_EVENT, SILENCE, PINGS = "cut", "error event", "silence", "pings"


def solve_calc(body):
    """Write the checkpoint's program with whichever shell tool is offered, then finish."""
    step, code = (2, _SECOND) if "prints the product" in json.dumps(body) else (1, ADDER)
    return run_once(body, f"cat > calc.py <<'END'\n{code}END", step)


def run_once(body, command, step=1):
    """Run a command with whichever shell tool is offered, or finish if it has run."""
    text = json.dumps(body)
    if f"wrote-{step}" not in text and (
        call := _shell_call(body, f"{command}\nprintf 'wrote-%s' {step}")
    ):
        return Reply("Writing it.", [call], reasoning="It needs a file.")
    if "COMPLETE_TASK_AND_SUBMIT_FINAL_OUTPUT" in text:
        return Reply("Done.", [_shell_call(body, "echo COMPLETE_TASK_AND_SUBMIT_FINAL_OUTPUT")])
    return Reply("Done.")


def _shell_call(body, command):
    offered = json.dumps([each.get("tools") for each in [body, *body.get("input", ())]])
    # With its newest models, Codex offers its tools to a script.
    if '"name": "exec"' in offered:
        return "exec", f"text(await tools.exec_command({json.dumps({'cmd': command})}))"
    shell = next((name for name in _SHELLS if f'"name": "{name}"' in offered), None)
    described = {"description": "Write"} if '"description": {' in offered else {}
    return shell and (shell, {_SHELLS[shell]: command, **described})


class ModelServer(ThreadingHTTPServer):
    """Answers from `script` until that is used up, and then with `otherwise`.

    It refuses what the real APIs refuse, and keeps its `objections`.
    """

    daemon_threads = True
    block_on_close = False

    def __init__(self, certificate=None):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http{'s' if certificate else ''}://127.0.0.1:{self.server_port}"
        if certificate:
            self.socket = with_tls(self.socket, certificate)
        self.script, self.otherwise = [], solve_calc
        self.requests, self.objections, self.closing = [], [], threading.Event()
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
        if said := objection(self.path, body):
            self.server.objections.append(said)
        answer = Failure(400, said) if said else self.server.next_answer(body)
        if answer == SILENCE:
            self.server.closing.wait(60)
        elif answer == PINGS:
            self._send(200, "text/event-stream", "")
            with suppress(OSError):
                while not self.server.closing.wait(0.1):
                    self.wfile.write(b': working\n\ndata: {"type": "ping"}\n\n')
        elif isinstance(answer, Failure):
            # As real servers do, it quotes the key.
            error = {"message": f"{answer.message} for {KEY}", "code": answer.status} | answer.error
            self._send(
                answer.status, "application/json", json.dumps({"error": error}), answer.headers
            )
        elif isinstance(answer, Events):
            self._send(200, "text/event-stream", "".join(map(_event, answer.events)))
        else:
            self._reply(body, answer)

    def _reply(self, body, answer):
        reply = answer if isinstance(answer, Reply) else solve_calc(body)
        dialect = next(dialect for part, dialect in DIALECTS.items() if part in self.path)
        asked = body.get("model") or self.path.partition("/models/")[2].partition(":")[0]
        reply = replace(reply, model=reply.model or f"{asked or 'scripted'}-2026")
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
