"""What an agent said and did in one turn, in a form that is the same for every agent.

It is stored as ATIF v1.8, the Agent Trajectory Interchange Format that Harbor reads.
"""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from workspaces.files import write_atomically

SCHEMA_VERSION = "ATIF-v1.8"


@dataclass
class ToolCall:
    """A call of a tool.

    `result` stays None for a call that was cut short. `extra` may hold an exit code.
    """

    id: str
    name: str
    arguments: Mapping[str, Any]
    result: str | None = None
    extra: dict[str, Any] = field(default_factory=dict)


@dataclass
class Step:
    source: Literal["system", "user", "agent"] = "agent"
    message: str = ""
    reasoning: str = ""
    calls: list[ToolCall] = field(default_factory=list)
    extra: dict[str, Any] = field(default_factory=dict)


def write_atif(
    path: Path,
    steps: Sequence[Step],
    *,
    agent: Mapping[str, Any],
    final_metrics: Mapping[str, Any],
    extra: Mapping[str, Any],
) -> None:
    document = {
        "schema_version": SCHEMA_VERSION,
        "agent": _present(agent),
        "steps": [_step(number, step) for number, step in enumerate(steps, 1)],
        "final_metrics": _present({**final_metrics, "total_steps": len(steps)}),
        "extra": extra,
    }
    text = json.dumps(document, indent=1, ensure_ascii=False)
    write_atomically(path, f"{text}\n".encode(errors="replace"))


def read_atif(path: Path) -> list[Step]:
    """The steps that `write_atif` stored. There are none for a turn without a transcript.

    Raises ValueError for a file that is damaged.
    """
    if not path.exists():
        return []
    try:
        return [_read_step(step) for step in json.loads(path.read_bytes())["steps"]]
    except (KeyError, TypeError, AttributeError) as error:
        raise ValueError(f"{path} is no transcript") from error


def _read_step(step: Mapping[str, Any]) -> Step:
    results = step.get("observation", {}).get("results", ())
    contents = {result["source_call_id"]: result["content"] for result in results}
    calls = [
        ToolCall(
            id_ := call["tool_call_id"], call["function_name"], call["arguments"], contents.get(id_)
        )
        for call in step.get("tool_calls", ())
    ]
    return Step(step["source"], step["message"], step.get("reasoning_content", ""), calls)


def _step(number: int, step: Step) -> dict[str, Any]:
    calls = [
        {"tool_call_id": call.id, "function_name": call.name, "arguments": call.arguments}
        for call in step.calls
    ]
    results = [
        _present({"source_call_id": call.id, "content": call.result, "extra": call.extra or None})
        for call in step.calls
        if call.result is not None
    ]
    return _present(
        {
            "step_id": number,
            "source": step.source,
            "message": step.message,
            "reasoning_content": step.reasoning or None,
            "tool_calls": calls or None,
            "observation": {"results": results} if results else None,
            "extra": step.extra or None,
        }
    )


def _present(fields: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value is not None}
