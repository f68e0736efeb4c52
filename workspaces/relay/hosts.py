"""A proxy to the hosts that the user has listed, and to no others."""

import socket
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from urllib.parse import urlsplit

from workspaces.mounts import Mount
from workspaces.relay.bridge import join
from workspaces.relay.server import RelayRequest, forwardable

_WEB_PORTS = (80, 443)


def host_and_port(text: str) -> tuple[str, int | None]:
    """Read HOST or HOST:PORT. Raises ValueError for anything else."""
    parts = urlsplit(f"//{text}")
    if not parts.hostname or parts.netloc != text or set(text) & set("@* "):
        raise ValueError(text)
    return parts.hostname, parts.port


@dataclass(frozen=True)
class HostRoute:
    """A host that is listed without a port is open on 80 and 443."""

    allowed: Sequence[str]

    def environment(self, url: str) -> Mapping[str, str]:
        if not self.allowed:
            return {}
        env = {"http_proxy": url, "https_proxy": url, "no_proxy": "127.0.0.1,localhost,::1"}
        return env | {name.upper(): value for name, value in env.items()}

    def mounts(self) -> Sequence[Mount]:
        return ()

    def serve(self, call: RelayRequest) -> bool:
        target = self._target(call)
        if target is None:
            return False
        try:
            upstream = socket.create_connection(target, timeout=30)
        except OSError as error:
            call.refuse(502, f"Cannot connect: {error}")
            return True
        with upstream:
            upstream.settimeout(None)
            if call.command == "CONNECT":
                call.wfile.write(b"HTTP/1.1 200 Connection established\r\n\r\n")
            else:
                upstream.sendall(_as_direct_request(call))
            join(call.connection, upstream)
        return True

    def _target(self, call: RelayRequest) -> tuple[str, int] | None:
        try:
            host, port = host_and_port(
                call.path if call.command == "CONNECT" else urlsplit(call.path).netloc
            )
        except ValueError:
            return None
        port = port or 80
        listed = set(map(host_and_port, self.allowed))
        is_open = (host, port) in listed or (port in _WEB_PORTS and (host, None) in listed)
        return (host, port) if is_open else None


def _as_direct_request(call: RelayRequest) -> bytes:
    url = urlsplit(call.path)
    target = url._replace(scheme="", netloc="").geturl() or "/"
    headers = [
        ("Host", url.netloc),
        ("Connection", "close"),
        ("Content-Length", str(len(call.body))),
    ]
    lines = [f"{name}: {value}" for name, value in headers + forwardable(call.headers.items())]
    return (
        "\r\n".join([f"{call.command} {target} HTTP/1.1", *lines, "", ""]).encode("latin-1")
        + call.body
    )
