"""Python packages. A job can fetch a project's page, and the files that it lists.

Links are rewritten to come back here, so the job needs no other host and holds no credentials.
Local folders are served too, since a mount would show a refused package with the rest.
"""

import html
import os
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from urllib.parse import unquote, urldefrag, urljoin, urlsplit

import httpx

from workspaces.relay.index import package_sources
from workspaces.relay.logins import with_netrc
from workspaces.relay.packages.ecosystem import Declined, Question
from workspaces.relay.packages.refusals import Refusals
from workspaces.relay.packages.upstream import (
    Upstream,
    is_remote,
    local_path,
    same_origin,
    unless_failed,
)

_ADDRESS = re.compile(
    r"(?P<page>(?P<index>/simple|/simple-\d+)/(?P<project>\w[\w.-]*)|/links-\d+)(/(?P<file>[^/]+))?",
    re.ASCII,
)
_LINK = re.compile(r"""(<a\b[^>]*?\shref=)(?:"([^"]*)"|'([^']*)')""", re.IGNORECASE)
_VERSION = re.compile(r"-v?\d")
_METADATA = ".metadata"


class PythonPackages:
    """The indexes and the folders of links in the user's uv or pip settings."""

    def __init__(self, refusals: Refusals) -> None:
        sources = package_sources()
        self._remote = list(filter(is_remote, sources.indexes))
        # Each stays a source of its own, as pip and uv differ in how they combine sources.
        self._local = _local_sources("/simple", sources.indexes)
        self._links = _local_sources("/links", sources.links)
        self._refusals = refusals
        self._upstream = Upstream()
        self._files: dict[tuple[str, str], str] = {}

    def environment(self, url: str) -> Mapping[str, str]:
        local = " ".join(f"{url}{place}/" for place in self._local)
        links = [f"{url}{place}/" for place in self._links]
        env = dict.fromkeys(("PIP_INDEX_URL", "UV_DEFAULT_INDEX"), f"{url}/simple/")
        env |= {"PIP_EXTRA_INDEX_URL": local, "UV_INDEX": local, "UV_HTTP_TIMEOUT": "300"}
        env |= {"PIP_FIND_LINKS": " ".join(links), "UV_FIND_LINKS": ",".join(links)}
        env |= {name: os.environ.get(name, "") for name in ("UV_HTTP_RETRIES", "PIP_RETRIES")}
        return {name: value for name, value in env.items() if value}

    def takes(self, path: str) -> bool:
        return bool(_ADDRESS.fullmatch(path))

    def answer(self, question: Question) -> httpx.Response:
        address = _ADDRESS.fullmatch(question.path)
        assert address
        if address["project"]:
            self._refusals.check(address["project"])
        if address["file"]:
            return self._file(question, address)
        return httpx.Response(200, html=self._page(address))

    def close(self) -> None:
        self._upstream.close()

    def _page(self, address: re.Match[str]) -> str:
        for source in self._sources(address):
            if page := self._upstream.page(source, {"Accept": "text/html"}):
                base = str(page.url) if is_remote(source) else source
                return self._with_own_links(address["page"], page.text, base)
        raise Declined(404, "The package index has no such project.")

    def _sources(self, address: re.Match[str]) -> list[str]:
        """Where a page may be, in the order to ask."""
        if address["index"] == "/simple":
            return [f"{index.rstrip('/')}/{address['project']}/" for index in self._remote]
        if index := self._local.get(address["index"]):
            folder = f"{(index / address['project']).as_uri()}/"
            return [f"{folder}index.html", folder]
        if links := self._links.get(address["page"]):
            return [links.as_uri() + ("/" if links.is_dir() else "")]
        return []

    def _with_own_links(self, page: str, text: str, base: str) -> str:
        def rewrite(link: re.Match[str]) -> str:
            url, checksum = urldefrag(urljoin(base, html.unescape(link[2] or link[3] or "")))
            name = urlsplit(url).path.rpartition("/")[2]
            if is_remote(url) or not is_remote(base):
                self._files[page, unquote(name)] = _with_credentials(url, base)
            own = f"{page}/{name}#{checksum}".removesuffix("#")
            return f'{link[1]}"{html.escape(own)}"'

        return _LINK.sub(rewrite, text)

    def _file(self, question: Question, address: re.Match[str]) -> httpx.Response:
        name = address["file"]
        # Any page can list any project's files, and part of a name can look like a version.
        for version in _VERSION.finditer(name):
            self._refusals.check(name[: version.start()])
        key = address["page"], name.removesuffix(_METADATA)
        if key not in self._files:
            self._page(address)
        if key not in self._files:
            raise Declined(404, "The package index lists no such file.")
        url, mark, query = self._files[key].partition("?")
        source = url + name.removeprefix(key[1]) + mark + query
        return unless_failed(self._upstream.file(question, with_netrc(source)))


def _with_credentials(url: str, page: str) -> str:
    """An address with its index's credentials.

    A private index's files need its password, and no other host may see it.
    """
    if "@" not in urlsplit(page).netloc:
        return url
    file, index = httpx.URL(url), httpx.URL(page)
    return str(file.copy_with(userinfo=index.userinfo)) if same_origin(file, index) else url


def _local_sources(prefix: str, sources: Iterable[str]) -> dict[str, Path]:
    """The sources that are on this machine, by their paths at the relay."""
    paths = (local_path(source) or Path(source) for source in sources)
    found = (path for path in paths if path.is_absolute() and path.exists())
    return {f"{prefix}-{number}": path for number, path in enumerate(found, 1)}
