"""Codex's `exec --json`."""

from typing import Any

from runner.agents.turn_log import TurnLog
from runner.store.usage import Tokens


def read(event: Any, log: TurnLog) -> bool:
    match event["type"]:
        case "item.completed":
            return _item(event["item"], log)
        case "turn.completed":
            usage = event["usage"]
            cached = usage["cached_input_tokens"], usage.get("cache_write_input_tokens", 0)
            log.tokens = Tokens.of_prompt(usage["input_tokens"], *cached, usage["output_tokens"])
        case "turn.failed":
            # It gives no status, and nearly every failed turn is a failed request.
            log.stop("crashed", event["error"]["message"])
            log.note_endpoint_error(log.detail)
        case kind:
            return kind in ("thread.started", "turn.started", "item.started", "error")
    return True


def _item(item: Any, log: TurnLog) -> bool:
    match item["type"]:
        case "agent_message":
            log.say(item["text"])
        case "reasoning":
            log.say(reasoning=item["text"])
        case "command_execution":
            log.call(item["id"], "shell", {"command": item["command"]})
            log.answer(item["id"], item["aggregated_output"], exit_code=item["exit_code"])
        case "file_change":
            log.call(item["id"], "apply_patch", {"changes": item["changes"]})
            log.answer(item["id"], item["status"])
        case _:
            return False
    return True
