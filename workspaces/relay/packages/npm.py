"""npm packages. A job can fetch a package's metadata, and the tarball of each version.

Every tarball has the usual address here, whatever the registry calls it, since pnpm and yarn work
that address out for themselves.
"""

import json
import os
import re
from collections.abc import Mapping
from typing import Any
from urllib.parse import urlsplit

import httpx

from workspaces.errors import WorkspaceError
from workspaces.relay.packages.ecosystem import Declined, Question
from workspaces.relay.packages.lazy import Lazy
from workspaces.relay.packages.npm_settings import NpmSettings
from workspaces.relay.packages.refusals import Refusals
from workspaces.relay.packages.upstream import ABSENT, Upstream, is_remote, unless_failed

_BASE = r"\w[\w.~-]*"
_NAME = rf"(?P<name>(?:@[\w.~-]+/)?(?P<base>{_BASE}))"
_VERSION = r"(?P<version>\w[\w.+-]*)"
_METADATA = re.compile(rf"/npm/{_NAME}(?:/{_VERSION})?", re.ASCII)
# From a lock file, npm keeps the path of whichever registry it names, and changes only the host.
_TARBALLS = (
    re.compile(rf".*?/{_NAME}/-/(?:@[^/]+/)?(?P=base)-{_VERSION}\.tgz", re.ASCII),
    re.compile(rf".*?/download/{_NAME}/{_VERSION}/[0-9a-f]{{40,}}", re.ASCII),
)
_ABBREVIATED = "application/vnd.npm.install-v1+json; q=1.0, application/json; q=0.8, */*"


class NpmPackages:
    """The registries in the user's npm settings."""

    def __init__(self, refusals: Refusals) -> None:
        self._refusals = refusals
        self._settings = Lazy(NpmSettings.read)
        self._upstream = Upstream(lambda: self._settings.get().trust())
        self._tarballs: dict[tuple[str, str], str] = {}

    def environment(self, url: str) -> Mapping[str, str]:
        registry = f"{url}/npm"
        env = {
            "npm_config_registry": f"{registry}/",
            "npm_config_replace_registry_host": "always",
            "npm_config_audit": "false",
            "npm_config_update_notifier": "false",
            "pnpm_config_registry": f"{registry}/",
            "YARN_NPM_REGISTRY_SERVER": registry,
            "YARN_UNSAFE_HTTP_WHITELIST": urlsplit(url).hostname or "",
            "COREPACK_NPM_REGISTRY": registry,
        }
        # Public keys, or nothing where the user's registry does not pass on signatures.
        keys = "COREPACK_INTEGRITY_KEYS"
        return env | ({keys: os.environ[keys]} if keys in os.environ else {})

    def takes(self, path: str) -> bool:
        return path.startswith("/npm/") or bool(_as_tarball(path))

    def answer(self, question: Question) -> httpx.Response:
        tarball = _as_tarball(question.path)
        address = tarball or _METADATA.fullmatch(question.path)
        if address is None:
            raise Declined(404, "The relay serves only npm packages' metadata and tarballs.")
        self._refusals.check(address["name"])
        send = self._tarball if tarball else self._metadata
        return send(question, address["name"], address["version"])

    def close(self) -> None:
        self._upstream.close()

    def _metadata(self, question: Question, name: str, version: str | None) -> httpx.Response:
        document, kind = self._document(name, question.headers.get("accept", "application/json"))
        own = f"http://{question.headers.get('host')}/npm/"
        for number, dist in _dists(document).items():
            dist["tarball"] = own + _usual_path(name, number)
        if version:
            # corepack asks for one version, which not every registry serves.
            number = document.get("dist-tags", {}).get(version, version)
            if number not in document.get("versions", {}):
                raise Declined(404, "The npm registry has no such version.")
            document, kind = document["versions"][number], "application/json"
        body = json.dumps(document, separators=(",", ":"), check_circular=False)
        return httpx.Response(200, headers={"Content-Type": kind}, content=body)

    def _document(self, name: str, accept: str) -> tuple[dict[str, Any], str]:
        """A package's metadata and its media type. Its tarballs' addresses are remembered."""
        settings = self._settings.get()
        address = settings.registry(name) + name.replace("/", "%2f")
        accept = _ABBREVIATED if "vnd.npm.install-v1" in accept else "application/json"
        page = self._upstream.page(
            address, {"Accept": accept, **settings.credentials(name, address)}
        )
        if page is None:
            raise Declined(404, "The npm registry has no such package.")
        try:
            document = json.loads(page.content)
            listed = {number: dist["tarball"] for number, dist in _dists(document).items()}
        except (ValueError, AttributeError, TypeError):
            raise WorkspaceError(f"npm's registry sent no metadata for {name}") from None
        self._tarballs.update({(name, number): url for number, url in listed.items()})
        return document, page.headers.get("Content-Type", "application/json")

    def _tarball(self, question: Question, name: str, version: str) -> httpx.Response:
        if (name, version) not in self._tarballs:
            # Most registries use the usual address, which spares a locked install all metadata.
            usual = self._settings.get().registry(name) + _usual_path(name, version)
            response = self._fetch(question, name, usual)
            if response.status_code not in (*ABSENT, 400, 405):
                return unless_failed(response)
            response.close()
            self._document(name, _ABBREVIATED)
        address = self._tarballs.get((name, version), "")
        if not is_remote(address):
            raise Declined(404, "The npm registry lists no such tarball.")
        return unless_failed(self._fetch(question, name, address))

    def _fetch(self, question: Question, name: str, address: str) -> httpx.Response:
        credentials = self._settings.get().credentials(name, address)
        return self._upstream.file(question, address, credentials)


def _as_tarball(path: str) -> re.Match[str] | None:
    return next(filter(None, (form.fullmatch(path) for form in _TARBALLS)), None)


def _usual_path(name: str, version: str) -> str:
    return f"{name}/-/{name.rpartition('/')[2]}-{version}.tgz"


def _dists(document: dict[str, Any]) -> dict[str, dict[str, Any]]:
    """The `dist` of each version that has a tarball."""
    versions = document.get("versions", {}).items()
    return {number: each["dist"] for number, each in versions if "tarball" in each.get("dist", {})}
