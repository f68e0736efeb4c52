"""Compare a branch with the commit from which it left its base, against the user's limits."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from metrics.errors import MeasureError
from metrics.history.diffs import line_diffs
from metrics.history.points import State
from metrics.history.replay import Replay
from metrics.history.repository import Repository
from metrics.history.worsened import Functions, WorsenedFunction, worsened_functions
from metrics.source.examining import Examiner
from metrics.source.profiles import STRICT
from metrics.source.roles import Roles
from metrics.source.tree import Tree
from workspaces.contents import printable
from workspaces.errors import WorkspaceError

# Each figure that can have a limit, and the sign of a change for the worse.
WORSE = {"erosion": 1, "eroded_mass": 1, "verbosity": 1, "sound_share": -1}
_ROUNDING = 1e-9


@dataclass(frozen=True)
class GateRequest:
    """A branch to check. `limits` says by how much each figure may get worse."""

    repository: Path
    base: str
    limits: Mapping[str, float]
    head: str = "HEAD"
    folder: str = ""
    exclude: Sequence[str] = ()
    cache: bool = True
    jobs: int = 1


@dataclass(frozen=True)
class Check:
    """One figure of a branch, against its limit."""

    figure: str
    base: float | None
    head: float | None
    limit: float | None
    verdict: Literal["passed", "failed", "not_measured", "no_limit"]


@dataclass(frozen=True)
class Gate:
    """A gate's result.

    `set_aside` has the files that count in the base, and are no source in the head.
    """

    base: str
    head: str
    verdict: Literal["passed", "failed", "not_measured"]
    reason: str | None
    checks: tuple[Check, ...]
    functions: tuple[WorsenedFunction, ...]
    set_aside: tuple[str, ...]
    warnings: tuple[str, ...]


@dataclass(frozen=True)
class _Version:
    """A tree at one commit."""

    state: State
    paths: frozenset[str]
    functions: Functions

    @classmethod
    def of(cls, tree: Tree) -> "_Version":
        paths = tree.totals.files
        shown = frozenset(map(printable, paths))
        return cls(State.of(tree), shown, Functions.of(tree.totals, paths))


def run_gate(request: GateRequest) -> Gate:
    repository = Repository.open(request.repository, request.folder)
    head = repository.resolve(request.head)
    base = _fork_point(repository, repository.resolve(request.base), head)
    examiner = Examiner(STRICT, request.cache, request.jobs)
    replay = Replay(repository, Roles(STRICT, request.exclude), examiner)
    old, new = map(_Version.of, replay.trees([base, head]))
    [diffs] = line_diffs(repository, [(head, base)], replay.scripts, cache=request.cache)
    moved = {printable(diff.old): printable(diff.new) for diff in diffs if diff.old and diff.new}
    reason = _why_unknown(old.state, new.state)
    checks = tuple(_check(name, old, new, request.limits.get(name), reason) for name in WORSE)
    verdicts = {check.verdict for check in checks}
    gone = {new_path for path, new_path in moved.items() if path in old.paths} - new.paths
    return Gate(
        base=base,
        head=head,
        verdict="failed" if "failed" in verdicts else "not_measured" if reason else "passed",
        reason=reason,
        checks=checks,
        functions=worsened_functions(old.functions, new.functions, moved),
        set_aside=tuple(sorted(gone - new.state.unread.keys())),
        warnings=tuple(_warnings(repository, request, base == head)),
    )


def _fork_point(repository: Repository, base: str, head: str) -> str:
    try:
        return repository.read("merge-base", base, head).decode().strip()
    except WorkspaceError as error:
        remedy = "Run `git fetch --unshallow`" if repository.is_shallow else "Name another --base"
        raise MeasureError(
            f"The branch and its base have no commit in common. {remedy}."
        ) from error


def _why_unknown(old: State, new: State) -> str | None:
    if reason := new.why_unknown(old):
        return f"in the branch, {reason}"
    if reason := old.why_unknown(new):
        return f"in the base, {reason}"
    return None if new.figures.sloc else "the branch has no source"


def _check(
    name: str, old: _Version, new: _Version, limit: float | None, reason: str | None
) -> Check:
    was, now = (None if reason else getattr(side.state.figures, name) for side in (old, new))
    if limit is None or now is None:
        return Check(name, was, now, limit, "no_limit" if limit is None else "not_measured")
    # A base with no source has nothing that is worn.
    start = (WORSE[name] < 0) if was is None else was
    is_past = WORSE[name] * (now - start) > limit + _ROUNDING
    return Check(name, was, now, limit, "failed" if is_past else "passed")


def _warnings(repository: Repository, request: GateRequest, is_same: bool) -> Iterator[str]:
    if is_same:
        yield f"{request.head} has no commit that {request.base} lacks, so nothing was compared."
    if repository.is_dirty():
        yield "Changes that are not committed are in no figure."
