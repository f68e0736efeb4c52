"""Claude Code's `--output-format stream-json`."""

from typing import Any

from runner.agents.account import Account
from runner.endpoints.meter import anthropic_tokens


def read(event: Any, account: Account) -> bool:
    match event["type"]:
        case "assistant" | "user":
            known = [_block(block, account) for block in event["message"]["content"]]
            return all(known)
        case "result":
            _result(event, account)
        case kind:
            return bool(kind == "system" and event["subtype"] in ("init", "api_retry"))
    return True


def _block(block: Any, account: Account) -> bool:
    match block["type"]:
        case "text":
            account.say(block["text"])
        case "thinking":
            account.say(reasoning=block["thinking"])
        case "tool_use":
            account.call(block["id"], block["name"], block["input"])
        case "tool_result":
            content = block.get("content")
            if isinstance(content, list):
                content = "\n".join(part.get("text", f"[{part['type']}]") for part in content)
            account.answer(block["tool_use_id"], content, is_error=block.get("is_error"))
        case _:
            return False
    return True


def _result(event: Any, account: Account) -> None:
    # After a failure of the endpoint, the subtype still reads "success".
    if event.get("terminal_reason") == "api_error":
        account.endpoint_error = str(event.get("result"))[:300]
    if event["subtype"] == "error_max_turns":
        account.stop("step_limit", "the agent met its own limit on steps")
    elif event.get("is_error"):
        account.stop("crashed", event.get("result") or event["subtype"])
    account.cost = float(event["total_cost_usd"])
    account.tokens = anthropic_tokens(event["usage"])
