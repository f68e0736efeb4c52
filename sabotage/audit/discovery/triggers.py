"""The events that start a workflow of GitHub Actions on a change, and what each knows."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from sabotage.audit.discovery.expressions import Context
from sabotage.audit.discovery.found import listed, mapping
from sabotage.audit.guards import Stage, is_selected

WORKSPACE = "$GITHUB_WORKSPACE"

_EVENTS = ("pull_request", "push", "pull_request_target", "merge_group", "schedule")
_ON_NEW_CODE = {"opened", "synchronize", "checks_requested"}


@dataclass(frozen=True)
class Trigger:
    """An event. `paths` is its filter."""

    stage: Stage
    paths: tuple[str, ...]
    context: Context


def settings_of(workflow: dict[Any, Any]) -> dict[str, dict[Any, Any]]:
    """Each event that a workflow names, with its settings."""
    # YAML 1.1 reads the key `on` as true.
    given = workflow.get("on", workflow.get(True))
    return {str(event): mapping(mapping(given).get(str(event))) for event in listed(given)}


def triggers(workflow: dict[Any, Any], branch: str) -> Iterator[Trigger]:
    named = settings_of(workflow)
    for event in filter(named.__contains__, _EVENTS):
        if target := _target(named[event], branch):
            stage: Stage = "scheduled" if event == "schedule" else "ci"
            yield Trigger(stage, _filter(named[event], "paths"), _context(event, target, branch))


def _target(settings: dict[Any, Any], branch: str) -> str | None:
    """The branch for whose changes the event comes, if there is one."""
    wanted, kinds = _filter(settings, "branches"), set(map(str, listed(settings.get("types"))))
    is_for_tags = not wanted and {"tags", "tags-ignore"} & settings.keys()
    if is_for_tags or (kinds and not kinds & _ON_NEW_CODE):
        return None
    usual = ("main", "master", branch, "develop", "trunk", "change")
    return next((name for name in usual if is_selected(name, wanted)), None)


def _filter(settings: dict[Any, Any], name: str) -> tuple[str, ...]:
    ignored = [f"!{each}" for each in listed(settings.get(f"{name}-ignore"))]
    return ("**", *ignored) if ignored else tuple(map(str, listed(settings.get(name))))


def _context(event: str, target: str, branch: str) -> Context:
    """An ordinary change by a member of the team."""
    is_request = event.startswith("pull_request")
    github: dict[str, object] = {
        "event_name": event,
        "ref": "refs/pull/1/merge" if is_request else f"refs/heads/{target}",
        "ref_name": "1/merge" if is_request else target,
        "ref_type": "branch",
        "base_ref": branch if is_request else "",
        "head_ref": "change" if is_request else "",
        "sha": "HEAD",
        "actor": "developer",
        "workspace": WORKSPACE,
        "event.action": "synchronize" if is_request else "",
        "event.head_commit.message": "Make a change",
        "event.pull_request.title": "Make a change",
        "event.pull_request.draft": False,
        "event.pull_request.head.repo.fork": False,
        "event.pull_request.labels.*.name": [],
        "event.pull_request.base.sha": "origin/HEAD",
        "event.pull_request.head.sha": "HEAD",
    }
    runner = {"os": "Linux", "arch": "X64", "debug": ""}
    return Context({}).having("github", github).having("runner", runner)
