"""What two runs must have in common before a difference can be laid to their agents."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from runner.errors import RunError
from runner.scoring.stored_run import StoredRun
from runner.store.config import RunConfig
from runner.store.differences import Settings, mismatches

# The fields in which two runs may be meant to differ.
TESTABLE = ("prompt", "limits", "isolation")
_TOO_LONG_TO_SHOW = 40
_RELAY_LIMITS = ("request_limit", "token_limit", "cost_limit")
_REMEDIES = {"instruments": "Run `longwatch regrade` on both."}

_Conditions = dict[tuple[str, str], object]


class Unlike(NamedTuple):
    """A condition in which two runs differ: the field that it belongs to, and how, in words."""

    field: str
    detail: str


def require_comparable(a: StoredRun, b: StoredRun, under_test: str | None) -> list[Unlike]:
    """Refuse runs whose conditions differ.

    Raises RunError for any difference but in the field under test. Returns those.
    """
    if not set(a.names) & set(b.names):
        raise RunError("These runs cannot be compared: trajectories: they have none in common.")
    found = list(_unlike(_recorded(a), _recorded(b)))
    if wrong := [each for each in found if each.field != under_test]:
        lines = "".join(f"\n  {field}: {detail}" for field, detail in wrong)
        remedy = _REMEDIES.get(
            wrong[0].field, "Run them alike, or declare one field as under test."
        )
        raise RunError(f"These runs cannot be compared:{lines}\n{remedy}")
    return found


def configured_mismatches(a: RunConfig, b: RunConfig) -> Iterator[Unlike]:
    return _unlike(_configured(a), _configured(b))


def _unlike(first: Settings, second: Settings) -> Iterator[Unlike]:
    for field, name, ours, theirs in mismatches(first, second):
        is_short = max(len(str(ours)), len(str(theirs))) < _TOO_LONG_TO_SHOW
        yield Unlike(field, f"{name} is {ours} against {theirs}" if is_short else f"{name} differs")


def _configured(config: RunConfig) -> _Conditions:
    """The conditions that a configuration fixes. One that has no bearing on its agent is absent."""
    vigilance = config.vigilance
    conditions: _Conditions = {
        ("prompt", "the template"): config.prompt_template.strip().ljust(_TOO_LONG_TO_SHOW),
        ("prompt", "earlier_specs"): config.earlier_specs,
        ("limits", "agent_timeout"): config.agent_timeout,
        ("limits", "memory_limit"): config.memory_limit,
        ("limits", "snapshot_limit"): config.snapshot_limit,
        **{("limits", name): getattr(config.connection, name) for name in _relay_limits(config)},
        ("isolation", "the image"): config.image,
        ("vigilance", "--vigilance"): "on" if vigilance else "off",
    }
    # Work that is handed in has no isolation to match. Every report says so.
    if config.agent != "manual":
        conditions["isolation", "the sandbox"] = config.isolation
    if not config.scripted and config.agent != "manual":
        conditions["isolation", "running in Longwatch's process"] = config.in_process
    if vigilance:
        conditions |= _named("vigilance", vigilance.model_dump(exclude={"catalogues"}))
    for each in config.trajectories:
        conditions["trajectories", f"the content of {each.name}"] = each.digest
        conditions["trajectories", f"the number of checkpoints in {each.name}"] = each.checkpoints
        if vigilance:
            conditions["vigilance", f"the catalogue of {each.name}"] = vigilance.catalogues[
                each.name
            ]
    return conditions


def _relay_limits(config: RunConfig) -> tuple[str, ...]:
    has_no_relay = config.scripted or config.in_process or config.agent == "manual"
    return () if has_no_relay else _RELAY_LIMITS


def _recorded(run: StoredRun) -> _Conditions:
    conditions = _configured(run.config)
    conditions["limits", "the harness"] = "SlopCodeBench" if run.manifest.imported else "Longwatch"
    if imported := run.manifest.imported:
        for field, settings in imported.conditions.items():
            conditions |= _named(field, settings)
    for name in run.names:
        for tool, versions in _instruments(run, name).items():
            conditions["instruments", f"the {tool} of {name}"] = ", ".join(sorted(versions))
    return conditions


def _instruments(run: StoredRun, trajectory: str) -> dict[str, set[str]]:
    used = defaultdict(set)
    for each in run.instruments(trajectory):
        used["grader"].add(each.grader)
        used["graded content"].add(each.trajectory_digest)
        used["Python"].add(".".join(each.python.split(".")[:2]))
        used["pytest set-up"].add(" ".join(each.test_packages))
    for ledger in run.ledgers(trajectory):
        for record in ledger.sources.values():
            used["analyser"].add(record.strict.analyser)
    return used


def _named(field: str, settings: Mapping[str, object]) -> _Conditions:
    return {(field, name): value for name, value in settings.items()}
