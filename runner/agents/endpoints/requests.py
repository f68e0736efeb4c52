"""An agent's request, made ready for the endpoint."""

import json
from contextlib import suppress
from dataclasses import dataclass
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from runner.agents.endpoints.endpoint import Endpoint
from workspaces.relay.server import RelayRequest, forwardable

_CREDENTIALS = ("authorization", "x-api-key", "x-goog-api-key", "api-key", "cookie")
_SAMPLING = (
    *("temperature", "top_p", "top_k", "seed", "max_tokens", "max_completion_tokens"),
    *("max_output_tokens", "reasoning", "reasoning_effort", "thinking", "output_config"),
    *("frequency_penalty", "presence_penalty", "generationConfig"),
)


@dataclass(frozen=True)
class ModelRequest:
    path: str
    url: str
    query: dict[str, str]
    headers: list[tuple[str, str]]
    body: bytes
    offers_tools: bool
    sampling: dict[str, Any]

    @classmethod
    def of(cls, incoming: RelayRequest, endpoint: Endpoint) -> "ModelRequest":
        address, fields, body = urlsplit(incoming.path), _fields(incoming.body), incoming.body
        if address.path.endswith("/chat/completions") and fields.get("stream"):
            # Without this, a stream carries no usage, and no limit could be enforced.
            body = json.dumps(fields | {"stream_options": {"include_usage": True}}).encode()
        return cls(
            path=address.path,
            url=endpoint.url_for(address.path),
            query={name: value for name, value in parse_qsl(address.query) if name != "key"},
            headers=[*forwardable(incoming.headers, *_CREDENTIALS), *endpoint.headers.items()],
            body=body,
            offers_tools=bool(fields.get("tools")),
            sampling={name: fields[name] for name in _SAMPLING if name in fields},
        )


def _fields(body: bytes) -> dict[str, Any]:
    with suppress(ValueError, RecursionError):
        if isinstance(parsed := json.loads(body), dict):
            return parsed
    return {}
