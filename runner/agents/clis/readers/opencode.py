"""OpenCode's `run --format json`."""

from typing import Any

from runner.agents.turn_log import TurnLog
from runner.store.usage import Tokens


def read(event: Any, log: TurnLog) -> bool:
    part = event.get("part")
    match event["type"]:
        case "text":
            log.say(part["text"])
        case "reasoning":
            log.say(reasoning=part["text"])
        case "tool_use":
            state = part["state"]
            log.call(part["callID"], part["tool"], state["input"])
            exit_code = state.get("metadata", {}).get("exit")
            log.answer(part["callID"], state.get("output", state.get("error")), exit_code=exit_code)
        case "step_finish":
            _add_step(part, log)
        case "error":
            error = event["error"]
            log.stop("crashed", error.get("data", {}).get("message", error["name"]))
            if error["name"] in ("APIError", "ProviderAuthError"):
                log.note_endpoint_error(log.detail, error.get("data", {}).get("statusCode"))
        case kind:
            return bool(kind == "step_start")
    return True


def _add_step(part: Any, log: TurnLog) -> None:
    counts = part["tokens"]
    step = Tokens(
        input=counts["input"],
        cache_read=counts["cache"]["read"],
        cache_write=counts["cache"]["write"],
        output=counts["output"] + counts["reasoning"],
    )
    log.tokens = Tokens.sum([log.tokens or Tokens(), step])
    log.cost = (log.cost or 0) + part["cost"]
