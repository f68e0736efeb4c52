"""Fetch from an index, whether it is a server or a local folder."""

import ssl
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from urllib.parse import quote, unquote, urlsplit

import httpx

from workspaces.network import open_client, trusted
from workspaces.relay.packages.ecosystem import Question
from workspaces.relay.packages.lazy import Lazy

# Some indexes answer 403 for a package that they do not have.
ABSENT = (403, 404, 410)
_FAILED = (401, 403, 407, 408, 429)
_TIMEOUT = httpx.Timeout(120, connect=20)


class Upstream:
    """A client for indexes. On a redirect to another host, it drops any credentials.

    It reads `file:` addresses too, so a link from a server must pass `is_remote` first.
    """

    def __init__(self, trust: Callable[[], ssl.SSLContext] = trusted) -> None:
        # Loading certificates takes longer than most jobs do, and most install nothing.
        self._client = Lazy(lambda: open_client(_TIMEOUT, trust))

    def close(self) -> None:
        if self._client.made:
            self._client.made.close()

    def page(self, address: str, headers: Mapping[str, str]) -> httpx.Response | None:
        """A whole document, or None if the index has none. A local folder's lists its files."""
        response = self._open("GET", address, headers)
        response.read()
        return None if response.status_code in ABSENT else response.raise_for_status()

    def file(
        self, question: Question, address: str, headers: Mapping[str, str] | None = None
    ) -> httpx.Response:
        """A file's bytes as they are stored, not yet read, whatever the status."""
        wanted = {name: value for name, value in question.headers.items() if name == "range"}
        wanted |= {"Accept-Encoding": "identity", **(headers or {})}
        return self._open(question.method, address, wanted)

    def _open(self, method: str, address: str, headers: Mapping[str, str]) -> httpx.Response:
        if path := local_path(address):
            response = _from_disk(path)
            response.request = httpx.Request(method, address)
            return response
        client = self._client.get()
        request = client.build_request(method, address, headers=headers)
        return client.send(request, stream=True, follow_redirects=True)


def unless_failed(response: httpx.Response) -> httpx.Response:
    """The response for a file that the index lists. Raises httpx.HTTPError if the index failed."""
    if response.status_code in _FAILED or response.is_server_error:
        response.close()
        response.raise_for_status()
    return response


def is_remote(address: str) -> bool:
    return address.lower().startswith(("http://", "https://"))


def same_origin(one: httpx.URL, other: httpx.URL) -> bool:
    return (one.scheme, one.netloc) == (other.scheme, other.netloc)


def local_path(address: str) -> Path | None:
    return Path(unquote(urlsplit(address).path)) if address.startswith("file:") else None


class _FileStream(httpx.SyncByteStream):
    def __init__(self, path: Path) -> None:
        self._file = path.open("rb")

    def __iter__(self) -> Iterator[bytes]:
        while chunk := self._file.read(1 << 18):
            yield chunk

    def close(self) -> None:
        self._file.close()


def _from_disk(path: Path) -> httpx.Response:
    try:
        if path.is_dir():
            names = sorted(quote(each.name) for each in path.iterdir() if each.is_file())
            return httpx.Response(200, html="".join(f'<a href="{n}">{n}</a>\n' for n in names))
        size = {"Content-Length": str(path.stat().st_size)}
        return httpx.Response(200, headers=size, stream=_FileStream(path))
    except PermissionError as error:
        raise httpx.ReadError(f"cannot read {path}") from error
    except OSError:
        return httpx.Response(404)
