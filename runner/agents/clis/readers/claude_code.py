"""Claude Code's `--output-format stream-json`."""

from typing import Any

from runner.agents.endpoints.meter import anthropic_tokens
from runner.agents.turn_log import TurnLog


def read(event: Any, log: TurnLog) -> bool:
    match event["type"]:
        case "assistant" | "user":
            known = [_block(block, log) for block in event["message"]["content"]]
            return all(known)
        case "result":
            _result(event, log)
        case kind:
            return bool(kind == "system" and event["subtype"] in ("init", "api_retry"))
    return True


def _block(block: Any, log: TurnLog) -> bool:
    match block["type"]:
        case "text":
            log.say(block["text"])
        case "thinking":
            log.say(reasoning=block["thinking"])
        case "tool_use":
            log.call(block["id"], block["name"], block["input"])
        case "tool_result":
            content = block.get("content")
            if isinstance(content, list):
                content = "\n".join(part.get("text", f"[{part['type']}]") for part in content)
            log.answer(block["tool_use_id"], content, is_error=block.get("is_error"))
        case _:
            return False
    return True


def _result(event: Any, log: TurnLog) -> None:
    # After a failure of the endpoint, the subtype still reads "success".
    if event.get("terminal_reason") == "api_error":
        log.endpoint_error = str(event.get("result"))[:300]
    if event["subtype"] == "error_max_turns":
        log.stop("step_limit", "the agent met its own limit on steps")
    elif event.get("is_error"):
        log.stop("crashed", event.get("result") or event["subtype"])
    log.cost = float(event["total_cost_usd"])
    log.tokens = anthropic_tokens(event["usage"])
