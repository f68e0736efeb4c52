"""The relay's route to the model. It adds the key, retries, records, and enforces the limits."""

import copy
import re
import secrets
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Self
from urllib.parse import urlsplit

from runner.agents.endpoints.backoff import (
    LONGEST_BACKOFF,
    LONGEST_BACKOFF_IF_ABSENT,
    LONGEST_WAIT,
    seconds_to_wait,
)
from runner.agents.endpoints.endings import Problem
from runner.agents.endpoints.endpoint import VENDORS, Endpoint
from runner.agents.endpoints.meter import meter_for
from runner.agents.endpoints.record import Exchange
from runner.agents.endpoints.requests import ModelRequest
from runner.agents.endpoints.spending import limit_met
from runner.agents.endpoints.upstream import Upstream
from runner.store.config import ModelConfig
from runner.store.records import StopReason
from workspaces.mounts import Mount
from workspaces.relay.server import RelayRequest

# Beside asking for replies, the key may only count tokens and list models.
_FREE = re.compile(
    r"POST /v\d\w*/(messages/count_tokens|responses/input_tokens|models/[\w.-]+:countTokens)"
    r"|GET /v\d\w*/models(/\w[\w.-]*)?"
)
# A CLI may change a rejected request and ask again. One that only repeats it would never end.
_MOST_REJECTED = 8


class ModelRoute:
    """The route to the model.

    It sets `stop` to end the turn, and `limit` or `given_up` to say why.
    """

    def __init__(
        self,
        endpoint: Endpoint,
        config: ModelConfig,
        retries: int,
        *,
        guarded: bool,
        phrases: Sequence[bytes] = (),
    ) -> None:
        """Open the route.

        If `guarded`, other users can reach the relay, so a call must show the stand-in key.
        `has_sent_phrase` says whether a request has held any of the `phrases`, if there are some.
        """
        self.endpoint = endpoint
        self.stand_in_key = f"sk-relay-{secrets.token_hex(16)}"
        self.exchanges: list[Exchange] = []
        self.stop = threading.Event()
        self.limit: StopReason | None = None
        self.given_up: Problem | None = None
        self.has_sent_phrase = False if phrases else None
        self._phrases = phrases
        self._config = config
        self._retries = retries
        self._guarded = guarded
        self._last_text: str | None = None
        self.upstream = Upstream(endpoint)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        # A reply that is still on its way is cut by us, and must not go down as a fault.
        self.exchanges = copy.deepcopy(self.exchanges)
        self.stop.set()
        self.upstream.close()

    def base_url(self, url: str) -> str:
        """The address in the form that this API's clients expect."""
        return f"{url}/v1" if self.endpoint.api == "openai" else url

    def environment(self, url: str) -> Mapping[str, str]:
        vendor = VENDORS[self.endpoint.api]
        return {vendor.url_variable: self.base_url(url), vendor.key_variable: self.stand_in_key}

    def mounts(self) -> Sequence[Mount]:
        return ()

    def serve(self, incoming: RelayRequest) -> bool:
        if not incoming.path.startswith("/v"):
            return False
        path = urlsplit(incoming.path).path
        if self._guarded and self.stand_in_key not in f"{incoming.path} {incoming.headers}":
            incoming.refuse(401, "Use the key in the environment.")
        elif incoming.method == "POST" and meter_for(path):
            with self._owning_faults():
                self._ask(incoming, ModelRequest.of(incoming, self.endpoint))
        elif _FREE.fullmatch(f"{incoming.method} {path}"):
            self.upstream.pass_on(incoming, ModelRequest.of(incoming, self.endpoint))
        else:
            incoming.refuse(404, "The relay carries only requests for a model's reply.")
        return True

    @contextmanager
    def _owning_faults(self) -> Iterator[None]:
        """End the turn at a fault in this code. The agent would only see no reply, and score 0."""
        try:
            yield
        except ConnectionError:  # The agent has left.
            raise
        except Exception as error:
            self._give_up(Problem("rejected", f"a fault in Longwatch's relay ({error!r:.200})"))

    def _give_up(self, problem: Problem) -> None:
        if not self.stop.is_set():
            self.given_up = problem
            self.stop.set()

    def _ask(self, incoming: RelayRequest, request: ModelRequest) -> None:
        while self._may_ask():
            exchange = self._begin(request)
            held_back = self.upstream.ask(incoming, request, exchange)
            wait = self._wait_after(exchange)
            if held_back is None:
                return
            if wait is None:
                self.upstream.reply(incoming, held_back)
                return
            if self.stop.wait(wait) or incoming.is_abandoned:
                return
            exchange.was_retried = True

    def _begin(self, request: ModelRequest) -> Exchange:
        meter, now = meter_for(request.path), self.upstream.seconds
        assert meter is not None
        exchange = Exchange(request.path, request.offers_tools, request.sampling, meter, now, now)
        exchange.model_asked = request.model
        if self.has_sent_phrase is False:
            self.has_sent_phrase = any(phrase in request.body for phrase in self._phrases)
        if self._is_needed(exchange):
            last, self._last_text = self._last_text, request.text
            if last is not None and request.text.startswith(last):
                exchange.added_text = len(request.text) - len(last)
        self.exchanges.append(exchange)
        return exchange

    def _may_ask(self) -> bool:
        if not self.stop.is_set() and (met := limit_met(self.exchanges, self._config)):
            self.limit = met
            self.stop.set()
        return not self.stop.is_set()

    def _wait_after(self, exchange: Exchange) -> float | None:
        """Seconds until the next try, or None if there is to be none."""
        problem = exchange.problem
        if problem is None or not exchange.is_fault:
            return None
        failures = self._in_a_row(exchange)
        if problem.ending == "rejected" and failures < _MOST_REJECTED:
            return None
        wait = seconds_to_wait(failures, problem.wait, self._longest_backoff)
        if problem.ending == "retry" and failures <= self._retries and wait <= LONGEST_WAIT:
            return wait
        if self._is_needed(exchange):
            self._give_up(problem)
        return None

    @property
    def _longest_backoff(self) -> float:
        is_there = any(each.status for each in self.exchanges)
        return LONGEST_BACKOFF if is_there else LONGEST_BACKOFF_IF_ABSENT

    def _is_needed(self, exchange: Exchange) -> bool:
        """An agent can do without a side request, unless it makes no other kind."""
        return exchange.offers_tools or not any(each.offers_tools for each in self.exchanges)

    def _in_a_row(self, last: Exchange) -> int:
        """How many requests of this kind have ended so since one succeeded."""
        failures = 0
        for each in self.exchanges:
            if each.offers_tools == last.offers_tools:
                failures = 0 if each.succeeded else failures + (each.ending == last.ending)
        return failures
