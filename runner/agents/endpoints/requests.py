"""An agent's request, made ready for the endpoint."""

import json
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from runner.agents.endpoints.endpoint import Endpoint
from runner.agents.endpoints.headers import CREDENTIALS
from runner.agents.endpoints.meter import model_name
from workspaces.relay.server import RelayRequest, forwardable

_SAMPLING = (
    *("temperature", "top_p", "top_k", "seed", "max_tokens", "max_completion_tokens"),
    *("max_output_tokens", "reasoning", "reasoning_effort", "thinking", "output_config"),
    *("frequency_penalty", "presence_penalty", "generationConfig"),
)
# Where the APIs keep a conversation's text. Reasoning and images are not counted by their length.
_TEXT_FIELDS = ("messages", "input", "content", "text", "output")


@dataclass(frozen=True)
class ModelRequest:
    """A request for the endpoint. `text` is the conversation in it, run together."""

    path: str
    url: str
    headers: list[tuple[str, str]]
    body: bytes
    offers_tools: bool
    sampling: dict[str, Any]
    model: str | None
    text: str

    @classmethod
    def of(cls, incoming: RelayRequest, endpoint: Endpoint) -> "ModelRequest":
        address, fields, body = urlsplit(incoming.path), _fields(incoming.body), incoming.body
        if address.path.endswith("/chat/completions") and fields.get("stream"):
            body = json.dumps(_with_usage(fields, endpoint)).encode()
        query = {name: value for name, value in parse_qsl(address.query) if name != "key"}
        kept = forwardable(incoming.headers, *CREDENTIALS, *endpoint.headers)
        return cls(
            path=address.path,
            url=endpoint.url_for(address.path, query),
            headers=[*kept, *endpoint.headers.items()],
            body=body,
            offers_tools=_offers_tools(fields),
            sampling={name: fields[name] for name in _SAMPLING if name in fields},
            model=model_name(fields.get("model")),
            text="".join(_text(fields)),
        )


def _fields(body: bytes) -> dict[str, Any]:
    with suppress(ValueError, RecursionError):
        if isinstance(parsed := json.loads(body), dict):
            return parsed
    return {}


def _with_usage(fields: dict[str, Any], endpoint: Endpoint) -> dict[str, Any]:
    """A request for a stream that carries its usage, without which no limit could be enforced."""
    # Mistral sends it unasked, and refuses to be asked.
    if str(urlsplit(endpoint.base_url).hostname).endswith(".mistral.ai"):
        return {name: value for name, value in fields.items() if name != "stream_options"}
    return fields | {"stream_options": {"include_usage": True}}


def _offers_tools(fields: dict[str, Any]) -> bool:
    # With its newest models, Codex puts the tools in an item of the input.
    items = fields["input"] if isinstance(fields.get("input"), list) else []
    return any(isinstance(each, dict) and each.get("tools") for each in [fields, *items])


def _text(fields: dict[str, Any]) -> Iterator[str]:
    pending: list[object] = [fields]
    while pending:
        match pending.pop():
            case str(text):
                yield text
            case list(parts):
                pending += reversed(parts)
            case dict(part) if part.get("type") not in ("reasoning", "thinking"):
                pending += map(part.get, _TEXT_FIELDS)
