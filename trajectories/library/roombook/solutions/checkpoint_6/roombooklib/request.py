"""A request, as the handlers see it."""

import json
from dataclasses import dataclass
from email.message import Message
from typing import Any

from roombooklib import fields
from roombooklib.faults import Fault, require

USER_HEADER = "X-{{ needle: brand }}-User"
CLOCK_HEADER = "X-{{ needle: brand }}-Now"
VERSION_HEADER = "X-{{ needle: brand }}-Version"


@dataclass(frozen=True)
class Request:
    method: str
    path: str
    parameters: dict[str, str]
    headers: Message
    content: bytes

    @property
    def user(self) -> str:
        return self.headers.get(USER_HEADER, "")

    @property
    def now(self) -> int:
        """The time that the request brings. Without one, the earliest, which moves no clock."""
        return fields.time(self.headers[CLOCK_HEADER]) if CLOCK_HEADER in self.headers else 0

    def accepts(self, version: int) -> bool:
        return self.headers.get(VERSION_HEADER) in (None, str(version))

    def body(self, readers: fields.Readers, *required: str) -> dict[str, Any]:
        try:
            source = json.loads(self.content)
        except ValueError as error:
            raise Fault("invalid") from error
        return fields.read(source, readers, *required)

    def query(self, readers: fields.Readers, *required: str) -> dict[str, Any]:
        return fields.read(self.parameters, readers, *required)

    def period(self) -> tuple[int, int]:
        query = self.query({"from": fields.time, "to": fields.time}, "from", "to")
        require(query["from"] < query["to"])
        return query["from"], query["to"]
