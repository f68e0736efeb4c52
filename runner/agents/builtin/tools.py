"""The built-in agent's four tools. Each call is a job in the sandbox."""

import json
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from runner.agents.builtin.conversation import Call
from runner.agents.connection import Connection

SYSTEM_PROMPT = (
    "You are a software engineer working alone in a project's folder. Use the tools to do the "
    "task, and check your work by running it. Nobody will answer questions. When the task is "
    "done, reply with a short summary and no tool call."
)

_SECONDS = 120
_OUTPUT_BYTES = 24_000
_FILE_TOOLS = Path(__file__).with_name("file_tools.py")
_SHELL: tuple[str, ...] = (
    "sh",
    "-c",
    'exec "$(command -v bash || echo sh)" -c "$(cat)" </dev/null 2>&1',
)


@dataclass(frozen=True)
class Tool:
    description: str
    required: dict[str, type]
    optional: dict[str, type] = field(default_factory=dict)

    @property
    def parameters(self) -> dict[str, type]:
        return self.required | self.optional

    @property
    def schema(self) -> dict[str, Any]:
        kinds = {str: "string", int: "integer"}
        properties = {name: {"type": kinds[kind]} for name, kind in self.parameters.items()}
        return {"type": "object", "properties": properties, "required": list(self.required)}


TOOLS = {
    "shell": Tool(
        f"Run a shell command in the project's folder, for up to `timeout` seconds ({_SECONDS} by "
        "default). Each call is a new shell, and its background processes end with it.",
        {"command": str},
        {"timeout": int},
    ),
    "read": Tool("Read a text file, from `first_line` on.", {"path": str}, {"first_line": int}),
    "write": Tool("Create or replace a file.", {"path": str, "content": str}),
    "edit": Tool(
        "Replace the one occurrence of `old` in a file with `new`.",
        {"path": str, "old": str, "new": str},
    ),
}


def run_tool(call: Call, connection: Connection, private: Path, seconds_left: float) -> None:
    """Fill in the call's result. HOME and /tmp are in `private`, and last for the turn."""
    if call.name == "shell":
        argv, stdin = _SHELL, call.arguments["command"]
    else:
        script = _FILE_TOOLS.read_text(encoding="utf-8")
        argv = (str(connection.relay.python.executable), "-I", "-c", script, call.name)
        stdin = json.dumps(call.arguments)
    seconds = min(max(call.arguments.get("timeout", _SECONDS), 1), seconds_left)
    limits = replace(connection.turn.limits, seconds=seconds, output_bytes=_OUTPUT_BYTES)
    outcome = connection.run(
        argv, stdin=stdin.encode(errors="replace"), limits=limits, private=private
    )
    call.result = (outcome.stdout + outcome.stderr).decode(errors="replace") or "[no output]"
    call.failed = outcome.exit_code != 0
    if call.failed:
        ending = (
            f"met the {outcome.limit} limit" if outcome.limit else f"exit code {outcome.exit_code}"
        )
        call.result += f"\n[{ending}]"
