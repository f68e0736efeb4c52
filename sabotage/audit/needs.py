"""What must be installed before a guard can run without a network."""

import hashlib
import json
import re
import shlex
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from sabotage.audit.environment import ProjectEnvironment
from sabotage.audit.pre_commit import config_of, hooks_in
from sabotage.changes import Codebase
from workspaces.git.command import read_git
from workspaces.runtimes.manifests import from_toml, listed, table
from workspaces.runtimes.node.installing import manager_of

# In a need's variables, the folder into which it was installed. Its script has it as $STORE.
STORE = "{store}"

_INDEX = "the package index"
_DECLARING = re.compile(
    r"pyproject\.toml|setup\.(py|cfg)|tox\.\w+|noxfile\.py|.*\.lock|.*req.*\.txt"
)
_RUN_AS_TOOL = re.compile(
    r"\b(?:uvx|pipx run|uv tool run)((?: +(?:--(?:with|from|spec|python)|-[wp])[ =]\S+| +-\S+)*) +(\S+)"
)
_RUNNERS = ("pre-commit", "tox", "nox")
_AT_START = r"(?m)(?:^|[\s;&|(]){}(?=\s|$)"


@dataclass(frozen=True)
class Need:
    """One install, which fills a folder. `what` says what it downloads, and from where.

    `files` are put into the folder first, and `inputs` is all else that decides the result. Its
    `script` and its guards both get `env`. Then the first gets `installing`, and they get `using`.
    Guards write into the folder if it `is_written`.
    """

    what: str
    script: str
    env: Mapping[str, str] = field(default_factory=dict)
    installing: Mapping[str, str] = field(default_factory=dict)
    using: Mapping[str, str] = field(default_factory=dict)
    files: Mapping[str, str] = field(default_factory=dict)
    inputs: tuple[str, ...] = ()
    hosts: tuple[str, ...] = ()
    mirrors: tuple[Path, ...] = ()
    is_written: bool = False

    @property
    def key(self) -> str:
        return hashlib.sha256(repr(self).encode()).hexdigest()[:12]


@dataclass(frozen=True)
class Needs:
    """The needs of a project's commands. `has_index` if its guards can reach the package index."""

    code: Codebase
    checkout: Path
    environment: ProjectEnvironment
    has_index: bool

    def of(self, text: str) -> Iterator[Need]:
        """The needs of a command and all that it calls. Each may rest on those before it."""
        yield from self._programs(text)
        if _calls(text, "(pnpm|yarn)") and (manager := manager_of(self.checkout)):
            script = f'npm install --global --prefix "$STORE" {shlex.quote(manager)}'
            yield Need(f"{manager}, from {_INDEX}", script)
        if _calls(text, "(tox|nox|check-manifest|-m build|uv build)") and not self.has_index:
            yield self._build_tools()
        yield from (self._environments(name, text) for name in ("tox", "nox") if _calls(text, name))
        if _calls(text, "pre[-_]commit") and config_of(self.code):
            yield self._hooks(text)

    def _programs(self, text: str) -> Iterator[Need]:
        """Programs that are run from outside the project's environment."""
        packages = {
            name: [name]
            for name in _RUNNERS
            if _calls(text, name) and not (self.environment.mount.source / "bin" / name).exists()
        }
        for options, given in _RUN_AS_TOOL.findall(text):
            named = re.findall(r"--(?:from|spec)[ =](\S+)", options) or [given]
            wanted = [*named, *re.findall(r"(?:--with|-w)[ =](\S+)", options)]
            lines = [e.strip("'\"").removesuffix("@latest").replace("@", "==") for e in wanted]
            packages[re.split(r"[@=[]", given)[0]] = lines
        for name, lines in packages.items():
            script = (
                'uv venv -q --no-project --python "$VIRTUAL_ENV/bin/python" "$STORE/env"\n'
                f'VIRTUAL_ENV="$STORE/env" uv pip install -q --compile-bytecode {shlex.join(lines)}\n'
                f'mkdir "$STORE/bin" && ln -s ../env/bin/{shlex.quote(name)} "$STORE/bin"'
            )
            yield Need(f"{', '.join(lines)}, from {_INDEX}", script)

    def _build_tools(self) -> Need:
        """A build makes an environment for itself each time, so its packages are kept at hand."""
        system = table(from_toml(self.code.files.get("pyproject.toml", "")), "build-system")
        lines = [*map(str, listed(system.get("requires"))), "setuptools", "wheel"]
        tool = 'VIRTUAL_ENV= uv tool run -q --python "$LONGWATCH_ENVIRONMENT/bin/python"'
        return Need(
            f"the project's build tools, from {_INDEX}",
            f'{tool} pip wheel -q -w "$STORE" {shlex.join(lines)}',
            using={"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": STORE, "UV_FIND_LINKS": STORE},
        )

    def _environments(self, runner: str, text: str) -> Need:
        """The environments of tox or nox, made by the guard's own calls with nothing run."""
        lines = [line.strip() for line in text.splitlines()]
        calls = [line for line in lines if _calls(line, runner)]
        kept = [
            line for line in lines if line in calls or re.fullmatch(r"(export|cd) [^;&]*", line)
        ]
        urls = re.findall(r'url = "(https://[^/"]+)', self.code.files.get("uv.lock", ""))
        hosts = tuple(sorted({_host(url) for url in urls}))
        return Need(
            f"the environments of `{calls[0]}`, from {' and '.join([_INDEX, *hosts])}",
            "\n".join(dict.fromkeys(kept)),
            env={
                **dict.fromkeys(("TOX_WORK_DIR", "LONGWATCH_ENVS"), f"{STORE}/environments"),
                "UV_CACHE_DIR": f"{STORE}/uv",
                # The relay's address is not the one in the lock file.
                "UV_FROZEN": "1",
                "TOX_OVERRIDE": "testenv.pass_env+=PRE_COMMIT_HOME",
            },
            installing={"TOX_NO_TEST": "1", "LONGWATCH_NOX": "--install-only"},
            using={"LONGWATCH_NOX": "-R"},
            inputs=tuple(
                text for path, text in self.code.files.items() if _DECLARING.fullmatch(path)
            ),
            hosts=hosts,
            is_written=True,
        )

    def _hooks(self, text: str) -> Need:
        """Only the repositories of the hooks that are named, so that a broken one takes no other."""
        config = config_of(self.code)
        calls = re.findall(r"pre[-_]commit run(.*)", text)
        repos = _having_hooks(config, [set(call.split()) for call in calls])
        settings, dropped = self._without_missing_pythons({**config, "repos": repos})
        urls = [str(table(repo).get("repo")) for repo in repos]
        sources = {url: _source(url) for url in urls if url not in ("local", "meta")}
        mirrors = {
            url: mirror for url, source in sources.items() if (mirror := _mirror(url, source))
        }
        places = [_without_login(source) for source in sources.values()]
        rewritten = {url: str(mirrors.get(url) or _without_login(sources[url])) for url in sources}
        return Need(
            f"the hooks of {', '.join(places) or 'this repository'}, and their packages{dropped}",
            "pre-commit install-hooks",
            env={"PRE_COMMIT_HOME": f"{STORE}/hooks", "LONGWATCH_HOOKS": f"{STORE}/config.yaml"},
            installing=_redirections(rewritten),
            files={"config.yaml": settings},
            hosts=tuple(_host(each) for each in places if each.startswith(("http:", "https:"))),
            mirrors=tuple(mirrors.values()),
        )

    def _without_missing_pythons(self, config: dict[str, Any]) -> tuple[str, str]:
        """The settings as text, for the audit's own Python, and words for what that changes."""
        text = json.dumps(config, default=str, ensure_ascii=False)
        pattern = r'("(?:python|language_version)": )"(?:python)?(3\.\d+)"'
        named = {version for _, version in re.findall(pattern, text)}
        others = sorted(each for each in named if not self.environment.interpreter.satisfies(each))
        words = f" (for the audit's Python, not {' or '.join(others)})" if others else ""
        return re.sub(pattern, r'\1"default"', text), words


def _calls(text: str, program: str) -> bool:
    return bool(re.search(_AT_START.format(program), text))


def _having_hooks(config: dict[str, Any], calls: list[set[str]]) -> list[Any]:
    """The repositories that some calls need. A call that names no hook needs all."""
    repos = listed(config.get("repos"))
    ids = [{hook.id for hook in hooks_in(repo, config)} for repo in repos]
    if not calls or any(call.isdisjoint(set().union(*ids)) for call in calls):
        return repos
    named = set().union(*calls)
    return [repo for repo, own in zip(repos, ids, strict=True) if own & named]


def _source(url: str) -> str:
    """Where the user's git would fetch an address from."""
    return read_git(Path("/"), "ls-remote", "--get-url", "--", url).decode().strip()


def _mirror(url: str, source: str) -> Path | None:
    """The folder that the user's settings put in an address's place. A project can name none."""
    folder = Path(source.removeprefix("file://"))
    folders = (folder, Path(f"{folder}.git"), Path(str(folder).removesuffix(".git")))
    is_users = source != url and folder.is_absolute()
    return next((each.resolve() for each in folders if is_users and each.is_dir()), None)


def _redirections(places: Mapping[str, str]) -> dict[str, str]:
    pairs = [(f"url.{new}.insteadOf", old) for old, new in places.items() if new != old]
    pairs.append(("safe.directory", "*"))
    env = {"GIT_CONFIG_COUNT": str(len(pairs))}
    for number, (key, value) in enumerate(pairs):
        env |= {f"GIT_CONFIG_KEY_{number}": key, f"GIT_CONFIG_VALUE_{number}": value}
    return env


def _without_login(url: str) -> str:
    return re.sub(r"^(https?://)[^/]*@", r"\1", url)


def _host(url: str) -> str:
    return urlsplit(_without_login(url)).netloc
