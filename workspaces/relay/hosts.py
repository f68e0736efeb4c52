"""A proxy to the hosts that the user has listed, and to no others."""

import socket
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from urllib.parse import urlsplit

import h11

from workspaces.mounts import Mount
from workspaces.relay.bridge import join
from workspaces.relay.server import RelayRequest, encoded, forwardable

_WEB_PORTS = (80, 443)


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
        try:
            upstream = socket.create_connection(target, timeout=30)
        except OSError as error:
            request.refuse(502, f"Cannot connect: {error}")
            return True
        with upstream:
            upstream.settimeout(None)
            client, early = request.take_over()
            upstream.sendall(early if request.method == "CONNECT" else _as_direct_request(request))
            join(client, upstream)
        return True

    def _target(self, request: RelayRequest) -> tuple[str, int] | None:
        try:
            host, port = host_and_port(
                request.path if request.method == "CONNECT" else urlsplit(request.path).netloc
            )
        except ValueError:
            return None
        port = port or 80
        listed = set(map(host_and_port, self.allowed))
        is_open = (host, port) in listed or (port in _WEB_PORTS and (host, None) in listed)
        return (host, port) if is_open else None


def _as_direct_request(request: RelayRequest) -> bytes:
    url = urlsplit(request.path)
    target = url._replace(scheme="", netloc="").geturl() or "/"
    own = {"Host": url.netloc, "Connection": "close", "Content-Length": str(len(request.body))}
    headers = encoded([*own.items(), *forwardable(request.headers)])
    head = h11.Request(method=request.method, target=target, headers=headers)
    return h11.Connection(h11.CLIENT).send(head) + request.body
