"""Carry one request to the endpoint, and its answer back, noting what happens."""

import re
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager

import httpx

from runner.endpoints.backoff import LONGEST_WAIT
from runner.endpoints.endpoint import Endpoint
from runner.endpoints.meter import error_message
from runner.endpoints.record import Exchange
from runner.endpoints.requests import ModelRequest
from workspaces.relay.server import RelayRequest, forwardable

# A stalled reply can go on sending these, and comments, for ever.
_PING = re.compile(rb'data:\s*\{\s*"type":\s*"ping"')


class Upstream:
    def __init__(self, endpoint: Endpoint) -> None:
        self._endpoint = endpoint
        self._client = httpx.Client(timeout=httpx.Timeout(LONGEST_WAIT, connect=20))
        self._started = time.monotonic()

    @property
    def seconds(self) -> float:
        """The time since the turn began."""
        return time.monotonic() - self._started

    def close(self) -> None:
        self._client.close()

    def ask(
        self, call: RelayRequest, request: ModelRequest, exchange: Exchange
    ) -> httpx.Response | None:
        """Ask once. Returns the answer if the agent has been sent none of it yet."""
        begun = False
        try:
            with self._open("POST", request) as response:
                exchange.status = response.status_code
                kind = response.headers.get("content-type", "")
                begun = response.is_success and "event-stream" in kind
                if begun:
                    self._stream(response, call, exchange)
                    return None
                self._read_whole(response, exchange)
                return response
        except (httpx.HTTPError, RuntimeError) as error:  # RuntimeError: we closed the client.
            if not exchange.meter.complete:
                what = "its reply was cut off" if exchange.status else "no answer"
                exchange.failure = f"{what} ({error_message(str(error)) or type(error).__name__})"
            if begun and exchange.succeeded:
                call.send_chunk(b"")
            error_body = {"error": {"message": exchange.failure}}
            return None if begun else httpx.Response(502, json=error_body)
        finally:
            exchange.ended = self.seconds

    def _read_whole(self, response: httpx.Response, exchange: Exchange) -> None:
        body = self._endpoint.scrub(response.read())
        exchange.last_heard = self.seconds
        if response.is_success:
            exchange.meter.feed(body)
        if not exchange.meter.complete:
            detail = error_message(body.decode(errors="replace"))
            exchange.failure = f"HTTP {response.status_code}: {detail}".removesuffix(": ")

    def _stream(self, response: httpx.Response, call: RelayRequest, exchange: Exchange) -> None:
        call.begin(response.status_code, self._headers(response), None)
        for lines in _whole_lines(response.iter_bytes()):
            scrubbed = self._endpoint.scrub(lines)
            # The record comes first: the agent may exit the moment it has the last event.
            for line in scrubbed.splitlines():
                if line.startswith(b"data:") and not _PING.match(line):
                    exchange.last_heard = self.seconds
                    exchange.meter.feed(line.removeprefix(b"data:"))
            call.send_chunk(scrubbed)
        if exchange.meter.complete or exchange.meter.error:
            call.send_chunk(b"")
        else:
            exchange.failure = "its reply was cut off"

    def pass_on(self, call: RelayRequest, request: ModelRequest) -> None:
        try:
            with self._open(call.command, request) as response:
                response.read()
        except httpx.HTTPError:
            call.refuse(502, "The model's endpoint did not answer.")
        else:
            self.reply(call, response)

    def _open(self, method: str, request: ModelRequest) -> AbstractContextManager[httpx.Response]:
        return self._client.stream(
            method, request.url, params=request.query, headers=request.headers, content=request.body
        )

    def reply(self, call: RelayRequest, response: httpx.Response) -> None:
        call.reply(
            response.status_code, self._headers(response), self._endpoint.scrub(response.content)
        )

    def _headers(self, response: httpx.Response) -> list[tuple[str, str]]:
        kept = forwardable(response.headers.multi_items(), "content-encoding", "set-cookie")
        return [(name, self._endpoint.scrub(value.encode()).decode()) for name, value in kept]


def _whole_lines(chunks: Iterator[bytes]) -> Iterator[bytes]:
    rest = b""
    for chunk in chunks:
        lines, newline, rest = (rest + chunk).rpartition(b"\n")
        if newline:
            yield lines + newline
    if rest:
        yield rest
