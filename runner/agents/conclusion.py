"""Set an agent's account beside the relay's record: store both, and decide if the turn counts."""

import json

from runner.agents.account import Account
from runner.agents.connection import Connection
from runner.agents.protocol import Turn
from runner.endpoints.record import main_line, outage, usage_of
from runner.endpoints.route import ModelRoute
from runner.endpoints.usage import Usage
from runner.errors import AgentUnavailable, KeyRejected, TransientFault
from runner.store.folders import TRANSCRIPT
from runner.store.records import StopReason, TurnEnd
from trajectories.transcript import Step, write_atif
from workspaces.processes import Limit

_STOP_REASONS: dict[Limit | None, StopReason] = {
    "time": "time_limit",
    "memory": "memory_limit",
    "processes": "process_limit",
}


def conclude(turn: Turn, connection: Connection, account: Account) -> TurnEnd:
    """Raises AgentUnavailable if the endpoint or the package index decided how the turn ended."""
    model = connection.model
    reason, detail = _ending(model, account)
    end = TurnEnd(
        stop_reason=reason,
        detail=detail and detail.encode(errors="backslashreplace").decode(),
        exit_code=account.exit_code,
        seconds=round(connection.seconds, 3),
        agent_version=account.version,
        usage=_usage(connection, account),
        conduct=account.conduct,
    )
    _store(turn, connection, account, end)
    if model:
        _require_endpoint(model, account, end)
    elif account.endpoint_error:
        raise AgentUnavailable(f"the model's endpoint failed: {account.endpoint_error}", end.usage)
    if connection.index.fault:
        raise AgentUnavailable(connection.index.fault, end.usage)
    return end


def _ending(model: ModelRoute | None, account: Account) -> tuple[StopReason, str | None]:
    if limit := (model and model.limit) or _STOP_REASONS.get(account.limit):
        return limit, f"the agent met its {limit.replace('_', ' ')}"
    main = main_line(model.exchanges) if model else ()
    if main and main[-1].overflowed:
        return "context_limit", "the conversation outgrew the model's context"
    return account.stop_reason, account.detail


def _require_endpoint(model: ModelRoute, account: Account, end: TurnEnd) -> None:
    if model.given_up:
        kind = KeyRejected if model.given_up.status == 401 else AgentUnavailable
        raise kind(f"the model's endpoint failed: {model.given_up.problem}", end.usage)
    limit, crashed = model.limit or account.limit, account.stop_reason == "crashed"
    if problem := outage(model.exchanges, model.upstream.seconds, limit, crashed=crashed):
        last = main_line(model.exchanges)[-1]
        # A turn that ran into its time limit is too dear to repeat unasked.
        is_worth_a_try = account.limit is None and (last.is_transient or not last.problem)
        kind = TransientFault if is_worth_a_try else AgentUnavailable
        raise kind(f"the model's endpoint failed: {problem}", end.usage)


def _usage(connection: Connection, account: Account) -> Usage | None:
    """The relay's counts where it saw the traffic. The user's prices outrank the agent's cost."""
    prices = connection.options.config.prices
    if connection.model:
        usage = usage_of(connection.model.exchanges)
    elif account.tokens or account.cost:
        usage = Usage(tokens=account.tokens)
    else:
        return None
    if prices and usage.tokens:
        return usage.model_copy(update={"cost": prices.of(usage.tokens), "cost_source": "prices"})
    # CLIs report 0 for a model whose price they do not know.
    if account.cost and account.cost > 0:
        return usage.model_copy(update={"cost": account.cost, "cost_source": "agent"})
    return usage


def _store(turn: Turn, connection: Connection, account: Account, end: TurnEnd) -> None:
    if connection.model:
        lines = [json.dumps(each.describe()) + "\n" for each in connection.model.exchanges]
        (turn.records / "requests.jsonl").write_text("".join(lines), encoding="utf-8")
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
        [Step("user", turn.prompt), *account.steps],
        agent={"name": account.agent, "version": account.version or "unknown", "model_name": model},
        final_metrics=metrics,
        extra={
            **end.model_dump(mode="json"),
            "reported_by_agent": {
                "tokens": account.tokens and account.tokens.model_dump(),
                "cost": account.cost,
            },
            "unknown_events": account.unknown,
        },
    )
