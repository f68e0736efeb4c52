"""The text of what a command calls: scripts, and the tasks of make, npm, tox and their like."""

import ast
import configparser
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache

from sabotage.audit.pre_commit import hooks_of
from sabotage.changes import Codebase
from workspaces.runtimes.manifests import from_json, table

_DEPTH = 3


def with_called(command: str, code: Codebase, depth: int = _DEPTH) -> str:
    """A command, and below it all that it names. It is found by words, so it may be too much."""
    text = re.sub(r"(?m)(^|\s)#.*", "", command)
    called = dict.fromkeys(filter(None, _called(text, code))) if depth else {}
    return "\n".join([text, *(with_called(each, code, depth - 1) for each in called)])


def _called(text: str, code: Codebase) -> Iterator[str | None]:
    words = dict.fromkeys(word.removeprefix("./") for word in re.findall(r"[\w./-]+", text))
    yield from (code.files[word] for word in words if _is_script(word, code))
    callers = {
        "make": make_targets,
        "p?npm|yarn": package_scripts,
        "tox": tox_commands,
        "nox": nox_sessions,
        "pre.commit run": hook_commands,
    }
    for program, tasks in callers.items():
        for arguments in re.findall(rf"(?i)\b(?:{program})\b\)?([^\n;&|]*)", text):
            known, named = tasks(code), re.findall(r"[\w.:-]+", arguments)
            yield from map(known.get, named or ([*known][:1] if program == "make" else ()))


def _is_script(path: str, code: Codebase) -> bool:
    is_tool = path.endswith(".py") and path.startswith(("scripts/", "tools/", "ci/", "."))
    text = code.files.get(path)
    return text is not None and (is_tool or path.endswith(".sh") or text.startswith("#!"))


def make_targets(code: Codebase) -> dict[str, str]:
    """Each target's lines, with its prerequisites as a further call of make."""
    rules = re.findall(
        r"(?m)^(\w[\w.-]*) *:(?!=)(.*\n(?:\t.*\n?)*)", code.files.get("Makefile", "")
    )
    return {name: "make -- " + re.sub(r"\t[@-]*", "", lines) for name, lines in rules}


def package_scripts(code: Codebase) -> dict[str, str]:
    """Each script of package.json, with those that run before and after it."""
    scripts = table(from_json(code.files.get("package.json", "")), "scripts")
    return {
        name: "\n".join(str(scripts.get(f"{when}{name}", "")) for when in ("pre", "", "post"))
        for name in scripts
    }


def hook_commands(code: Codebase) -> dict[str, str]:
    """What pre-commit runs for each id. Several hooks may share one."""
    hooks = hooks_of(code)
    return {one.id: "\n".join(each.command for each in hooks if each.id == one.id) for one in hooks}


def tox_settings(code: Codebase) -> configparser.RawConfigParser:
    settings = configparser.RawConfigParser(strict=False)
    with suppress(configparser.Error):
        settings.read_string(code.files.get("tox.ini", "").removeprefix("\ufeff"))
    return settings


def tox_commands(code: Codebase) -> dict[str, str]:
    """The commands of each environment that has a section of its own in tox.ini."""
    settings = tox_settings(code)
    return {
        name.removeprefix("testenv:"): settings.get(name, "commands", fallback="")
        for name in settings.sections()
        if name.startswith("testenv:")
    }


def nox_sessions(code: Codebase) -> dict[str, str]:
    """The words that each session of noxfile.py runs."""
    return _sessions(code.files.get("noxfile.py", "").removeprefix("\ufeff"))


@lru_cache(maxsize=4)
def _sessions(text: str) -> dict[str, str]:
    try:
        functions = [node for node in ast.parse(text).body if isinstance(node, ast.FunctionDef)]
    except (SyntaxError, ValueError, RecursionError):
        return {}
    sessions = {}
    for function in functions:
        if "session" in (marks := " ".join(map(ast.unparse, function.decorator_list))):
            named = re.search(r"\bname='([^']+)'", marks)
            runs = re.findall(r"\.run\w*\((.*)\)", ast.unparse(function))
            sessions[named[1] if named else function.name] = re.sub(r"[',]", "", "\n".join(runs))
    return sessions
