"""Carry one request to the endpoint, and its answer back, noting what happens."""

import re
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager
from dataclasses import replace

import httpx

from runner.agents.endpoints.backoff import LONGEST_WAIT, wait_in
from runner.agents.endpoints.endings import Problem, rule_for
from runner.agents.endpoints.endpoint import Endpoint
from runner.agents.endpoints.error_bodies import one_line, read_error
from runner.agents.endpoints.events import event_data, whole_lines
from runner.agents.endpoints.record import Exchange
from runner.agents.endpoints.requests import ModelRequest
from workspaces.network import open_client
from workspaces.relay.server import RelayRequest, forwardable

# A stalled reply can go on sending these, and comments, for ever.
_PING = re.compile(r'\s*\{\s*"type":\s*"ping"')
_CUT_OFF = "its reply was cut off"


class Upstream:
    """The client that carries requests to the model's endpoint."""

    def __init__(self, endpoint: Endpoint) -> None:
        self._endpoint = endpoint
        self._client = open_client(httpx.Timeout(LONGEST_WAIT, connect=20))
        self._started = time.monotonic()

    @property
    def seconds(self) -> float:
        """The time since the turn began."""
        return time.monotonic() - self._started

    def close(self) -> None:
        self._client.close()

    def ask(
        self, incoming: RelayRequest, request: ModelRequest, exchange: Exchange
    ) -> httpx.Response | None:
        """Ask once. Returns the answer if the agent has been sent none of it yet."""
        begun = False
        try:
            with self._open("POST", request) as response:
                exchange.status = response.status_code
                kind = response.headers.get("content-type", "")
                begun = response.is_success and "event-stream" in kind
                if begun:
                    self._stream(response, incoming, exchange)
                    return None
                self._read_whole(response, exchange)
                return response
        except (httpx.HTTPError, RuntimeError) as error:  # RuntimeError: we closed the client.
            if not exchange.meter.complete:
                exchange.failure = exchange.meter.error or _broken(exchange, error)
                exchange.last_heard = self.seconds
            if begun and exchange.succeeded:
                incoming.end()
            error_body = {"error": {"message": str(exchange.failure)}}
            return None if begun else httpx.Response(502, json=error_body)
        finally:
            exchange.ended = self.seconds

    def _read_whole(self, response: httpx.Response, exchange: Exchange) -> None:
        body = self._endpoint.scrub(response.read())
        exchange.last_heard = self.seconds
        if response.is_success:
            exchange.meter.feed(body)
        if not (exchange.meter.complete or exchange.meter.error):
            problem = read_error(body.decode(errors="replace"), response.status_code)
            if response.status_code == 200:
                problem = replace(problem, message=f"its answer is no reply: {problem.message}")
            asked = wait_in(response.headers)
            exchange.failure = problem if asked is None else replace(problem, wait=asked)

    def _stream(self, response: httpx.Response, incoming: RelayRequest, exchange: Exchange) -> None:
        def passed_on() -> Iterator[bytes]:
            for lines in map(self._endpoint.scrub, whole_lines(response.iter_bytes())):
                # The record comes first: the agent may exit the moment it has the last event.
                yield lines
                incoming.write(lines)

        incoming.begin(response.status_code, self._headers(response))
        for data in event_data(passed_on()):
            if not _PING.match(data):
                exchange.last_heard = self.seconds
                exchange.meter.feed(data)
        if exchange.meter.complete or exchange.meter.error:
            incoming.end()
        else:
            exchange.failure, exchange.last_heard = Problem("retry", _CUT_OFF), self.seconds

    def pass_on(self, incoming: RelayRequest, request: ModelRequest) -> None:
        try:
            with self._open(incoming.method, request) as response:
                response.read()
        except httpx.HTTPError:
            incoming.refuse(502, "The model's endpoint did not answer.")
        else:
            self.reply(incoming, response)

    def _open(self, method: str, request: ModelRequest) -> AbstractContextManager[httpx.Response]:
        return self._client.stream(
            method, request.url, headers=request.headers, content=request.body
        )

    def reply(self, incoming: RelayRequest, response: httpx.Response) -> None:
        incoming.reply(
            response.status_code, self._headers(response), self._endpoint.scrub(response.content)
        )

    def _headers(self, response: httpx.Response) -> list[tuple[str, str]]:
        kept = forwardable(response.headers.multi_items(), "content-encoding", "set-cookie")
        return [(name, self._endpoint.scrub(value.encode()).decode()) for name, value in kept]


def _broken(exchange: Exchange, error: Exception) -> Problem:
    """A failure of the connection, classified as a gateway's would be."""
    cause = one_line(str(error)) or type(error).__name__
    rule = rule_for(502, (), f"{type(error).__name__}: {cause}")
    what = _CUT_OFF if exchange.status else "no answer"
    return Problem(rule.ending, f"{what} ({cause})", rule.advice)
