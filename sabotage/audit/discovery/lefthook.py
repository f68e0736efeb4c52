"""Guards among lefthook's commands."""

import re
import shlex
from collections.abc import Iterator
from typing import Any

from sabotage.audit.discovery.commands import why_unsafe
from sabotage.audit.discovery.expressions import as_text
from sabotage.audit.discovery.found import Discovery, expand_braces, listed, mapping
from sabotage.audit.guards import BEFORE_PUBLISH, CANNOT_RUN
from sabotage.audit.repository import AuditedRepository
from sabotage.changes import Codebase

_SETTINGS = re.compile(r"(\.|\.config/)?lefthook\.(ya?ml|json)")
_CHANGED = "git diff -z --name-only --diff-filter=d --relative"
_LISTINGS = {
    "pre-commit": f"{_CHANGED} --cached",
    "pre-push": f"{_CHANGED} origin/HEAD HEAD",
    "all": "git ls-files -z",
}
_FILES = re.compile(r"""["']?\{(staged|push|all)_files\}["']?""")


def lefthook_commands(repository: AuditedRepository, code: Codebase, found: Discovery) -> None:
    for path in filter(_SETTINGS.fullmatch, code.files):
        settings = found.read(path, code.files[path])
        for key in sorted({"extends", "remotes"} & settings.keys()):
            found.leave_out(f"{path}, {key}", f"{CANNOT_RUN} other files of settings are not read")
        for stage in BEFORE_PUBLISH:
            installed = "lefthook" in repository.hook_text(stage)
            for name, command in _commands(mapping(settings.get(stage))):
                if why := _why_not(command, code):
                    found.leave_out(f"{path}, {name}", why)
                else:
                    found.add(name, stage, _script(command, stage), installed=installed)


def _commands(hook: dict[Any, Any]) -> Iterator[tuple[str, dict[Any, Any]]]:
    named = {**mapping(hook.get("commands")), **mapping(hook.get("scripts"))}
    skipping = {"skip": True} if hook.get("skip") is True else {}
    yield from ((str(name), mapping(each) | skipping) for name, each in named.items())
    for job in map(mapping, listed(hook.get("jobs"))):
        shared = {key: job[key] for key in ("glob", "root", "exclude") if key in job} | skipping
        yield from ((name, shared | each) for name, each in _commands(mapping(job.get("group"))))
        if "group" not in job:
            yield str(job.get("name") or job.get("run") or job.get("script"))[:60], job | skipping


def _why_not(command: dict[Any, Any], code: Codebase) -> str | None:
    if command.get("skip") is True:
        return "it is set to be skipped"
    is_regex = isinstance(command.get("exclude"), str)
    if "run" not in command or "files" in command or "only" in command or is_regex:
        return f"{CANNOT_RUN} it has `scripts`, `files`, `only` or a regular expression"
    return why_unsafe(str(command["run"]), code)


def _script(command: dict[Any, Any], stage: str) -> str:
    """The command, which as in lefthook does not run when it has no file to look at."""
    run = str(command["run"]).strip()
    lines = [
        f"export {n}={shlex.quote(as_text(v))}" for n, v in mapping(command.get("env")).items()
    ]
    lines += [f"cd {shlex.quote(str(command['root']))}"] if command.get("root") else []
    patterns = [
        f"{mark}{each}"
        for key, mark in (("glob", ":(top)"), ("exclude", ":(top,exclude)"))
        for glob in listed(command.get(key))
        for each in expand_braces(str(glob))
    ]
    if patterns or _FILES.search(run):
        listing = f"{_LISTINGS['all' if '{all_files}' in run else stage]} -- {shlex.join(patterns)}"
        lines.append(f"files=(); while IFS= read -rd '' f; do files+=(\"$f\"); done < <({listing})")
        lines.append('[ "${#files[@]}" -gt 0 ] || exit 0')
    return "\n".join([*lines, _FILES.sub('"${files[@]}"', run)])
