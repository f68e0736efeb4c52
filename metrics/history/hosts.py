"""Addresses of a repository's commits and files on the web."""

import re
from urllib.parse import quote

from metrics.history.repository import Repository

# Only the host and the path are kept, so a token in the address reaches no report.
_REMOTE = re.compile(
    r"(?:(?P<scheme>https?|ssh|git)://)?(?:[^/]*@)?(?P<host>[\w-]+(?:\.[\w-]+)+)"
    r"(?(scheme)(?P<port>:\d+)?/|:/?)(?P<path>[\w.~-]+(?:/[\w.~-]+)+)/?",
    re.ASCII,
)
# By a word in the host's name, the ways to a commit and to a line. Most others follow GitHub.
_ROUTES = {
    "gitlab": ("-/commit/{sha}", "-/blob/{sha}/{path}#L{line}"),
    "bitbucket.org": ("commits/{sha}", "src/{sha}/{path}#lines-{line}"),
    **dict.fromkeys(
        ("codeberg", "gitea", "forgejo"), ("commit/{sha}", "src/commit/{sha}/{path}#L{line}")
    ),
    "": ("commit/{sha}", "blob/{sha}/{path}#L{line}"),
}
_UNROUTED = ("azure.com", "visualstudio.com", "googlesource.com", "amazonaws.com")


def host_of(repository: Repository) -> str | None:
    """The web address of the remote `origin`. None if it is local, or its links are not known."""
    remote = repository.read("config", "--default=", "--get", "remote.origin.url")
    found = _REMOTE.fullmatch(remote.decode(errors="replace").strip())
    if not found or found["host"].endswith(_UNROUTED):
        return None
    path = found["path"].removesuffix(".git")
    if found["scheme"] in ("http", "https"):
        return f"{found['scheme']}://{found['host']}{found['port'] or ''}/{path}"
    return f"https://{found['host'].removeprefix('ssh.')}/{path}"


def commit_url(host: str, sha: str) -> str:
    return f"{host}/{_routes(host)[0].format(sha=sha)}"


def file_url(host: str, sha: str, path: str, line: int | None = None) -> str:
    url = f"{host}/{_routes(host)[1].format(sha=sha, path=quote(path), line=line)}"
    return url if line else url.rpartition("#")[0]


def _routes(host: str) -> tuple[str, str]:
    return next(routes for word, routes in _ROUTES.items() if word in host.split("/")[2])
