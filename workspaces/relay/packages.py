"""The package index, read-only. A job can fetch a project's page, and the files that it lists.

Links are rewritten to come back here, so the job needs no other host and holds no credentials.
"""

import html
import os
import re
import threading
import time
from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Self
from urllib.parse import unquote, urldefrag, urljoin, urlsplit

import httpx

from workspaces.mounts import Mount
from workspaces.relay.index import package_sources
from workspaces.relay.server import RelayRequest, forwardable

_ADDRESS = re.compile(r"/simple/(?P<project>\w[\w.-]*)/?(?P<file>(?<=/)[^/?]+)?")
_LINK = re.compile(r"""(<a\b[^>]*?\shref=)(?:"([^"]*)"|'([^']*)')""", re.IGNORECASE)
_METADATA = ".metadata"
# Some indexes answer 403 for a project that they do not have.
_ABSENT = (403, 404, 410)
_ANSWER_SECONDS = 30


class PackageRoute:
    """The route to the package index.

    `fault` says why the index is failing, until it has served what it failed to serve.
    """

    def __init__(self) -> None:
        self._sources = package_sources()
        self._files: dict[tuple[str, str], str] = {}
        self._faults: dict[str, str] = {}
        self._waiting_since: dict[str, float] = {}
        self._lock = threading.Lock()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if "_client" in vars(self):
            self._client.close()

    @cached_property
    def _client(self) -> httpx.Client:
        # Loading certificates takes longer than most jobs do, and most install nothing.
        return httpx.Client(follow_redirects=True, timeout=httpx.Timeout(120, connect=20))

    @property
    def fault(self) -> str | None:
        with self._lock:
            faults = list(self._faults.values())
            oldest = min(self._waiting_since.values(), default=time.monotonic())
        if time.monotonic() - oldest > _ANSWER_SECONDS:
            faults.append("it did not answer")
        return f"the package index failed: {faults[0]}" if faults else None

    def environment(self, url: str) -> Mapping[str, str]:
        local = " ".join(filter(_local_path, self._sources.indexes))
        links = list(filter(_local_path, self._sources.links))
        env = dict.fromkeys(("PIP_INDEX_URL", "UV_DEFAULT_INDEX"), f"{url}/simple/")
        env |= {"PIP_EXTRA_INDEX_URL": local, "UV_INDEX": local, "UV_HTTP_TIMEOUT": "300"}
        env |= {"PIP_FIND_LINKS": " ".join(links), "UV_FIND_LINKS": ",".join(links)}
        env |= {name: os.environ.get(name, "") for name in ("UV_HTTP_RETRIES", "PIP_RETRIES")}
        return {name: value for name, value in env.items() if value}

    def mounts(self) -> Sequence[Mount]:
        paths = map(_local_path, [*self._sources.indexes, *self._sources.links])
        return [Mount.in_place(path) for path in paths if path]

    def serve(self, request: RelayRequest) -> bool:
        address = _ADDRESS.fullmatch(request.path)
        if address is None or request.method not in ("GET", "HEAD"):
            return False
        with self._lock:
            self._waiting_since.setdefault(request.path, time.monotonic())
        try:
            if address["file"]:
                self._send_file(request, address["project"], unquote(address["file"]))
            else:
                self._send_page(request, address["project"])
        except httpx.HTTPStatusError as error:
            self._note(request.path, f"HTTP {error.response.status_code}")
            request.refuse(502, "The package index failed.")
        except httpx.HTTPError as error:
            # Closing without an answer makes installers try again.
            self._note(request.path, f"{type(error).__name__}: {error}")
        return True

    def _note(self, path: str, fault: str | None) -> None:
        with self._lock:
            self._waiting_since.pop(path, None)
            self._faults.pop(path, None)
            if fault:
                self._faults[path] = fault

    def _send_page(self, request: RelayRequest, project: str) -> None:
        page = self._page(project)
        self._note(request.path, None)
        request.reply(
            404 if page is None else 200, [("Content-Type", "text/html")], (page or "").encode()
        )

    def _page(self, project: str) -> str | None:
        for index in self._sources.indexes:
            if index.startswith("http"):
                address = f"{index.rstrip('/')}/{project}/"
                response = self._client.get(address, headers={"Accept": "text/html"})
                if response.status_code not in _ABSENT:
                    return self._with_own_links(project, response.raise_for_status())
        return None

    def _with_own_links(self, project: str, page: httpx.Response) -> str:
        def rewrite(link: re.Match[str]) -> str:
            url, checksum = urldefrag(
                urljoin(str(page.url), html.unescape(link[2] or link[3] or ""))
            )
            name = urlsplit(url).path.rpartition("/")[2]
            self._files[project, unquote(name)] = _with_credentials(url, page.url)
            own = f"/simple/{project}/{name}#{checksum}".removesuffix("#")
            return f'{link[1]}"{html.escape(own)}"'

        return _LINK.sub(rewrite, page.text)

    def _send_file(self, request: RelayRequest, project: str, name: str) -> None:
        key = project, name.removesuffix(_METADATA)
        if key not in self._files:
            self._page(project)
        if key not in self._files:
            self._note(request.path, None)
            request.refuse(404, "The package index lists no such file.")
            return
        address, mark, query = self._files[key].partition("?")
        headers = {"Accept-Encoding": "identity"}
        headers |= {name: value for name, value in request.headers if name == "range"}
        url = address + name.removeprefix(key[1]) + mark + query
        with self._client.stream(request.method, url, headers=headers) as response:
            if response.status_code in (401, 403, 407, 408, 429) or response.is_server_error:
                response.raise_for_status()
            self._note(request.path, None)
            _pass_on(response, request)


def _pass_on(response: httpx.Response, request: RelayRequest) -> None:
    size = response.headers.get("Content-Length")
    headers = forwardable(response.headers.multi_items(), "set-cookie")
    request.begin(response.status_code, headers, int(size) if size else None)
    for chunk in response.iter_raw():
        request.write(chunk)
    request.end()


def _with_credentials(url: str, index: httpx.URL) -> str:
    """An address with its index's credentials.

    A private index's files need its password, and no other host may see it.
    """
    file = httpx.URL(url)
    same_place = (file.scheme, file.netloc) == (index.scheme, index.netloc)
    return str(file.copy_with(userinfo=index.userinfo)) if same_place and index.userinfo else url


def _local_path(source: str) -> Path | None:
    path = Path(unquote(source.removeprefix("file://")))
    return path if path.is_absolute() and path.exists() else None
