"""The install of pre-commit's hooks, from their hosts or from the user's mirrors of those."""

import json
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from sabotage.audit.pre_commit import hooks_in
from sabotage.audit.setup.need import STORE, Need
from workspaces.git.command import read_git
from workspaces.interpreters import Interpreter
from workspaces.runtimes.manifests import listed, table

_NAMES_A_PYTHON = re.compile(r'("(?:python|language_version)": )"(?:python)?(3\.\d+)"')


def hooks_need(config: dict[str, Any], text: str, python: Interpreter) -> Need:
    """The repositories of the hooks that a command names. A broken one then takes no other."""
    calls = [set(call.split()) for call in re.findall(r"pre[-_]commit run(.*)", text)]
    repos = _having_hooks(config, calls)
    settings = json.dumps({**config, "repos": repos}, default=str, ensure_ascii=False)
    urls = dict.fromkeys(str(table(repo).get("repo")) for repo in repos)
    places = {url: _place(url) for url in urls if url not in ("local", "meta")}
    sources = ", ".join(map(str, places.values())) or "this repository"
    return Need(
        f"the hooks of {sources}{_other_pythons(settings, python)}",
        "pre-commit install-hooks",
        env={"PRE_COMMIT_HOME": f"{STORE}/hooks", "LONGWATCH_HOOKS": f"{STORE}/config.yaml"},
        installing=_redirections(places),
        files={"config.yaml": _NAMES_A_PYTHON.sub(r'\1"default"', settings)},
        hosts=tuple(urlsplit(e).netloc for e in map(str, places.values()) if e.startswith("http")),
        mirrors=tuple(each for each in places.values() if isinstance(each, Path)),
    )


def _other_pythons(settings: str, python: Interpreter) -> str:
    named = sorted({version for _, version in _NAMES_A_PYTHON.findall(settings)})
    others = " or ".join(each for each in named if not python.satisfies(each))
    return others and f", for Python {python.version} in place of {others}"


def _having_hooks(config: dict[str, Any], calls: list[set[str]]) -> list[Any]:
    """The repositories that some calls need. A call that names no hook needs all."""
    repos = listed(config.get("repos"))
    ids = [{hook.id for hook in hooks_in(repo, config)} for repo in repos]
    if not calls or any(call.isdisjoint(set().union(*ids)) for call in calls):
        return repos
    named = set().union(*calls)
    return [repo for repo, own in zip(repos, ids, strict=True) if own & named]


def _place(url: str) -> str | Path:
    """Where the user's git would fetch an address from, without any login.

    Only the user's own settings can make that a folder which the sandbox is shown.
    """
    source = read_git(Path("/"), "ls-remote", "--get-url", "--", url).decode().strip()
    folder = source.removeprefix("file://")
    for each in map(Path, (folder, f"{folder}.git", folder.removesuffix(".git"))):
        if source != url and each.is_absolute() and each.is_dir():
            return each.resolve()
    return re.sub(r"^(https?://)[^/]*@", r"\1", source)


def _redirections(places: Mapping[str, str | Path]) -> dict[str, str]:
    pairs = [(f"url.{new}.insteadOf", old) for old, new in places.items() if new != old]
    pairs.append(("safe.directory", "*"))
    env = {"GIT_CONFIG_COUNT": str(len(pairs))}
    for number, (key, value) in enumerate(pairs):
        env |= {f"GIT_CONFIG_KEY_{number}": key, f"GIT_CONFIG_VALUE_{number}": value}
    return env
