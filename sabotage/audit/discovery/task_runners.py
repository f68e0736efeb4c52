"""The tasks that one call of tox, nox or pre-commit runs, so that each can be a guard."""

import re
import shlex

from sabotage.audit.calls import nox_sessions, tox_settings
from sabotage.audit.discovery.found import expand_braces
from sabotage.audit.pre_commit import hooks_of
from sabotage.changes import Codebase
from workspaces.runtimes.manifests import from_toml, listed, table

_STARTED = (
    r"(?:(?:uvx|pipx run|(?:uv|poetry|pdm) run)(?: --\S+(?: [\w.-]+)??)* )?(?:python\S* -m )?"
)
_TOX = re.compile(rf"{_STARTED}tox(?: run| r)?(?: -v+| -q| --skip-pkg-install| --colored[= ]yes)*")
_NOX = re.compile(rf"{_STARTED}nox")
_PRE_COMMIT = re.compile(
    rf"{_STARTED}pre[-_]commit run(?: -a| --all-files| -v| --verbose| --show-diff-on-failure"
    r"| --color[= ]\w+| --hook-stage[= ](?P<stage>[\w-]+))+"
)


def split(script: str, code: Codebase, python: str | None) -> dict[str, str]:
    """The command for each task, by its name. It is empty for any other script."""
    if _TOX.fullmatch(script):
        # Without its package, an environment from the set-up would test the code before the plant.
        call = script.replace(" --skip-pkg-install", "")
        return {f"tox -e {n}": f"{call} -e {shlex.quote(n)}" for n in tox_defaults(code, python)}
    if _NOX.fullmatch(script):
        return {f"nox -s {name}": f"{script} -s {shlex.quote(name)}" for name in nox_defaults(code)}
    if (asked := _PRE_COMMIT.fullmatch(script)) and re.search(r" (-a|--all-files)\b", script):
        return hooks_on_all_files(code, asked["stage"] or "pre-commit")
    return {}


def hooks_on_all_files(code: Codebase, stage: str = "pre-commit") -> dict[str, str]:
    option = "" if stage == "pre-commit" else f" --hook-stage {stage}"
    return {
        hook.id: f"pre-commit run {shlex.quote(hook.id)} --all-files{option}"
        for hook in hooks_of(code)
        if hook.runs_at(stage)
    }


def tox_defaults(code: Codebase, python: str | None) -> list[str]:
    """The environments that a bare `tox` runs under one version of Python."""
    names, settings = _tox_list(code), tox_settings(code)
    lines = "\n".join(settings.get(each, "python", fallback="") for each in ("gh-actions", "gh"))
    if line := re.search(rf"(?m)^{re.escape(str(python))} *[:=](.*)", lines):
        wanted = _names(line[1])
        return [name for name in names if {name, *name.split("-")} & set(wanted)] or wanted
    own = f"py{(python or '').replace('.', '')}"
    return [name for name in names if _python_of(name) in (None, own)]


def _tox_list(code: Codebase) -> list[str]:
    in_project = table(from_toml(code.files.get("pyproject.toml", "")), "tool", "tox")
    in_toml = listed((from_toml(code.files.get("tox.toml", "")) or in_project).get("env_list"))
    in_ini = [tox_settings(code).get("tox", key, fallback="") for key in ("envlist", "env_list")]
    return _names(",".join([*in_ini, *(each for each in in_toml if isinstance(each, str))]))


def _names(text: str) -> list[str]:
    return [
        name for each in re.findall(r"(?:\{.*?\}|[^\s,])+", text) for name in expand_braces(each)
    ]


def _python_of(name: str) -> str | None:
    found = re.search(r"(?:^|-)(?:py(?=\d)|(?=3\.|pypy))([\w.]+)", name)
    return f"py{found[1].replace('.', '')}" if found and found[1] != "3" else None


def nox_defaults(code: Codebase) -> list[str]:
    """The sessions that a bare `nox` runs."""
    chosen = re.search(r"options\.sessions *= *[\[(]([^\])]*)", code.files.get("noxfile.py", ""))
    return re.findall(r"""["']([^"']+)["']""", chosen[1]) if chosen else list(nox_sessions(code))
