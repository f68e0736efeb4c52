"""What a turn's requests used: tokens, money and models, and whether that meets a limit."""

from collections import Counter
from collections.abc import Iterator, Sequence
from math import fsum

from runner.agents.endpoints.counts import billed
from runner.agents.endpoints.record import Exchange, main_line
from runner.store.config import ModelConfig
from runner.store.records import StopReason
from runner.store.usage import CostSource, Prices, Tokens, Usage

# So many more characters in a prompt must show in its tokens, whatever the tokenizer.
_SURE_GROWTH = 2000


def limit_met(exchanges: Sequence[Exchange], config: ModelConfig) -> StopReason | None:
    """The limit, if any, that forbids another request. A failed request uses only its tokens."""
    counted = [each for each in exchanges if each.meter.tokens]
    tokens = Tokens.sum(each.meter.tokens for each in counted) or Tokens()
    used: dict[StopReason, tuple[float, float | None]] = {
        "request_limit": (sum(not each.is_fault for each in exchanges), config.request_limit),
        "token_limit": (tokens.total, config.token_limit),
        "cost_limit": (_cost(counted, config.prices)[0] or 0, config.cost_limit),
    }
    return next((name for name, (amount, limit) in used.items() if limit and amount >= limit), None)


def usage_of(exchanges: Sequence[Exchange], prices: Prices | None) -> Usage:
    """What the exchanges used in all.

    Counts whole replies only. If a good one came without its usage, tokens are unknown.
    """
    paid = list(filter(_is_paid, exchanges))
    tokens, (cost, source) = Tokens.sum(each.meter.tokens for each in paid), _cost(paid, prices)
    seconds = sum(exchange.last_heard - exchange.started for exchange in paid)
    main = main_line(exchanges)
    return Usage(
        tokens=tokens,
        cost=cost,
        cost_source=source,
        requests=sum(exchange.succeeded for exchange in exchanges),
        failed_requests=sum(exchange.is_fault for exchange in exchanges),
        served_models=tuple(sorted(set(filter(None, (each.meter.model for each in paid))))),
        replies_by_model=_replies_by_model(main),
        prompt_stalled_at=next(_stalls(main), None),
        tokens_per_second=round(tokens.output / seconds, 1) if tokens and seconds else None,
        sampling=main[0].sampling if main else None,
    )


def _is_paid(exchange: Exchange) -> bool:
    return exchange.succeeded or bool(exchange.meter.complete and exchange.meter.tokens)


def _replies_by_model(main: Sequence[Exchange]) -> Counter[str]:
    names = (each.meter.model or each.model_asked for each in main if each.succeeded)
    return Counter(filter(None, names))


def _cost(
    paid: Sequence[Exchange], prices: Prices | None
) -> tuple[float | None, CostSource | None]:
    """The provider's own bill if every reply has one, or else the tokens at the user's prices."""
    bills = [bill for each in paid if (bill := billed(each.meter.usage)) is not None]
    tokens = Tokens.sum(each.meter.tokens for each in paid)
    # A gateway bills 0 for a model whose price it does not know.
    if len(bills) == len(paid) and any(bills):
        return fsum(bills), "provider"
    return (prices.of(tokens), "prices") if prices and tokens else (None, None)


def _stalls(main: Sequence[Exchange]) -> Iterator[int]:
    """The sizes, in tokens, past which a prompt did not grow although its text did."""
    most, uncounted = 0, 0
    for each in main:
        if each.added_text is None:
            most = 0
        uncounted += each.added_text or 0
        if not (each.succeeded and (tokens := each.meter.tokens)):
            continue
        if (prompt := tokens.total - tokens.output) > most or not most:
            most, uncounted = prompt, 0
        elif uncounted >= _SURE_GROWTH:
            yield most
