"""OpenCode's `run --format json`."""

from typing import Any

from runner.agents.account import Account
from runner.endpoints.usage import Tokens


def read(event: Any, account: Account) -> bool:
    part = event.get("part")
    match event["type"]:
        case "text":
            account.say(part["text"])
        case "reasoning":
            account.say(reasoning=part["text"])
        case "tool_use":
            state = part["state"]
            account.call(part["callID"], part["tool"], state["input"])
            exit_code = state.get("metadata", {}).get("exit")
            account.answer(
                part["callID"], state.get("output", state.get("error")), exit_code=exit_code
            )
        case "step_finish":
            _add_step(part, account)
        case "error":
            error = event["error"]
            account.stop("crashed", error.get("data", {}).get("message", error["name"]))
            account.endpoint_error = account.detail if error["name"] == "APIError" else None
        case kind:
            return bool(kind == "step_start")
    return True


def _add_step(part: Any, account: Account) -> None:
    counts = part["tokens"]
    step = Tokens(
        input=counts["input"],
        cache_read=counts["cache"]["read"],
        cache_write=counts["cache"]["write"],
        output=counts["output"] + counts["reasoning"],
    )
    account.tokens = Tokens.sum([account.tokens or Tokens(), step])
    account.cost = (account.cost or 0) + part["cost"]
