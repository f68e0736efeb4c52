"""The route that hands each request for a package to its ecosystem, and sends the answer."""

import json
import posixpath
from collections.abc import Collection, Mapping, Sequence
from contextlib import closing
from typing import Self
from urllib.parse import unquote

import httpx

from workspaces.errors import WorkspaceError
from workspaces.mounts import Mount
from workspaces.relay.packages.ecosystem import Declined, Ecosystem, Question
from workspaces.relay.packages.faults import Faults
from workspaces.relay.packages.go import GoModules
from workspaces.relay.packages.npm import NpmPackages
from workspaces.relay.packages.python import PythonPackages
from workspaces.relay.packages.refusals import Refusals
from workspaces.relay.server import RelayRequest

# No other header is passed on, since one could name the index or repeat a credential.
_PASSED_ON = ("content-type", "content-encoding", "content-range", "accept-ranges", "cache-control")


class PackageRoute:
    """The route to the user's package indexes, which serves no package named in `refused`.

    `fault` says why an index is failing, until it has served what it failed to serve.
    """

    def __init__(self, refused: Collection[str] = ()) -> None:
        refusals = Refusals(refused)
        # npm is last, because it takes a tarball under any path.
        self._ecosystems: Sequence[Ecosystem] = (
            PythonPackages(refusals),
            GoModules(refusals),
            NpmPackages(refusals),
        )
        self._faults = Faults()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for ecosystem in self._ecosystems:
            ecosystem.close()

    @property
    def fault(self) -> str | None:
        reason = self._faults.first
        return reason and f"the package index failed: {reason}"

    def environment(self, url: str) -> Mapping[str, str]:
        return dict(pair for each in self._ecosystems for pair in each.environment(url).items())

    def mounts(self) -> Sequence[Mount]:
        return ()

    def serve(self, request: RelayRequest) -> bool:
        if request.method not in ("GET", "HEAD") or not request.path.startswith("/"):
            return False
        path = posixpath.normpath(unquote(request.path.partition("?")[0]))
        ecosystem = next((each for each in self._ecosystems if each.takes(path)), None)
        if ecosystem is None:
            return False
        try:
            response = self._ask(ecosystem, Question(request.method, path, dict(request.headers)))
            with closing(response):
                _pass_on(response, request)
        except httpx.HTTPStatusError as error:
            self._fail(request, path, f"HTTP {error.response.status_code}")
        except WorkspaceError as error:
            self._fail(request, path, str(error))
        except httpx.InvalidURL:
            self._fail(request, path, "an address of it is not valid")
        except httpx.HTTPError as error:
            # Closing without an answer makes installers try again.
            self._faults.note(path, f"{type(error).__name__}: {error}")
        return True

    def _ask(self, ecosystem: Ecosystem, question: Question) -> httpx.Response:
        try:
            with self._faults.waiting():
                response = ecosystem.answer(question)
        except Declined as declined:
            response = _message(declined.status, str(declined))
        self._faults.note(question.path, None)
        return response

    def _fail(self, request: RelayRequest, path: str, reason: str) -> None:
        self._faults.note(path, reason)
        _pass_on(_message(502, "The package index failed."), request)


def _message(status: int, text: str) -> httpx.Response:
    # npm shows the `error` of a JSON body, go a body that is called plain text, pnpm the reason.
    reason = {"reason_phrase": text.encode("unicode_escape")}
    return httpx.Response(status, text=json.dumps({"error": text}), extensions=reason)


def _pass_on(response: httpx.Response, request: RelayRequest) -> None:
    size = response.headers.get("Content-Length")
    headers = [(name, value) for name, value in response.headers.items() if name in _PASSED_ON]
    request.begin(
        response.status_code, headers, int(size) if size else None, response.reason_phrase
    )
    if request.method == "HEAD":
        return
    for chunk in [response.content] if response.is_stream_consumed else response.iter_raw():
        request.write(chunk)
    request.end()
