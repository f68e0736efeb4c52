"""The steps of one job in GitHub Actions, as they would run on Linux."""

import re
import shlex
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

from sabotage.audit.discovery.commands import MAY_PUBLISH
from sabotage.audit.discovery.expressions import Context, Unknown
from sabotage.audit.discovery.found import Discovery, listed, mapping
from sabotage.audit.discovery.jobs import Step, name_of
from sabotage.audit.discovery.triggers import WORKSPACE
from sabotage.audit.guards import CANNOT_RUN
from sabotage.changes import Codebase

MAX_DEPTH = 4
IS_FALSE = "its `if` is false for a change on Linux, or under one of its events or versions"

_SETS_UP = re.compile(r"checkout|setup|cache|artifact|install")
# Actions that only run a command: its start, the input with its arguments, and their default.
_ACTIONS = {
    "pre-commit/action": ("pre-commit run", "extra_args", "--all-files"),
    "astral-sh/ruff-action": ("ruff", "args", "check"),
}


def needs_a_run(unknown: Unknown) -> str:
    return f"{CANNOT_RUN} only a real run knows `{str(unknown).replace(': ', ':')}`"


@dataclass(frozen=True)
class Scope:
    """What a step gets from its workflow and job. `unknown` are variables without a value here."""

    code: Codebase
    found: Discovery
    context: Context
    env: Mapping[str, str] = field(default_factory=dict)
    unknown: tuple[str, ...] = ()
    defaults: Mapping[str, Any] = field(default_factory=dict)
    depth: int = 0

    def within(self, holder: dict[Any, Any]) -> "Scope":
        """This, with the variables and defaults of a workflow, job or step."""
        given, env = mapping(holder.get("env")), {}
        for name, value in given.items():
            with suppress(Unknown):
                env[str(name)] = self.context.text(value)
        return replace(
            self,
            context=self.context.having("env", env),
            env={**self.env, **env},
            unknown=(*self.unknown, *(str(name) for name in given if name not in env)),
            defaults={**self.defaults, **mapping(mapping(holder.get("defaults")).get("run"))},
        )

    def calling(self, declared: object, caller: dict[Any, Any]) -> "Scope":
        """The scope of a reusable workflow or an action, with its inputs."""
        usual = {name: mapping(each).get("default") for name, each in mapping(declared).items()}
        inputs = {}
        for name, value in (usual | mapping(caller.get("with"))).items():
            try:
                inputs[name] = self.context.filled(value)
            except Unknown as unknown:
                inputs[name] = unknown
        context = self.context.having("inputs", inputs)
        return replace(self, context=context, defaults={}, depth=self.depth + 1)

    def steps(self, given: object) -> Iterator[Step]:
        for step in map(mapping, listed(given)):
            name = str(step.get("name") or name_of(str(step.get("run") or step.get("uses"))))
            with suppress(Unknown):
                name = self.context.text(name)
            name = " ".join(re.sub(r"@[\w.]+$", "", name).split())[:60] or "a step"
            try:
                yield from self.within(step)._step(name, step)
            except Unknown as unknown:
                yield Step(name, why_not=needs_a_run(unknown))

    def _step(self, name: str, step: dict[Any, Any]) -> Iterator[Step]:
        action = str(step.get("uses", "")).partition("@")[0]
        if action and _SETS_UP.search(action) and not action.startswith("./"):
            return
        may_fail = self.context.holds(step.get("continue-on-error", False))
        if not self.context.holds(step.get("if", True)):
            yield Step(name, why_not=IS_FALSE)
        elif "secrets." in repr([step.get("run"), step.get("env")]):
            yield Step(name, why_not=MAY_PUBLISH)
        elif action:
            steps = self._action(name, action, step)
            yield from (replace(each, may_fail=may_fail or each.may_fail) for each in steps)
        else:
            yield replace(self._script(name, {**self.defaults, **step}), may_fail=may_fail)

    def _action(self, name: str, action: str, step: dict[Any, Any]) -> Iterator[Step]:
        if action in _ACTIONS:
            start, key, usual = _ACTIONS[action]
            given = mapping(step.get("with"))
            script = f"{start} {given.get(key, usual)} {given.get('src', '')}"
            yield self._script(name, {"run": script})
            return
        paths = (f"{action[2:].rstrip('/')}/action.{end}".lstrip("/") for end in ("yml", "yaml"))
        path = next(filter(self.code.files.__contains__, paths), None)
        is_local = action.startswith("./") and self.depth < MAX_DEPTH
        settings = self.found.read(path, self.code.files[path]) if path and is_local else {}
        if steps := mapping(settings.get("runs")).get("steps"):
            yield from self.calling(settings.get("inputs"), step).steps(steps)
        else:
            yield Step(name, why_not=f"{CANNOT_RUN} it is an action")

    def _script(self, name: str, step: dict[Any, Any]) -> Step:
        script = self.context.text(step.get("run")).strip()
        for variable in self.unknown:
            if re.search(rf"\$\{{?{re.escape(variable)}\b", script):
                raise Unknown(variable)
        shell = self.context.text(step.get("shell"))
        if shell and not re.match(r"(\S*/)?(ba)?sh\b", shell):
            return Step(name, why_not=f"{CANNOT_RUN} its shell is {shell}")
        env = {name: _word(text) for name, text in self.env.items() if name.isidentifier()}
        folder = self.context.text(step.get("working-directory")).replace(WORKSPACE, ".")
        return Step(name, script, env, folder, _options(shell))


def _options(shell: str) -> str:
    """How a shell differs from `bash -e`, which is the default."""
    if "{0}" not in shell:
        return "-o pipefail" if shell == "bash" else ""
    stops = re.search(r" -[a-z]*e|errexit", shell)
    return " ".join([*([] if stops else ["+e"]), *(["-o pipefail"] * ("pipefail" in shell))])


def _word(text: str) -> str:
    parts = (shlex.quote(part) if part else "" for part in text.split(WORKSPACE))
    return f'"{WORKSPACE}"'.join(parts) or "''"
