"""Gemini CLI's `--output-format stream-json`."""

from typing import Any

from runner.agents.account import Account
from runner.endpoints.usage import Tokens


def read(event: Any, account: Account) -> bool:
    match event["type"]:
        case "message" if event["role"] == "assistant":
            account.say(event["content"])
        case "tool_use":
            account.call(event["tool_id"], event["tool_name"], event["parameters"])
        case "tool_result":
            account.answer(event["tool_id"], event.get("output"), status=event["status"])
        case "result":
            _result(event, account)
        case kind:
            return kind in ("init", "message")
    return True


def _result(event: Any, account: Account) -> None:
    error = event.get("error") or {}
    if error.get("type") == "FatalTurnLimitedError":
        account.stop("step_limit", "the agent met its own limit on steps")
    elif event["status"] == "error":
        account.stop("crashed", error.get("message", "the agent reported an error"))
        account.endpoint_error = account.detail if "API Error" in str(account.detail) else None
    stats = event["stats"]
    account.tokens = Tokens.of_prompt(
        stats["input_tokens"], stats["cached"], 0, stats["output_tokens"]
    )
