"""Set an agent's account beside the relay's record: store both, and decide if the turn counts."""

import json

from runner.agents.connection import Connection
from runner.agents.endpoints.endings import Problem
from runner.agents.endpoints.record import last_answer, outage
from runner.agents.endpoints.route import ModelRoute
from runner.agents.endpoints.spending import usage_of
from runner.agents.errors import AccessRefused, AgentUnavailable, TransientFault
from runner.agents.protocol import TurnContext
from runner.agents.turn_log import LAST_REPLIES, TurnLog
from runner.store.folders import REQUESTS, TRANSCRIPT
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

    Raises AgentUnavailable if the endpoint or the package index decided how the turn ended, or if
    the agent never got started.
    """
    model = connection.model
    reason, detail = _ending(model, log)
    end = TurnEnd(
        stop_reason=reason,
        detail=detail,
        exit_code=log.exit_code,
        seconds=round(connection.seconds, 3),
        agent_version=log.version,
        usage=_usage(connection, log),
        conduct=log.conduct,
        instructions_sent=model.has_sent_phrase if model else None,
    )
    _store(turn, connection, log, end)
    if model:
        _require_endpoint(model, log, end)
    elif log.endpoint_error:
        raise _unavailable(log.endpoint_error, end)
    if connection.index.fault:
        raise AgentUnavailable(connection.index.fault, end.usage)
    if reason == "crashed" and not (log.has_acted or connection.was_used):
        raise AgentUnavailable(f"the agent never got started ({end.detail})")
    return end


def _ending(model: ModelRoute | None, log: TurnLog) -> tuple[StopReason, str | None]:
    if limit := (model and model.limit) or _STOP_REASONS.get(log.limit):
        return limit, f"the agent met its {limit.replace('_', ' ')}"
    last = last_answer(model.exchanges) if model else None
    if last and last.ending in LAST_REPLIES:
        reason, detail = LAST_REPLIES[last.ending]
        if reason != log.stop_reason:
            return reason, f"{detail}: {last.problem}" if last.problem else detail
    return log.stop_reason, log.detail


def _require_endpoint(model: ModelRoute, log: TurnLog, end: TurnEnd) -> None:
    if model.given_up:
        raise _unavailable(model.given_up, end)
    limit, crashed = model.limit or log.limit, log.stop_reason == "crashed"
    if problem := outage(model.exchanges, model.upstream.seconds, limit, crashed=crashed):
        # A turn that ran into a limit is too dear to repeat unasked.
        raise _unavailable(problem, end, may_repeat=limit is None)


def _unavailable(problem: Problem, end: TurnEnd, *, may_repeat: bool = False) -> AgentUnavailable:
    kind = TransientFault if may_repeat and problem.ending == "retry" else AgentUnavailable
    kind = AccessRefused if problem.ending == "stop" else kind
    return kind(f"the model's endpoint failed: {problem}", end.usage)


def _usage(connection: Connection, log: TurnLog) -> Usage | None:
    """A turn's usage.

    The relay's counts where it saw the traffic. The agent's own cost is the last resort.
    """
    prices = connection.options.config.prices
    if connection.model:
        usage = usage_of(connection.model.exchanges, prices)
    elif log.tokens or log.cost:
        cost = prices.of(log.tokens) if prices and log.tokens else None
        source = None if cost is None else "prices"
        usage = Usage(
            tokens=log.tokens, cost=cost, cost_source=source, replies_by_model=log.replies_by_model
        )
    else:
        return None
    # CLIs report 0 for a model whose price they do not know.
    if usage.cost is None and log.cost and log.cost > 0:
        return usage.model_copy(update={"cost": log.cost, "cost_source": "agent"})
    return usage


def _store(turn: TurnContext, connection: Connection, log: TurnLog, end: TurnEnd) -> None:
    if connection.model:
        lines = [json.dumps(each.describe()) + "\n" for each in connection.model.exchanges]
        write_atomically(turn.records / REQUESTS, "".join(lines))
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
