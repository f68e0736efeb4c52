"""What must be installed before a guard can run without a network."""

import re
import shlex
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from sabotage.audit.environment import ProjectEnvironment
from sabotage.audit.pre_commit import config_of
from sabotage.audit.setup.hooks import hooks_need
from sabotage.audit.setup.need import STORE, Need
from sabotage.changes import Codebase
from workspaces.runtimes.manifests import from_toml, listed, table
from workspaces.runtimes.node.installing import manager_of

_INDEX = "the package index"
_DECLARING = re.compile(
    r"pyproject\.toml|setup\.(py|cfg)|tox\.\w+|noxfile\.py|.*\.lock|.*req.*\.txt"
)
_RUN_AS_TOOL = re.compile(
    r"\b(?:uvx|pipx run|uv tool run)((?: +(?:--(?:with|from|spec|python)|-[wp])[ =]\S+"
    r"| +-\S+)*) +(\S+)"
)
_RUNNERS = ("pre-commit", "tox", "nox")
_AT_START = r"(?m)(?:^|[\s;&|(]){}(?=\s|$)"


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
        if _calls(text, "pre[-_]commit") and (config := config_of(self.code)):
            yield hooks_need(config, text, self.environment.interpreter)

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
                f'mkdir "$STORE/bin" && ln -s ../env/bin/{shlex.quote(name)} "$STORE/bin"\n'
                'export VIRTUAL_ENV="$STORE/env" UV_COMPILE_BYTECODE=1\n'
                f"uv pip install -q {shlex.join(lines)}"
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
        lines = [re.sub(r"^(then|do) ", "", line.strip()) for line in re.split(r"\n|&&|;", text)]
        calls = [line for line in lines if _calls(line, runner)]
        kept = [line for line in lines if line in calls or line.startswith(("export ", "cd "))]
        lock = self.code.files.get("uv.lock", "")
        hosts = tuple(sorted(set(re.findall(r'url = "https://(?:[^/"]*@)?([^/"]+)', lock))))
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


def _calls(text: str, program: str) -> bool:
    return bool(re.search(_AT_START.format(program), text))
