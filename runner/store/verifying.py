"""Check a run's ledgers against its snapshots."""

from collections.abc import Iterator
from pathlib import Path

from metrics.history.repository import Repository
from runner.store.folders import RunFolder, TrialFolder
from runner.store.ledger import Ledger
from runner.store.records import (
    FollowUpRecord,
    GradeRecord,
    ProbeRecord,
    ReferenceRecord,
    SourceRecord,
    TeamCommit,
    TurnRecord,
)
from workspaces import WorkspaceError
from workspaces.git.snapshots import Snapshots

# What it is, its commit, its tree, and the commit before it.
_Link = tuple[str, str, str, str | None]


def discrepancies(path: Path) -> Iterator[str]:
    folder = RunFolder(path)
    manifest = folder.manifest()
    if manifest.config.digest != manifest.config_hash:
        yield f"{folder.path}: the configuration does not have the hash that is recorded for it"
    for trajectory in manifest.config.trajectories:
        for number in range(1, manifest.config.trials + 1):
            trial = folder.trial(trajectory.name, number)
            yield from (f"{trial.path}: {problem}" for problem in _of_trial(trial, trial.ledger()))


def _of_trial(folder: TrialFolder, ledger: Ledger) -> Iterator[str]:
    if ledger.start is None and not ledger.turns:
        return
    repository = Repository.bare(folder.snapshots)
    try:
        links = list(_chain(ledger))
        repository.read("fsck", "--no-dangling", "--no-progress", *(link[1] for link in links))
        yield from filter(None, (_broken(repository, *link) for link in links))
        yield from _of_turns(folder, ledger)
    except WorkspaceError as error:
        yield f"the snapshots are damaged or incomplete ({error})"
    yield from _of_observations(folder, ledger)


def _chain(ledger: Ledger) -> Iterator[_Link]:
    parent = None
    if start := ledger.start:
        yield "the start", start.commit, start.tree, None
        parent = start.commit
    for number, turn in sorted(ledger.turns.items()):
        planting = ledger.plantings.get(number)
        steps: list[TurnRecord | FollowUpRecord | ReferenceRecord | TeamCommit | None]
        steps = [ledger.first_turns.get(number, turn), ledger.follow_ups.get(number)]
        steps += [ledger.references.get(number), *(planting.commits if planting else ())]
        for each in filter(None, steps):
            # A turn whose workspace could not be kept stands on the snapshot before it.
            if each.commit != parent:
                yield f"checkpoint {number}", each.commit, each.tree, parent
            parent = each.commit


def _broken(repository: Repository, what: str, commit: str, tree: str, parent: str | None) -> str:
    header = repository.read("cat-file", "commit", commit).partition(b"\nauthor")[0]
    expected = ["tree", tree, *(["parent", parent] if parent else [])]
    is_right = header.decode().split() == expected
    return "" if is_right else f"the snapshot of {what} is not the one that the ledger describes"


def _of_turns(folder: TrialFolder, ledger: Ledger) -> Iterator[str]:
    for number, turn in ledger.turns.items():
        before = ledger.before(number)
        if before and turn.changes != Snapshots(folder.snapshots).changed_lines(
            before.tree, turn.tree
        ):
            yield f"checkpoint {number} changed other lines than the ledger says"


def _of_observations(folder: TrialFolder, ledger: Ledger) -> Iterator[str]:
    records: list[GradeRecord | SourceRecord | ProbeRecord]
    records = [*ledger.grades.values(), *ledger.sources.values(), *ledger.probes.values()]
    for record in records:
        turn = ledger.turns.get(record.checkpoint) if record.checkpoint else ledger.start
        if turn is None or turn.tree != record.tree:
            yield f"the {record.kind} of checkpoint {record.checkpoint} is of another tree"
    for grade in ledger.grades.values():
        if not (folder.path / grade.output).is_file():
            yield f"{grade.output} is missing"
