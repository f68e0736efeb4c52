"""Go modules, by the GOPROXY protocol."""

import re
from collections.abc import Mapping

import httpx

from workspaces.relay.packages.ecosystem import Declined, Question
from workspaces.relay.packages.go_settings import GoSettings, Proxy
from workspaces.relay.packages.lazy import Lazy
from workspaces.relay.packages.refusals import Refusals
from workspaces.relay.packages.upstream import Upstream

_ADDRESS = re.compile(
    r"/go(?P<path>/(?P<module>[\w.~!/+-]+)/@(?:latest|v/list|v/[\w.~!+-]+\.(?:info|mod|zip)))",
    re.ASCII,
)
_ABSENT = (404, 410)
# A proxy that will not serve a module is working, so a job cannot make an outage by asking.
_DENIED = (400, 403)


class GoModules:
    """The proxies in the user's `go env`."""

    def __init__(self, refusals: Refusals) -> None:
        self._refusals = refusals
        self._settings = Lazy(GoSettings.read)
        self._upstream = Upstream()

    def environment(self, url: str) -> Mapping[str, str]:
        # The checksum database is one more host, which knows no private module. go still checks
        # go.sum, but takes no toolchain without the database.
        return {"GOPROXY": f"{url}/go", "GOSUMDB": "off", "GOTOOLCHAIN": "local"}

    def takes(self, path: str) -> bool:
        return bool(_ADDRESS.fullmatch(path))

    def answer(self, question: Question) -> httpx.Response:
        address = _ADDRESS.fullmatch(question.path)
        assert address
        module = re.sub(r"!(.)", lambda escape: escape[1].upper(), address["module"])
        self._refusals.check(module)
        settings = self._settings.get()
        if settings.is_private(module):
            raise Declined(404, "GOPRIVATE or GONOPROXY keeps this module from every proxy.")
        if not settings.proxies:
            raise Declined(404, "The relay knows no Go proxy: its machine's GOPROXY names none.")
        return self._from_first(settings.proxies, question, address["path"])

    def close(self) -> None:
        self._upstream.close()

    def _from_first(
        self, proxies: tuple[Proxy, ...], question: Question, path: str
    ) -> httpx.Response:
        failure: Exception | None = None
        for proxy in proxies:
            try:
                if response := self._from(proxy, question, path):
                    return response
            except (httpx.HTTPError, Declined) as error:
                if not proxy.may_fail:
                    raise
                failure = failure or error
        # The proxy that failed may have had the module.
        raise failure or Declined(404, "No Go proxy has this.")

    def _from(self, proxy: Proxy, question: Question, path: str) -> httpx.Response | None:
        response = self._upstream.file(question, proxy.address + path)
        if response.is_success:
            return response
        response.close()
        if response.status_code in _DENIED:
            raise Declined(403, "The Go proxy will not serve this module.")
        return None if response.status_code in _ABSENT else response.raise_for_status()
