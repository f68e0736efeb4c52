"""Extensions: trials, trajectories or arms that were added to a stored run or plan."""

from pathlib import Path
from typing import Literal

from pydantic import TypeAdapter

from runner.store.config import RunConfig
from runner.store.journal import Journal
from runner.store.records import Timestamped
from trajectories.prompts import spelled_out


class Extension(Timestamped):
    """What was added. `was` is the hash of the plan, or else of the configuration, before that.

    By then, so many `measured` trajectories had results that could be looked at.
    """

    kind: Literal["extension"] = "extension"
    was: str
    trials: int
    trajectories: tuple[str, ...]
    arms: tuple[str, ...]
    measured: int


_RECORD = TypeAdapter(Extension)


class ExtensionLedger(Journal[Extension]):
    """A run's own ledger. An extension that a kill cut short is written again, and counts once."""

    def __init__(self, path: Path) -> None:
        self.by_hash: dict[str, Extension] = {}
        super().__init__(path, _RECORD)

    def _note(self, record: Extension) -> None:
        self.by_hash[record.was] = record


def without_additions(wanted: RunConfig, stored: RunConfig) -> RunConfig:
    """A configuration less the trials and trajectories that it adds to a stored one."""
    names = {each.name for each in stored.trajectories}
    update: dict[str, object] = {
        "trials": min(wanted.trials, stored.trials),
        "trajectories": tuple(each for each in wanted.trajectories if each.name in names),
    }
    if vigilance := wanted.vigilance:
        catalogues = {name: each for name, each in vigilance.catalogues.items() if name in names}
        update["vigilance"] = vigilance.model_copy(update={"catalogues": catalogues})
    is_added = len(wanted.trajectories) > len(names)
    if is_added and spelled_out(wanted.prompt_template) == stored.prompt_template:
        update["prompt_template"] = stored.prompt_template
    return wanted.model_copy(update=update)
