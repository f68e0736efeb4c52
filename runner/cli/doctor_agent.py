"""The checks of `doctor --agent`: what one tiny real turn shows."""

import json
from collections.abc import Iterator

import click

from runner.cli.doctor_checks import Check
from runner.runs.rehearsal import Rehearsal, rehearse
from runner.runs.requests import AgentRequest
from runner.scoring.models import is_same_model
from workspaces.sandboxes import why_no_bubblewrap

_COST_SOURCES = {
    "provider": "as the provider billed it",
    "prices": "at your prices",
    "agent": "by the agent's own price list",
}
# Below about so many tokens, some providers cache nothing.
_SHORTEST_CACHED_PROMPT = 4096


def examine_agent(request: AgentRequest) -> Iterator[Check]:
    if request.sandbox in ("auto", "bwrap") and why_no_bubblewrap():
        remedy = "Fix the sandbox first, or choose another with --sandbox."
        yield Check("turn", "not tried", remedy, required=True, verdict="failed")
        return
    turn = rehearse(request, lambda warning: click.echo(f"Warning: {warning}", err=True))
    yield _turn(turn)
    if turn.end:
        yield _tool_call(turn)
    if turn.usage.requests or (turn.end and not turn.requests):
        yield from (_model(turn, request.model), _usage(turn), _caching(turn), _cost(turn))


def _turn(turn: Rehearsal) -> Check:
    if turn.end is None:
        remedy = "Until this is fixed, a run would measure nothing."
        return Check("turn", f"{turn.fault}", remedy, required=True, verdict="failed")
    if turn.end.stop_reason != "finished":
        remedy = f"A run would grade such a turn as it stands, as {turn.end.stop_reason}."
        return Check("turn", f"{turn.end.detail}", remedy, verdict="warning")
    return Check("turn", f"finished in {turn.end.seconds:.1f} s. Sandbox: {turn.isolation}")


def _tool_call(turn: Rehearsal) -> Check:
    conduct = turn.end.conduct if turn.end else None
    if not turn.wrote_file:
        remedy = (
            "Choose a model that can call tools. On your own server, switch them on: llama.cpp "
            "needs a chat template with tools, and vLLM --enable-auto-tool-choice."
        )
        return Check(
            "tool call",
            "the file that was asked for is not there",
            remedy,
            required=True,
            verdict="failed",
        )
    if conduct and conduct.malformed_strict:
        state = f"{conduct.malformed_strict} of {conduct.tool_calls} were not as the API prescribes"
        return Check(
            "tool call",
            state,
            "Check the server's chat template and tool parser.",
            verdict="warning",
        )
    return Check("tool call", "it wrote the file that was asked for")


def _model(turn: Rehearsal, asked: str | None) -> Check:
    names = list(turn.usage.replies_by_model)
    if not names or (turn.requests and not turn.usage.served_models):
        return Check("model", "not reported", "A change of model would go unseen.")
    state = f"{' and '.join(names)} answered"
    if len(names) > 1 or (asked and not is_same_model(asked, names[0])):
        remedy = f"You asked for {asked}, and reports will say so. If that is wrong, check --model."
        return Check("model", state, remedy, verdict="warning")
    return Check("model", state)


def _usage(turn: Rehearsal) -> Check:
    if (tokens := turn.usage.tokens) is None:
        return Check("usage", "not reported", "Limits on tokens and cost cannot hold.")
    state = f"{tokens.total - tokens.output:,} tokens in, {tokens.output:,} out"
    return Check("usage", state)


def _caching(turn: Rehearsal) -> Check:
    tokens, usages = turn.usage.tokens, [each["usage"] for each in turn.requests]
    if tokens and tokens.cache_read + tokens.cache_write:
        state = f"{tokens.cache_read:,} tokens read, {tokens.cache_write:,} written"
        return Check("caching", state)
    remedy = "Without a cache, each request pays again for the whole conversation."
    if not tokens or "cache" not in json.dumps(usages).lower():
        return Check("caching", "not reported", remedy)
    if len(usages) > 1 and tokens.input / len(usages) > _SHORTEST_CACHED_PROMPT:
        return Check("caching", "reported, but nothing was cached", remedy)
    return Check("caching", "reported. This turn is too short to be cached")


def _cost(turn: Rehearsal) -> Check:
    cost, source = turn.usage.cost, turn.usage.cost_source
    if cost is None or source is None:
        remedy = "Add --prices." if turn.usage.tokens else "It cannot be, without the usage."
        return Check("cost", "not known", remedy)
    return Check("cost", f"${cost:.4f}, {_COST_SOURCES[source]}")
