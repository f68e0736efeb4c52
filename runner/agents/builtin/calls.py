"""Judge a tool call, strictly and leniently."""

import ast
import json
import re
from contextlib import suppress
from typing import Any, Literal

from runner.agents.builtin.conversation import Call
from runner.agents.builtin.tools import TOOLS, Tool

Verdict = Literal["valid", "repaired", "malformed"]

_FENCE = re.compile(r"\A```\w*\s*|\s*```\Z")
_TAGGED = re.compile(r"<tool_call>(.*?)(?:</tool_call>|\Z)", re.DOTALL)


def calls_in_text(text: str) -> list[Call]:
    """Calls that a model wrote into its reply, where the API has a field for them."""
    calls = []
    tagged = _TAGGED.findall(text)
    for written in tagged or [text]:
        found = _leniently(written)
        name = found.get("name") if isinstance(found, dict) else None
        if isinstance(name, str) and (tagged or name in TOOLS):
            arguments = json.dumps(found.get("arguments", found.get("parameters")), default=repr)
            calls.append(Call(name=name, written=arguments, in_text=True))
        elif tagged:
            calls.append(Call(written=written, in_text=True))
    return calls


def judge(call: Call) -> Verdict:
    """Fill in the call's arguments, or else a result that tells the model what was wrong."""
    name = call.name.rpartition(".")[2].strip().lower()
    arguments = _fit(_leniently(call.written), TOOLS[name]) if name in TOOLS else None
    if arguments is None:
        usage = (
            f"It takes {json.dumps(TOOLS[name].schema)}"
            if name in TOOLS
            else f"Call one of: {', '.join(TOOLS)}"
        )
        call.name = re.sub(r"[^\w-]", "_", call.name, flags=re.ASCII)[:64] or "unknown"
        call.result, call.failed = f"Error: this tool call is malformed. {usage}.", True
        return "malformed"
    is_exact = name == call.name and not call.in_text and _strictly(call.written) == arguments
    call.name, call.arguments = name, arguments
    return "valid" if is_exact else "repaired"


def _strictly(written: str) -> Any:
    with suppress(ValueError, RecursionError):
        return json.loads(written)
    return None


def _leniently(written: str) -> Any:
    """Read a call's arguments leniently.

    Also takes a code fence, raw newlines, Python's syntax, and JSON that was encoded twice.
    """
    text = _FENCE.sub("", written.strip())
    with suppress(ValueError, RecursionError):
        found = json.loads(text, strict=False)
        return _strictly(found) if isinstance(found, str) else found
    with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        return ast.literal_eval(text)
    return None


def _fit(found: Any, tool: Tool) -> dict[str, Any] | None:
    """Drop what the tool does not take, and read a quoted number as a number."""
    if not isinstance(found, dict):
        return None
    arguments = {name: found[name] for name in tool.parameters if found.get(name) is not None}
    for name, value in arguments.items():
        if tool.parameters[name] is int and re.fullmatch(r"[0-9]{1,9}(\.0)?", str(value)):
            arguments[name] = int(float(value))
        elif tool.parameters[name] is not str or not isinstance(value, str):
            return None
    return arguments if arguments.keys() >= tool.required.keys() else None
