"""A proxy to the hosts that the user has listed, and to no others."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from urllib.parse import urlsplit

import httpx

from workspaces.mounts import Mount
from workspaces.network import open_client, open_tunnel
from workspaces.relay.bridge import join
from workspaces.relay.server import RelayRequest, encoded, forwardable

_WEB_PORTS = (80, 443)
_CONNECT_SECONDS = 30


def host_and_port(text: str) -> tuple[str, int | None]:
    """Read HOST or HOST:PORT. Raises ValueError for anything else."""
    parts = urlsplit(f"//{text}")
    if not parts.hostname or parts.netloc != text or set(text) & set("@* "):
        raise ValueError(text)
    return parts.hostname, parts.port


@dataclass(frozen=True)
class HostRoute:
    """A proxy to the listed hosts. A host that is listed without a port is open on 80 and 443."""

    allowed: Sequence[str]

    def environment(self, url: str) -> Mapping[str, str]:
        if not self.allowed:
            return {}
        env = {"http_proxy": url, "https_proxy": url, "no_proxy": "127.0.0.1,localhost,::1"}
        return env | {name.upper(): value for name, value in env.items()}

    def mounts(self) -> Sequence[Mount]:
        return ()

    def serve(self, request: RelayRequest) -> bool:
        target = self._target(request)
        if target is None:
            return False
        if request.method == "CONNECT":
            _tunnel(request, *target)
        else:
            _forward(request, *target)
        return True

    def _target(self, request: RelayRequest) -> tuple[str, int] | None:
        try:
            host, port = host_and_port(
                request.path if request.method == "CONNECT" else urlsplit(request.path).netloc
            )
        except ValueError:
            return None
        port = port or (443 if request.path.lower().startswith("https:") else 80)
        listed = set(map(host_and_port, self.allowed))
        is_open = (host, port) in listed or (port in _WEB_PORTS and (host, None) in listed)
        return (host, port) if is_open else None


def _tunnel(request: RelayRequest, host: str, port: int) -> None:
    try:
        upstream = open_tunnel(host, port, _CONNECT_SECONDS)
    except OSError as error:
        request.refuse(502, f"Cannot connect: {error}")
        return
    with upstream:
        upstream.settimeout(None)
        client, early = request.take_over()
        upstream.sendall(early)
        join(client, upstream)


def _forward(request: RelayRequest, host: str, port: int) -> None:
    """Carry one plain request. A tunnel to the user's proxy would let the next one go anywhere."""
    with open_client(httpx.Timeout(None, connect=_CONNECT_SECONDS)) as client:
        try:
            headers = encoded(forwardable(request.headers))
            # To the host that was checked, however httpx would read the address.
            url = httpx.URL(request.path).copy_with(host=host, port=port)
            sent = httpx.Request(request.method, url, headers=headers, content=request.body)
            response = client.send(sent, stream=True)
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            request.refuse(502, f"Cannot connect: {error}")
            return
        request.begin(response.status_code, forwardable(response.headers.multi_items()))
        with suppress(httpx.HTTPError):
            for chunk in response.iter_raw():
                request.write(chunk)
            request.end()
