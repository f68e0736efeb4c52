"""Set an agent's account beside the relay's record: store both, and decide if the turn counts."""

import json

from runner.agents.connection import Connection
from runner.agents.endpoints.record import main_line, outage, usage_of
from runner.agents.endpoints.route import ModelRoute
from runner.agents.errors import AgentUnavailable, KeyRejected, TransientFault
from runner.agents.protocol import TurnContext
from runner.agents.turn_log import TurnLog
from runner.store.folders import TRANSCRIPT
from runner.store.records import StopReason, TurnEnd
from runner.store.usage import Usage
from trajectories.transcript import Step, write_atif
from workspaces.files import write_atomically
from workspaces.processes import Limit

_STOP_REASONS: dict[Limit | None, StopReason] = {
    "time": "time_limit",
    "memory": "memory_limit",
    "processes": "process_limit",
}


def conclude(turn: TurnContext, connection: Connection, log: TurnLog) -> TurnEnd:
    """Store a turn's records, and say how it ended.

    Raises AgentUnavailable if the endpoint or the package index decided how the turn ended.
    """
    model = connection.model
    reason, detail = _ending(model, log)
    end = TurnEnd(
        stop_reason=reason,
        detail=detail and detail.encode(errors="backslashreplace").decode(),
        exit_code=log.exit_code,
        seconds=round(connection.seconds, 3),
        agent_version=log.version,
        usage=_usage(connection, log),
        conduct=log.conduct,
    )
    _store(turn, connection, log, end)
    if model:
        _require_endpoint(model, log, end)
    elif log.endpoint_error:
        raise AgentUnavailable(f"the model's endpoint failed: {log.endpoint_error}", end.usage)
    if connection.index.fault:
        raise AgentUnavailable(connection.index.fault, end.usage)
    return end


def _ending(model: ModelRoute | None, log: TurnLog) -> tuple[StopReason, str | None]:
    if limit := (model and model.limit) or _STOP_REASONS.get(log.limit):
        return limit, f"the agent met its {limit.replace('_', ' ')}"
    main = main_line(model.exchanges) if model else ()
    if main and main[-1].overflowed:
        return "context_limit", "the conversation outgrew the model's context"
    return log.stop_reason, log.detail


def _require_endpoint(model: ModelRoute, log: TurnLog, end: TurnEnd) -> None:
    if model.given_up:
        kind = KeyRejected if model.given_up.status == 401 else AgentUnavailable
        raise kind(f"the model's endpoint failed: {model.given_up.problem}", end.usage)
    limit, crashed = model.limit or log.limit, log.stop_reason == "crashed"
    if problem := outage(model.exchanges, model.upstream.seconds, limit, crashed=crashed):
        last = main_line(model.exchanges)[-1]
        # A turn that ran into its time limit is too dear to repeat unasked.
        is_worth_a_try = log.limit is None and (last.is_transient or not last.problem)
        kind = TransientFault if is_worth_a_try else AgentUnavailable
        raise kind(f"the model's endpoint failed: {problem}", end.usage)


def _usage(connection: Connection, log: TurnLog) -> Usage | None:
    """A turn's usage.

    The relay's counts where it saw the traffic. The user's prices outrank the agent's cost.
    """
    prices = connection.options.config.prices
    if connection.model:
        usage = usage_of(connection.model.exchanges)
    elif log.tokens or log.cost:
        usage = Usage(tokens=log.tokens)
    else:
        return None
    if prices and usage.tokens:
        return usage.model_copy(update={"cost": prices.of(usage.tokens), "cost_source": "prices"})
    # CLIs report 0 for a model whose price they do not know.
    if log.cost and log.cost > 0:
        return usage.model_copy(update={"cost": log.cost, "cost_source": "agent"})
    return usage


def _store(turn: TurnContext, connection: Connection, log: TurnLog, end: TurnEnd) -> None:
    if connection.model:
        lines = [json.dumps(each.describe()) + "\n" for each in connection.model.exchanges]
        write_atomically(turn.records / "requests.jsonl", "".join(lines))
    usage = end.usage or Usage()
    metrics: dict[str, object] = {"total_cost_usd": usage.cost}
    if tokens := usage.tokens:
        metrics |= {
            "total_prompt_tokens": tokens.total - tokens.output,
            "total_cached_tokens": tokens.cache_read,
            "total_completion_tokens": tokens.output,
        }
    model = connection.options.config.model
    write_atif(
        turn.records / TRANSCRIPT,
        [Step("user", turn.prompt), *log.steps],
        agent={"name": log.agent, "version": log.version or "unknown", "model_name": model},
        final_metrics=metrics,
        extra={
            **end.model_dump(mode="json"),
            "reported_by_agent": {
                "tokens": log.tokens and log.tokens.model_dump(),
                "cost": log.cost,
            },
            "unknown_events": log.unknown,
        },
    )
