"""A repository's settings for pre-commit."""

from dataclasses import dataclass
from typing import Any

import yaml

from sabotage.changes import Codebase
from trajectories.yaml_limits import YamlTooLarge, load_yaml
from workspaces.runtimes.manifests import listed, table

CONFIG = ".pre-commit-config.yaml"

_OLD_NAMES = {"commit": "pre-commit", "push": "pre-push"}


@dataclass(frozen=True)
class Hook:
    """One hook. `command` is empty where the hook's own repository has it."""

    id: str
    stages: tuple[str, ...]
    command: str

    def runs_at(self, stage: str) -> bool:
        return not self.stages or _OLD_NAMES.get(stage, stage) in self.stages


def config_of(code: Codebase) -> dict[str, Any]:
    """The settings, which are empty if they cannot be read."""
    try:
        return table(load_yaml(code.files.get(CONFIG, "")))
    except (YamlTooLarge, yaml.YAMLError, RecursionError, ValueError):
        return {}


def hooks_of(code: Codebase) -> list[Hook]:
    config = config_of(code)
    return [hook for repo in listed(config.get("repos")) for hook in hooks_in(repo, config)]


def hooks_in(repo: object, config: dict[str, Any]) -> list[Hook]:
    hooks = []
    for hook in map(table, listed(table(repo).get("hooks"))):
        stages = map(str, listed(hook.get("stages") or config.get("default_stages")))
        words = map(str, [hook.get("entry", ""), *listed(hook.get("args"))])
        named = tuple(_OLD_NAMES.get(stage, stage) for stage in stages)
        hooks.append(Hook(str(hook.get("id")), named, " ".join(words)))
    return hooks
