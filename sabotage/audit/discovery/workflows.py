"""The jobs of GitHub Actions workflows."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import PurePosixPath
from typing import Any

from sabotage.audit.discovery.commands import MAY_PUBLISH, why_unsafe
from sabotage.audit.discovery.expressions import Context, Unknown
from sabotage.audit.discovery.found import Discovery, listed, mapping
from sabotage.audit.discovery.jobs import CiJob
from sabotage.audit.discovery.matrices import choices
from sabotage.audit.discovery.triggers import Trigger, settings_of, triggers
from sabotage.audit.discovery.workflow_steps import IS_FALSE, MAX_DEPTH, Scope, needs_a_run
from sabotage.audit.guards import CANNOT_RUN
from sabotage.changes import Codebase

_WORKFLOW = re.compile(r"\.github/workflows/[^/]+\.ya?ml")


def workflow_jobs(code: Codebase, branch: str, found: Discovery) -> Iterator[CiJob]:
    """Each job, once for each event and each choice of its matrix."""
    texts = [text for path, text in code.files.items() if _WORKFLOW.match(path)]
    for path in filter(_WORKFLOW.fullmatch, code.files):
        workflow = found.read(path, code.files[path])
        events = list(triggers(workflow, branch))
        is_called = any(f"./{path}" in text for text in texts)
        if workflow and not events and not is_called:
            found.leave_out(path, "no push, pull request or schedule starts it for this branch")
        for trigger in events:
            found.has_ci = found.has_ci or trigger.stage == "ci"
            yield from _Workflow(
                path, workflow, trigger, Scope(code, found, trigger.context)
            ).jobs()


def is_idle(path: str, code: Codebase) -> bool:
    """Whether a file is a workflow that no change starts."""
    if not _WORKFLOW.fullmatch(path):
        return False
    return not any(triggers(Discovery().read(path, code.files[path]), "main"))


@dataclass(frozen=True)
class _Workflow:
    path: str
    settings: dict[Any, Any]
    trigger: Trigger
    scope: Scope

    def jobs(self) -> Iterator[CiJob]:
        for name in mapping(self.settings.get("jobs")):
            try:
                yield from self._job(name)
            except Unknown as unknown:
                self._leave_out(name, needs_a_run(unknown))

    def _job(self, name: str) -> Iterator[CiJob]:
        job, scope = self._settings(name), self.scope.within(self.settings)
        if why := self._why_not(name, scope.context):
            self._leave_out(name, why)
            return
        contexts = [scope.context.having("matrix", each) for each in choices(job, scope.context)]
        counted = [each for each in contexts if _counts(job, each)]
        if not counted:
            self._leave_out(name, "it runs only on Windows or macOS, or has continue-on-error")
        elif len(contexts) > 1:
            self._leave_out(name, "of its matrix, one version of each check runs, on Linux")
        for each in (replace(scope, context=context) for context in counted):
            yield from self._called(name, each) if "uses" in job else [self._own(name, each)]

    def _why_not(self, name: str, context: Context, depth: int = 0) -> str | None:
        job = self._settings(name)
        if "environment" in job or why_unsafe(f"{name} {job.get('name')}", Codebase({})):
            return MAY_PUBLISH
        if not context.holds(job.get("if", True)):
            return IS_FALSE
        is_skippable = depth < MAX_DEPTH and not re.search("always|cancelled", str(job.get("if")))
        for needed in listed(job.get("needs")) if is_skippable else ():
            if self._why_not(str(needed), context, depth + 1) == IS_FALSE:
                return IS_FALSE
        return None

    def _called(self, name: str, scope: Scope) -> Iterator[CiJob]:
        job = self._settings(name)
        path = str(job["uses"]).removeprefix("./")
        if path not in scope.code.files or path == self.path or scope.depth >= MAX_DEPTH:
            self._leave_out(name, f"{CANNOT_RUN} its workflow is in another repository")
            return
        called = scope.found.read(path, scope.code.files[path])
        inner = scope.calling(settings_of(called).get("workflow_call", {}).get("inputs"), job)
        yield from _Workflow(path, called, self.trigger, replace(inner, env={})).jobs()

    def _own(self, name: str, scope: Scope) -> CiJob:
        job = self._settings(name)
        steps, scope = listed(job.get("steps")), scope.within(job)
        downloads = any("download-artifact" in str(mapping(step).get("uses")) for step in steps)
        return CiJob(
            self._place(name),
            self.trigger.stage,
            list(scope.steps(steps)),
            self.trigger.paths,
            _python(steps, scope.context),
            list(self._uploading(job)) if downloads else [],
        )

    def _uploading(self, job: dict[Any, Any]) -> Iterator[CiJob]:
        """The jobs whose files a job may download."""
        for name in map(str, listed(job.get("needs"))):
            text = repr(self._settings(name))
            if "upload-artifact" in text and "download-artifact" not in text:
                yield from self._job(name)

    def _settings(self, name: str) -> dict[Any, Any]:
        return mapping(mapping(self.settings.get("jobs")).get(name))

    def _place(self, name: str) -> str:
        return f"{PurePosixPath(self.path).name}, {name}"

    def _leave_out(self, name: str, why: str) -> None:
        self.scope.found.leave_out(self._place(name), why)


def _counts(job: dict[Any, Any], context: Context) -> bool:
    """Whether it runs on Linux, and its failure fails the workflow."""
    system = ""
    with suppress(Unknown):
        system = context.text(job.get("runs-on"))
    is_elsewhere = re.search("(?i)windows|macos", system)
    return not is_elsewhere and not context.holds(job.get("continue-on-error", False))


def _python(steps: list[Any], context: Context) -> str | None:
    for step in steps:
        with suppress(Unknown):
            if given := context.text(mapping(mapping(step).get("with")).get("python-version")):
                return given
    return None
