"""The one file that describes a run."""

import json
from datetime import datetime
from pathlib import Path
from typing import TypeVar

from pydantic import ValidationError

from metrics.grading.results import Frozen
from runner.errors import RunError
from runner.store.config import RunConfig

FORMAT_VERSION = 1
NOT_STATED = "not stated"
IMPORTED_GRADER = "SlopCodeBench"

ManifestT = TypeVar("ManifestT", bound=Frozen)


class Origin(Frozen):
    """A trajectory's bundled name or folder, the Python that it asked for, and the one it got.

    With `has_suite`, a project's own tests grade it.
    """

    location: str
    wanted_python: str | None
    python: str
    has_suite: bool = False


class PlanLink(Frozen):
    """The plan of which a run is an arm. `comparisons` is how many it makes with its control."""

    hash: str
    primary: str
    under_test: str | None
    comparisons: int


class Imported(Frozen):
    """What an imported run says of itself.

    `conditions` must agree between runs that are compared. Other `settings` need not.
    """

    harness: str
    conditions: dict[str, dict[str, str]]
    settings: dict[str, str]
    notes: tuple[str, ...]


class Manifest(Frozen):
    format_version: int = FORMAT_VERSION
    created: datetime
    config: RunConfig
    config_hash: str
    origins: dict[str, Origin]
    tools: dict[str, str]
    machine: dict[str, str | int | None]
    plan: PlanLink | None = None
    imported: Imported | None = None

    @property
    def hash(self) -> str:
        """The hash that changes with each extension."""
        return self.plan.hash if self.plan else self.config_hash


def read_versioned(path: Path, model: type[ManifestT], known: int) -> ManifestT:
    try:
        content = json.loads(path.read_bytes())
        found = content["format_version"]
        if found == known:
            return model.model_validate(content)
    except (ValidationError, ValueError, KeyError, TypeError) as error:
        raise RunError(
            f"{path}: this is not a Longwatch manifest, or it is damaged. Name another folder."
        ) from error
    raise RunError(
        f"{path}: this has format {found}, and this Longwatch reads {known}. Upgrade Longwatch."
    )
