"""Guards among the steps of GitHub Actions workflows."""

import re
import shlex
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Any

from sabotage.audit.discovery.found import Discovery, listed, mapping
from sabotage.audit.discovery.safety import MAY_PUBLISH, UNKNOWN, is_check, publishes, without_setup
from sabotage.audit.guards import Stage
from sabotage.changes import Codebase

_WORKFLOW = re.compile(r"\.github/workflows/[^/]+\.ya?ml")
_ON_A_CHANGE = {"push", "pull_request", "pull_request_target", "merge_group", "workflow_call"}
_SETS_UP = re.compile(r"checkout|setup|cache|artifact|install")
_EXPRESSION = re.compile(r"\$\{\{\s*(.*?)\s*\}\}")


def workflow_steps(code: Codebase, found: Discovery) -> None:
    for path in filter(_WORKFLOW.fullmatch, code.files):
        workflow = found.read(path, code.files[path])
        stage = _stage(workflow)
        if stage is None and workflow:
            found.leave_out(path, "no push, pull request or schedule starts it")
        for name, job in mapping(workflow.get("jobs")).items() if stage else ():
            place = f"{PurePosixPath(path).name}, {name}"
            for step in map(mapping, listed(mapping(job).get("steps"))):
                _Step(workflow, str(name), mapping(job), step).offer(place, stage, code, found)


def _stage(workflow: dict[Any, Any]) -> Stage | None:
    # YAML 1.1 reads the key `on` as true.
    triggers = workflow.get("on", workflow.get(True))
    events = set(map(str, listed(triggers)))
    push = mapping(mapping(triggers).get("push"))
    if "tags" in push and not {"branches", "branches-ignore"} & push.keys():
        events.discard("push")
    if events & _ON_A_CHANGE:
        return "ci"
    return "scheduled" if "schedule" in events else None


@dataclass(frozen=True)
class _Step:
    workflow: dict[Any, Any]
    job_name: str
    job: dict[Any, Any]
    step: dict[Any, Any]

    def offer(self, place: str, stage: Any, code: Codebase, found: Discovery) -> None:
        if "run" not in self.step:
            if not _SETS_UP.search(action := str(self.step.get("uses"))):
                found.leave_out(f"{place}, {action.partition('@')[0]}", "an action cannot run here")
            return
        script = self._filled(without_setup(str(self.step["run"])))
        name = " ".join(str(self.step.get("name") or script.partition("\n")[0]).split())[:60]
        if why := self._why_not(script, code):
            found.leave_out(f"{place}, {name or str(self.step['run']).split(chr(10))[0][:60]}", why)
        else:
            found.add(self._filled(name), stage, "\n".join([*self._surroundings(), script]))

    def _why_not(self, script: str, code: Codebase) -> str | None:
        if not script:
            return "it only installs, and an audit brings its own environment"
        names = f"{self.job_name} {self.job.get('name', '')} {self.step.get('name', '')}"
        uses_secrets = "secrets." in repr([script, self.step.get("env")])
        if "environment" in self.job or uses_secrets or publishes(f"{names}\n{script}", code):
            return MAY_PUBLISH
        if True in (self.step.get("continue-on-error"), self.job.get("continue-on-error")):
            return "it has continue-on-error, so it stops nothing"
        if _EXPRESSION.search(script) or self._setting("shell") not in (None, "bash", "sh"):
            return "it needs GitHub's expressions, or another shell"
        return None if is_check(script) else UNKNOWN

    def _setting(self, name: str) -> Any:
        defaults = (
            mapping(mapping(each.get("defaults")).get("run")) for each in (self.job, self.workflow)
        )
        return next((each[name] for each in (self.step, *defaults) if name in each), None)

    def _surroundings(self) -> Iterator[str]:
        scopes = (self.workflow, self.job, self.step)
        variables = {
            name: value for each in scopes for name, value in mapping(each.get("env")).items()
        }
        for name, value in variables.items():
            text = self._filled(str(value).lower() if isinstance(value, bool) else str(value))
            if str(name).isidentifier() and not _EXPRESSION.search(text):
                yield f"export {name}={shlex.quote(text)}"
        if folder := self._setting("working-directory"):
            yield f"cd {shlex.quote(self._filled(str(folder)))}"

    def _filled(self, text: str) -> str:
        """The text, with the first value of each variable of the matrix filled in."""
        matrix = mapping(mapping(self.job.get("strategy")).get("matrix"))
        firsts = {f"matrix.{name}": listed(each)[:1] for name, each in matrix.items()}
        return _EXPRESSION.sub(lambda use: str((firsts.get(use[1]) or [use[0]])[0]), text)
