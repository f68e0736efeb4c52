"""What a SlopCodeBench run says of itself. Only named settings are read, and no private one."""

import hashlib
import json
import re
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

import yaml

from runner.store.manifest import NOT_STATED, Imported
from trajectories.yaml_limits import load_yaml

_URL = re.compile(r"\b[a-z][a-z0-9+.-]*://[^\s\"'<>]+", re.IGNORECASE)
_PRIVATE_PATH = re.compile(r"(/(?!workspace\b|tmp\b)|~/|[A-Za-z]:\\)\S{3,}")
_SECRET_KEY = re.compile(r"key|token$|secret|password|auth", re.IGNORECASE)
_REMOVED = "[removed]"


def read_data(path: Path) -> Any:
    """The data in a file. None for a file that is missing, or that an interruption cut short."""
    try:
        content = path.read_bytes()
        return json.loads(content) if path.suffix == ".json" else load_yaml(content)
    except (OSError, ValueError, RecursionError, yaml.YAMLError):
        return None


def dig(data: Any, *keys: str) -> Any:
    for key in keys:
        data = data.get(key) if isinstance(data, dict) else None
    return data


class Settings:
    def __init__(self, folder: Path) -> None:
        self._config = read_data(folder / "config.yaml")
        self._info = next(map(read_data, sorted(folder.glob("*/run_info.yaml"))), None)
        self.catalogue = dig(read_data(folder / "problem_catalog.json"), "commit") or NOT_STATED

    @property
    def agent(self) -> str:
        return self._stated("agent", "type", fallback="agent_type").replace("_", "-")

    @property
    def agent_version(self) -> str:
        return self._stated("agent", "version", fallback="agent_version")

    @property
    def model(self) -> str:
        return self._stated("model", "name", fallback="model_name")

    @property
    def template(self) -> str:
        return self._stated("prompt_content", fallback="template")

    @property
    def isolation(self) -> str:
        kind = self._stated("environment", "type")
        return "docker, by SlopCodeBench" if kind == "docker" else "none"

    @property
    def ends_at_a_failure(self) -> bool:
        return self._stated("pass_policy", fallback="pass_policy") not in ("any", "any-case")

    @property
    def listed_problems(self) -> list[str]:
        listed = dig(self._config, "problems")
        return [self.scrubbed(str(name)) for name in listed] if isinstance(listed, list) else []

    def follows_up(self, checkpoint: str, *, is_last: bool) -> bool:
        """Whether the run was to give the agent a second turn after this checkpoint."""
        skill = dig(self._config, "post_checkpoint_skill")
        when = dig(skill, "run_on") or "all"
        is_listed = isinstance(when, list) and checkpoint in when
        return bool(skill) and (is_listed or when == "all" or (when == "last" and is_last))

    def described(self, notes: list[str]) -> Imported:
        skill = dig(self._config, "post_checkpoint_skill")
        extra_turn = hashlib.sha256(str(dig(skill, "prompt")).encode()).hexdigest()[:12]
        limits = ("step_limit", "cost_limit", "net_cost_limit")
        return Imported(
            harness="SlopCodeBench",
            conditions={
                "prompt": {
                    "the turn after each checkpoint": extra_turn if skill else "none",
                    "one_shot": self._stated("one_shot", "enabled"),
                },
                "limits": {
                    **{name: self._stated("agent", "cost_limits", name) for name in limits},
                    "timeout": self._stated("agent", "timeout"),
                    "memory": NOT_STATED,
                    "pass_policy": self._stated("pass_policy", fallback="pass_policy"),
                },
                "isolation": {
                    "environment": self._stated("environment", "type"),
                    "network": self._stated("environment", "docker", "network"),
                },
            },
            settings={
                "thinking": self._stated("thinking"),
                "seed": self._stated("seed", fallback="seed"),
                "temperature": self._stated("model", "temperature"),
            },
            notes=tuple(notes),
        )

    def scrubbed(self, text: str) -> str:
        """The text without the addresses, paths and keys that the configuration holds."""
        for private in self._private:
            text = text.replace(private, _REMOVED)
        return text

    def _stated(self, *keys: str, fallback: str | None = None) -> str:
        value = dig(self._config, *keys)
        value = dig(self._info, fallback) if value is None and fallback else value
        return NOT_STATED if value is None else self.scrubbed(str(value))

    @cached_property
    def _private(self) -> list[str]:
        return sorted(set(_private_texts(self._config)), key=len, reverse=True)


def _private_texts(data: Any, key: str = "") -> Iterator[str]:
    if isinstance(data, dict):
        yield from (text for name, each in data.items() for text in _private_texts(each, str(name)))
    elif isinstance(data, list):
        yield from (text for each in data for text in _private_texts(each, key))
    elif isinstance(data, str):
        for url in _URL.findall(data):
            host = url.split("/")[2]
            yield from (url, *[host] * ("." in host))
        if _PRIVATE_PATH.fullmatch(data) or (_SECRET_KEY.search(key) and len(data) > 7):
            yield data
