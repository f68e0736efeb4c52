"""Ask the model through the relay, which holds the key, retries, and keeps the record."""

import json
import threading
import time
from collections.abc import Sequence
from concurrent.futures import Future, wait
from contextlib import suppress
from typing import Any, Protocol

import httpx

from runner.agents.builtin.conversation import Message
from runner.agents.connection import Connection
from runner.agents.endpoints.backoff import seconds_to_wait
from runner.agents.endpoints.endings import Ending, Problem
from runner.agents.endpoints.events import event_data
from runner.agents.endpoints.record import Exchange
from runner.agents.endpoints.route import ModelRoute
from workspaces.errors import Cancelled, WorkspaceError


class WireFormat(Protocol):
    PATH: str
    HEADERS: dict[str, str]

    def request(self, messages: Sequence[Message], model: str) -> dict[str, Any]: ...

    def assemble(self, events: Sequence[Any]) -> Message: ...


class TurnEnded(Exception):
    """The time is up, or the relay has ended the turn. Its record says why."""


class Client:
    def __init__(self, wire: WireFormat, connection: Connection, route: ModelRoute) -> None:
        self._wire = wire
        self._connection = connection
        self._route = route
        self._log = connection.turn.records / "events.txt"

    @property
    def seconds_left(self) -> float:
        return (self._connection.turn.limits.seconds or float("inf")) - self._connection.seconds

    def check(self) -> None:
        if self._connection.turn.sandbox.cancel.is_set():
            raise Cancelled
        if self._route.stop.is_set() or self.seconds_left <= 0:
            raise TurnEnded

    def ask(self, messages: Sequence[Message]) -> tuple[Message, Ending]:
        """The model's next reply, and how it ended. One that came as an error is empty."""
        config = self._connection.options.config
        assert config.model
        body = {**self._wire.request(messages, config.model), **config.settings, "stream": True}
        for failures in range(1, self._connection.options.retries + 2):
            answer, exchange = self._exchange(body)
            problem = exchange.problem
            if exchange.ending and not exchange.is_fault:
                return Message() if problem else self._read(answer), exchange.ending
            if problem is None or problem.ending != "retry":
                break
            # The relay cannot repeat a reply that broke off after it had begun to pass it on.
            resume = time.monotonic() + seconds_to_wait(failures, problem.wait)
            while time.monotonic() < resume:
                self.check()
                time.sleep(0.05)
        raise TurnEnded

    def _exchange(self, body: dict[str, Any]) -> tuple[bytes, Exchange]:
        asked = len(self._route.exchanges)
        answer = self._post(body)
        if len(self._route.exchanges) == asked:
            self.check()
            raise WorkspaceError("the relay did not take the agent's request")
        return answer, self._route.exchanges[-1]

    def _read(self, answer: bytes) -> Message:
        payloads: list[str | bytes] = [*event_data([answer])] or [answer]
        events = []
        for payload in payloads:
            with suppress(ValueError):
                events.append(json.loads(payload))
        try:
            return self._wire.assemble(events)
        except (LookupError, TypeError, AttributeError, ValueError) as error:
            unreadable = Problem("rejected", f"its reply cannot be read ({error!r})")
            self._route.exchanges[-1].failure = unreadable
            raise TurnEnded from error

    def _post(self, body: dict[str, Any]) -> bytes:
        """Send a request.

        In a thread of its own, since a silent endpoint must not hold up Ctrl-C or the limit.
        """
        self.check()
        done: Future[bytes] = Future()
        threading.Thread(target=self._send, args=(body, done), daemon=True).start()
        while not wait([done], timeout=0.1).done:
            self.check()
        with self._log.open("ab") as log:
            log.write(done.result() + b"\n")
        return done.result()

    def _send(self, body: dict[str, Any], done: Future[bytes]) -> None:
        received = bytearray()
        transport = httpx.HTTPTransport(uds=str(self._connection.relay.socket), verify=False)
        headers = {**self._wire.HEADERS, "x-api-key": self._route.stand_in_key}
        headers["Content-Type"] = "application/json"
        try:
            with (
                suppress(httpx.HTTPError),
                httpx.Client(transport=transport, timeout=None, headers=headers) as client,
                client.stream(
                    "POST", f"http://relay{self._wire.PATH}", content=json.dumps(body)
                ) as reply,
            ):
                for chunk in reply.iter_bytes():
                    received += chunk
        finally:
            done.set_result(bytes(received))
