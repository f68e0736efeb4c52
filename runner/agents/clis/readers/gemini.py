"""Gemini CLI's `--output-format stream-json`."""

from typing import Any

from runner.agents.turn_log import TurnLog
from runner.store.usage import Tokens


def read(event: Any, log: TurnLog) -> bool:
    match event["type"]:
        case "message" if event["role"] == "assistant":
            log.say(event["content"])
        case "tool_use":
            log.call(event["tool_id"], event["tool_name"], event["parameters"])
        case "tool_result":
            log.answer(event["tool_id"], event.get("output"), status=event["status"])
        case "result":
            _result(event, log)
        case kind:
            return kind in ("init", "message")
    return True


def _result(event: Any, log: TurnLog) -> None:
    error = event.get("error") or {}
    if error.get("type") == "FatalTurnLimitedError":
        log.stop("step_limit", "the agent met its own limit on steps")
    elif event["status"] == "error":
        log.stop("crashed", error.get("message", "the agent reported an error"))
        if "API Error" in str(log.detail) or "Quota" in error.get("type", ""):
            log.note_endpoint_error(log.detail)
    stats = event["stats"]
    log.tokens = Tokens.of_prompt(stats["input_tokens"], stats["cached"], 0, stats["output_tokens"])
