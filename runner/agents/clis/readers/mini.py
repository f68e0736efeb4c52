"""mini-swe-agent's trajectory file, which is one JSON document."""

import json
from typing import Any

from runner.agents.builtin import responses
from runner.agents.endpoints.counts import openai_tokens
from runner.agents.turn_log import TurnLog
from runner.store.usage import Tokens

_ENDPOINT_ERRORS = (
    *("AuthenticationError", "RateLimitError", "InternalServerError", "ServiceUnavailableError"),
    *("APIConnectionError", "APIError", "BadGatewayError", "Timeout"),
    *("NotFoundError", "PermissionDeniedError", "BadRequestError"),
)


def events(text: str) -> list[object]:
    try:
        document = json.loads(text)
        return [*document["messages"], {"role": "info", **document["info"]}]
    except (ValueError, KeyError, TypeError):
        return [text] if text else []


def read(event: Any, log: TurnLog) -> bool:
    extra = event.get("extra", {})
    # With the Responses API, its messages are that API's own objects and items.
    match event.get("role") or event.get("object") or event["type"]:
        case "assistant":
            log.say(event.get("content") or "", event.get("reasoning_content") or "")
            _add_step(extra["actions"], extra["response"]["usage"], log)
        case "response":
            reply = responses.assemble([event])
            log.say(reply.text, reply.reasoning)
            _add_step(extra["actions"], event["usage"], log)
        case "tool":
            log.answer(event["tool_call_id"], event["content"], exit_code=extra.get("returncode"))
        case "function_call_output":
            log.answer(event["call_id"], event["output"], exit_code=extra.get("returncode"))
        case "info":
            _ending(event["exit_status"], log)
            log.cost = float(event["model_stats"]["instance_cost"])
        case role:
            return role in ("system", "user", "exit")
    return True


def _add_step(actions: Any, usage: Any, log: TurnLog) -> None:
    for action in actions:
        log.call(action["tool_call_id"], "bash", {"command": action["command"]})
    log.tokens = Tokens.sum([log.tokens or Tokens(), openai_tokens(usage)])


def _ending(status: str, log: TurnLog) -> None:
    # It exits 0 at a limit, so only this tells that from a finished task.
    if status == "LimitsExceeded":
        log.stop("step_limit", "the agent met its own limit on steps or cost")
    elif status not in ("Submitted", ""):
        log.stop("crashed", f"the agent stopped with {status}")
        if status in _ENDPOINT_ERRORS:
            log.note_endpoint_error(status)
