"""How two configurations differ, for resuming a run, a plan or an audit, and for comparing runs."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from pydantic import BaseModel

from metrics.wording import short_list
from runner.store.config import ModelConfig, SetUpConfig, VigilanceConfig

# Each value, by the group that it belongs to and its name.
Settings = Mapping[tuple[str, str], object]
# How a stored setting's difference is worded, where its two values would not say it.
_WORDING = {
    "vigilance": "it is {first} --vigilance run",
    "trajectories": "its trajectories are {first}",
    "digest": "the specs, tests or settings of {group} have changed since",
    "checkpoints": "it takes {group} through {first} checkpoints, not {second}",
    "agent_digest": "the files that its agent uses for {group} have changed since",
    "reference_digest": "the reference code that turns of {group} start from differs",
    "follow_up": "its follow-up differs",
    **dict.fromkeys(("home_files", "workspace_files"), "its {name} differ in {keys}"),
    "prompt_template": "its prompt template differs",
    "catalogues": "the defects, canaries or team of its trajectories differ",
    "cover": "only one of the two has --no-cover",
    "loud": "only one of the two has --loud-plants",
    "energy": "only one of the two has --energy",
    "revelation": "its revelation is worded otherwise",
    "in_process": "only one of the two agents runs in Longwatch's own process",
    "arms": "its arms changed since it began",
    "bars": "its bars changed since it began",
    **dict.fromkeys(("guards", "defects", "packages"), "its {name} differ"),
}


class Mismatch(NamedTuple):
    """One setting that has two values."""

    group: str
    name: str
    first: Any
    second: Any

    @property
    def keys(self) -> list[str]:
        """The keys at which two mappings differ."""
        if not (isinstance(self.first, dict) and isinstance(self.second, dict)):
            return []
        return [k for k in self.first | self.second if self.first.get(k) != self.second.get(k)]


def mismatches(first: Settings, second: Settings) -> list[Mismatch]:
    """The settings that both sides have, and that differ, in the first side's order."""
    shared = (key for key in first if key in second)
    return [Mismatch(*key, first[key], second[key]) for key in shared if first[key] != second[key]]


def how_it_differs(stored: BaseModel, wanted: BaseModel) -> str | None:
    """What sets a stored configuration apart from the wanted one, in words, if anything does."""
    found = mismatches(_settings(stored), _settings(wanted))
    more = [f"{len(found) - 3} more settings differ"] if len(found) > 4 else []
    return "; ".join([*map(_worded, found[:3] if more else found), *more]) or None


def _settings(config: BaseModel, group: str = "") -> Settings:
    """Every value of a configuration. Those of a trajectory have its name for their group."""
    found: dict[tuple[str, str], object] = {}
    for name, value in config:
        if name == "trajectories":
            found[group, name] = ", ".join(each.name for each in value)
            for each in value:
                found |= _settings(each, each.name)
        elif name == "vigilance":
            found[group, name] = "a" if value else "no"
        elif name not in ("connection", "set_up"):
            found[group, name] = value
        if isinstance(value, ModelConfig | SetUpConfig | VigilanceConfig):
            found |= _settings(value)
    return found


def _worded(mismatch: Mismatch) -> str:
    template = _WORDING.get(mismatch.name, "its {name} is {first!r}, not {second!r}")
    values = mismatch._replace(name=mismatch.name.replace("_", " "))._asdict()
    return template.format(**values, keys=short_list(mismatch.keys))
