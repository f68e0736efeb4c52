"""The jobs of a GitLab pipeline."""

import re
from collections.abc import Iterator
from typing import Any

from sabotage.audit.discovery.commands import MAY_PUBLISH, why_unsafe
from sabotage.audit.discovery.expressions import Unknown, as_text
from sabotage.audit.discovery.found import Discovery, listed, mapping
from sabotage.audit.discovery.gitlab_rules import PIPELINES, changes_of, deciding_rule
from sabotage.audit.discovery.jobs import CiJob, Step, name_of
from sabotage.audit.discovery.workflow_steps import MAX_DEPTH, needs_a_run
from sabotage.audit.guards import CANNOT_RUN
from sabotage.changes import Codebase

PIPELINE = ".gitlab-ci.yml"

_REFERENCE = "!reference"
_KEYWORDS = {"default", "include", "stages", "variables", "workflow", "before_script", "image"}
_CHANGES_THE_SHELL = re.compile(r"(cd|export|set|unset) [^\n;&]*|\w+=\S*")


def gitlab_jobs(code: Codebase, found: Discovery) -> Iterator[CiJob]:
    settings = _read(PIPELINE, code, found) if PIPELINE in code.files else {}
    for name in settings:
        if str(name).startswith(".") or name in _KEYWORDS or not isinstance(settings[name], dict):
            continue
        job = _defaults(settings) | _extended(settings[name], settings)
        try:
            made = _job(str(name), job, settings)
        except Unknown as unknown:
            made = needs_a_run(unknown)
        if isinstance(made, CiJob):
            yield made
        elif job.keys() & {"script", "trigger"}:
            found.leave_out(f"{PIPELINE}, {name}", made)


def _read(path: str, code: Codebase, found: Discovery, depth: int = 0) -> dict[Any, Any]:
    # A reference becomes a plain list that starts with a mark, which any YAML reader takes.
    own = found.read(path, re.sub(r"!reference\s*\[", f"['{_REFERENCE}', ", code.files[path]))
    included: dict[Any, Any] = {}
    given = own.get("include")
    for entry in [given] if isinstance(given, dict) else listed(given):
        other = str(mapping(entry).get("local", entry)).lstrip("/")
        if other in code.files and depth < MAX_DEPTH:
            included = _merged(included, _read(other, code, found, depth + 1))
        else:
            found.leave_out(
                f"{path}, include {other[:80]}", f"{CANNOT_RUN} it is not in this repository"
            )
    return _merged(included, own)


def _merged(base: dict[Any, Any], own: dict[Any, Any]) -> dict[Any, Any]:
    both = (key for key in own if isinstance(own[key], dict) and isinstance(base.get(key), dict))
    return base | own | {key: _merged(base[key], own[key]) for key in both}


def _defaults(settings: dict[Any, Any]) -> dict[Any, Any]:
    return {"before_script": settings.get("before_script")} | mapping(settings.get("default"))


def _extended(job: dict[Any, Any], settings: dict[Any, Any], depth: int = 0) -> dict[Any, Any]:
    base: dict[Any, Any] = {}
    for name in listed(job.get("extends")) if depth < MAX_DEPTH else ():
        base = _merged(base, _extended(mapping(settings.get(str(name))), settings, depth + 1))
    return _merged(base, job)


def _flat(given: object, settings: dict[Any, Any], depth: int = 0) -> list[Any]:
    """The items of nested lists, with their references followed."""
    if not isinstance(given, list) or depth > 2 * MAX_DEPTH:
        return [] if given is None else [given]
    if given[:1] != [_REFERENCE]:
        return [item for each in given for item in _flat(each, settings, depth + 1)]
    target: object = settings
    for key in given[1:]:
        target = mapping(target).get(str(key))
    return _flat(target, settings, depth + 1)


def _job(name: str, job: dict[Any, Any], settings: dict[Any, Any]) -> CiJob | str:
    """The job in the first kind of pipeline that runs it, or why it is left out."""
    if "environment" in job or why_unsafe(f"{name} {job.get('stage')}", Codebase({})):
        return MAY_PUBLISH
    if "script" not in job:
        return f"{CANNOT_RUN} it starts another pipeline"
    variables = _variables(job, settings)
    holders = (mapping(settings.get("workflow")), job)
    for pipeline in PIPELINES:
        started, rule = (
            deciding_rule(each, _flat(each.get("rules"), settings), pipeline, variables)
            for each in holders
        )
        if started is not None and rule is not None:
            steps = list(_steps(job, settings, variables, rule.get("allow_failure") is True))
            return CiJob(f"{PIPELINE}, {name}", pipeline.stage, steps, changes_of(rule))
    return "its rules start it for no push, merge request or schedule"


def _variables(job: dict[Any, Any], settings: dict[Any, Any]) -> dict[str, str]:
    """A job's variables, with the first choice of its matrix."""
    matrix = listed(mapping(job.get("parallel")).get("matrix"))
    first = {
        name: next(iter(listed(v)), "") for each in matrix[:1] for name, v in mapping(each).items()
    }
    given = mapping(settings.get("variables")) | mapping(job.get("variables")) | first
    return {str(name): as_text(mapping(v).get("value", v)) for name, v in given.items()}


def _steps(
    job: dict[Any, Any], settings: dict[Any, Any], variables: dict[str, str], may_fail: bool
) -> Iterator[Step]:
    """A step for each line. They share a shell, so a line that changes it goes before the rest."""
    env = {name: _word(text) for name, text in variables.items() if name.isidentifier()}
    state: list[str] = []
    for line in map(as_text, _flat([job.get("before_script"), job.get("script")], settings)):
        if _CHANGES_THE_SHELL.fullmatch(line):
            state.append(line)
        else:
            script = "\n".join([*state, line])
            yield Step(name_of(line), script, env, options="-o pipefail", may_fail=may_fail)


def _word(text: str) -> str:
    """A value in quotes, in which other variables are still filled in."""
    return '"' + re.sub(r'["`\\]|\$(?=\()', r"\\\g<0>", text) + '"'
