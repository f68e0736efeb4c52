"""Claude Code's `--output-format stream-json`."""

from typing import Any

from runner.agents.endpoints.counts import anthropic_tokens
from runner.agents.endpoints.endings import Problem
from runner.agents.endpoints.meter import model_name
from runner.agents.turn_log import LAST_REPLIES, TurnLog


def read(event: Any, log: TurnLog) -> bool:
    match event["type"]:
        case "assistant" | "user":
            message = event["message"]
            # It words its own errors as replies of a model "<synthetic>".
            if (model := model_name(message.get("model"))) and not model.startswith("<"):
                log.models[message.get("id")] = model
                log.endpoint_error = None
            known = [_block(block, log) for block in message["content"]]
            return all(known)
        case "result":
            _result(event, log)
        case "system" if event["subtype"] == "api_retry":
            # It stands unless a reply follows, as when the time runs out among retries.
            log.endpoint_error = Problem("retry", "the agent was still asking again")
        case "system":
            return event["subtype"] in ("init", "thinking_tokens")
        case kind:
            return bool(kind == "rate_limit_event")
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
    log.endpoint_error = None
    if event["subtype"] == "error_max_turns":
        log.stop("step_limit", "the agent met its own limit on steps")
    elif event.get("is_error"):
        log.stop("crashed", event.get("result") or event["subtype"])
    # After a failure of the endpoint, the subtype still reads "success".
    if event.get("stop_reason") == "refusal":
        log.stop(*LAST_REPLIES["refused"])
    elif (status := event.get("api_error_status")) or event.get("terminal_reason") == "api_error":
        log.note_endpoint_error(event.get("result"), status)
    log.cost = float(event["total_cost_usd"])
    log.tokens = anthropic_tokens(event["usage"])
