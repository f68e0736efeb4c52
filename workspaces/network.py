"""The way out of this machine, through its proxies and with its certificates."""

import ipaddress
import os
import socket
import ssl
from collections.abc import Callable
from contextlib import suppress
from urllib.request import getproxies, proxy_bypass

import certifi
import httpx
import truststore
from python_socks import ProxyError
from python_socks.sync import Proxy

# Other tools' names for a company's certificates. Each tool goes on if its file is missing.
_MORE_CERTIFICATES = ("REQUESTS_CA_BUNDLE", "PIP_CERT", "NODE_EXTRA_CA_CERTS")


def trusted() -> ssl.SSLContext:
    """The system's certificates, with certifi's unless SSL_CERT_FILE names others."""
    context = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    files = [os.environ.get("SSL_CERT_FILE") or certifi.where()]
    for file in dict.fromkeys(filter(None, [*files, *map(os.environ.get, _MORE_CERTIFICATES)])):
        with suppress(OSError):
            context.load_verify_locations(file)
    return context


def is_loopback(host: str) -> bool:
    # A server that listens on every address is often named by the one that it printed.
    return host in ("localhost", "0.0.0.0") or _is_in(host, "127.0.0.0/8", "::1")


def proxy_for(url: httpx.URL) -> str | None:
    """The proxy that the usual variables name for an address. Loopback has none."""
    proxies = getproxies()
    proxy = proxies.get(url.scheme) or proxies.get("all")
    if not proxy or is_loopback(url.host) or proxy_bypass(url.netloc.decode()):
        return None
    if _is_in(url.host, *proxies.get("no", "").split(",")):
        return None
    return proxy.replace("socks://", "socks5://") if "://" in proxy else f"http://{proxy}"


def open_client(
    timeout: httpx.Timeout, trust: Callable[[], ssl.SSLContext] = trusted
) -> httpx.Client:
    return httpx.Client(transport=_Transport(trust()), timeout=timeout)


def open_tunnel(host: str, port: int, seconds: float) -> socket.socket:
    """A connection to a host, through the proxy for https if there is one. Raises OSError."""
    proxy = proxy_for(httpx.URL(scheme="https", host=host, port=port))
    if proxy is None:
        return socket.create_connection((host, port), seconds)
    try:
        through = Proxy.from_url(proxy.replace("socks5h://", "socks5://"), rdns=True)
        return through.connect(host, port, seconds)
    except (ProxyError, ValueError) as error:
        raise OSError(f"the proxy failed: {error}") from error


class _Transport(httpx.BaseTransport):
    """A transport that sends each request by `proxy_for`.

    httpx's own reading of the variables sends loopback to the proxy, and fails at a NO_PROXY that
    lists a network, or at an ALL_PROXY that no request would use.
    """

    def __init__(self, context: ssl.SSLContext) -> None:
        self._context = context
        self._by_proxy: dict[str | None, httpx.HTTPTransport] = {}

    def handle_request(self, request: httpx.Request) -> httpx.Response:
        proxy = proxy_for(request.url)
        if proxy not in self._by_proxy:
            try:
                self._by_proxy.setdefault(proxy, httpx.HTTPTransport(self._context, proxy=proxy))
            except (ValueError, httpx.InvalidURL):
                # The complaint could quote the proxy's password.
                said = "the proxy's address must start with http://, https:// or socks5://"
                raise httpx.ProxyError(said) from None
        return self._by_proxy[proxy].handle_request(request)

    def close(self) -> None:
        for transport in list(self._by_proxy.values()):
            transport.close()


def _is_in(host: str, *networks: str) -> bool:
    for network in networks:
        with suppress(ValueError):
            if ipaddress.ip_address(host) in ipaddress.ip_network(network.strip(), strict=False):
                return True
    return False
