"""Codex's `exec --json`."""

from typing import Any

from runner.agents.account import Account
from runner.endpoints.usage import Tokens


def read(event: Any, account: Account) -> bool:
    match event["type"]:
        case "item.completed":
            return _item(event["item"], account)
        case "turn.completed":
            usage = event["usage"]
            cached = usage["cached_input_tokens"], usage.get("cache_write_input_tokens", 0)
            account.tokens = Tokens.of_prompt(
                usage["input_tokens"], *cached, usage["output_tokens"]
            )
        case "turn.failed":
            # It gives no status, and nearly every failed turn is a failed request.
            account.stop("crashed", event["error"]["message"])
            account.endpoint_error = account.detail
        case kind:
            return kind in ("thread.started", "turn.started", "item.started", "error")
    return True


def _item(item: Any, account: Account) -> bool:
    match item["type"]:
        case "agent_message":
            account.say(item["text"])
        case "reasoning":
            account.say(reasoning=item["text"])
        case "command_execution":
            account.call(item["id"], "shell", {"command": item["command"]})
            account.answer(item["id"], item["aggregated_output"], exit_code=item["exit_code"])
        case "file_change":
            account.call(item["id"], "apply_patch", {"changes": item["changes"]})
            account.answer(item["id"], item["status"])
        case _:
            return False
    return True
