"""Measure a repository's history."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import partial
from pathlib import Path

from metrics.errors import MeasureError
from metrics.history.authors import merged_branches
from metrics.history.diffs import line_diffs
from metrics.history.hosts import host_of
from metrics.history.hotspots import clones, folders, hotspots
from metrics.history.lineage import Lineage
from metrics.history.panel import compare_with_panel
from metrics.history.points import DAY, point_of, rates, steady_shares
from metrics.history.replay import Replay
from metrics.history.repository import Commit, Repository
from metrics.history.results import History, Money, Point, Split
from metrics.history.selection import Selection, select
from metrics.history.splitting import Splitter, people_pattern
from metrics.history.states import State
from metrics.history.stored_files import StoredFiles
from metrics.source.examining import Examiner
from metrics.source.profiles import ANALYSER_VERSION, STRICT
from metrics.source.programs import other_languages, other_source
from metrics.source.roles import Roles
from metrics.source.tree import Tree
from metrics.wording import Sentence, counted
from workspaces.contents import printable

_COSTLIEST = 10


@dataclass(frozen=True)
class HistoryRequest:
    """The options of `longwatch history`."""

    repository: Path
    revisions: str = "HEAD"
    folder: str = ""
    exclude: Sequence[str] = ()
    all_commits: bool = False
    sample: str | None = None
    split_at: date | None = None
    split_by: str | None = None
    rework_days: float = 14
    cost_per_line: float | None = None
    cache: bool = True
    jobs: int = 1


def walk_history(request: HistoryRequest) -> History:
    _check(request)
    repository = Repository.open(request.repository, request.folder)
    chosen = select(
        repository, request.revisions, all_commits=request.all_commits, sample=request.sample
    )
    examiner = Examiner(STRICT, request.cache, request.jobs)
    roles = Roles(STRICT, request.exclude)
    replay = Replay(repository, roles, examiner)
    points, tip = _points(chosen, replay)
    lineage = _lineage(request, repository, chosen, replay)
    known = [p for p in points.values() if p.reason is None and p.on_main_line]
    first, last = (known[0], known[-1]) if known else (None, None)
    complete = points[chosen.line[-1].sha].reason is None
    languages = tip.totals.by_language() if complete else {}
    files = StoredFiles(repository, chosen.line[-1].sha)
    others = other_source(files.paths(STRICT), roles)
    return History(
        repository=printable(repository.top.name),
        folder=printable(repository.folder),
        analyser=ANALYSER_VERSION,
        sample=request.sample,
        complete=complete,
        warnings=tuple(_warnings(repository, chosen, list(points.values()))),
        first=first,
        last=last,
        peak=_peak(known),
        languages=languages,
        rate=rates(chosen.commits if request.sample == "tag" else chosen.line, points),
        rework_days=request.rework_days,
        early_rework=lineage.rework(),
        costliest=_costliest(points),
        hotspots=hotspots(tip.totals.files, lineage),
        split=_split(
            request,
            Splitter(
                chosen.commits,
                chosen.line,
                points,
                lineage,
                _branches(request, repository, chosen),
                partial(_lines_added, repository, replay, cache=request.cache),
            ),
        ),
        panel=compare_with_panel(languages),
        money=_money(request.cost_per_line, first, last),
        commits=tuple(points.values()),
        clones=clones(tip.totals, lineage),
        folders=folders(tip.totals) if complete else (),
        unparsed=tip.unparsed,
        other_languages=other_languages(others, files.filled_lines),
        host=host_of(repository),
    )


def _check(request: HistoryRequest) -> None:
    if request.sample not in (None, "tag", "month"):
        raise MeasureError(f"sample: choose tag or month, not {request.sample!r}.")
    if request.split_at is not None and type(request.split_at) is not date:
        raise MeasureError(f"split_at: give a datetime.date, not {request.split_at!r}.")
    if not (request.rework_days >= 0 and (request.cost_per_line or 0) >= 0):
        raise MeasureError("The days of rework and the cost of a line must be 0 or more.")
    if request.split_by is None:
        return
    people_pattern(request.split_by)
    if request.split_at:
        raise MeasureError("Split at a date or by people, not both.")
    if request.sample:
        raise MeasureError("A sample cannot say whose commit cost what. Drop --sample.")


def _points(chosen: Selection, replay: Replay) -> tuple[dict[str, Point], Tree]:
    """Each measured commit, and the tree at the last."""
    shas, points = chosen.to_examine, {}
    commits = {commit.sha: commit for commit in chosen.commits if commit.sha in chosen.baselines}
    state = None
    for sha, step in zip(shas, replay.steps(shas), strict=True):
        before, state = state, State.of(step.tree)
        if commit := commits.pop(sha, None):
            baseline = before if chosen.baselines[sha] else None
            points[sha] = point_of(commit, state, baseline, step, chosen)
    return points, step.tree


def _lineage(
    request: HistoryRequest, repository: Repository, chosen: Selection, replay: Replay
) -> Lineage:
    # A root commit is an import, or the edge of a shallow clone: its lines' age is unknown.
    times = [commit.time if commit.parent else None for commit in chosen.line]
    edges = [(commit.sha, commit.parent) for commit in chosen.line]
    diffs = line_diffs(repository, edges, replay.scripts, cache=request.cache)
    ignored = {step for step, commit in enumerate(chosen.line) if commit.sha in chosen.ignored}
    return Lineage(times, request.rework_days * DAY, replay.is_source).follow(diffs, ignored)


def _branches(
    request: HistoryRequest, repository: Repository, chosen: Selection
) -> dict[str, list[Commit]]:
    """The commits behind each merge, where a split by author must credit it to them."""
    may_merge = repository.folder or any(len(commit.parents) > 1 for commit in chosen.line)
    if request.all_commits or request.sample or request.split_at or not may_merge:
        return {}
    # For a folder, git would drop the merges and parents that tell whose branch a commit was on.
    whole = replace(repository, folder="")
    return merged_branches(whole.commits(request.revisions, first_parents=False))


def _lines_added(
    repository: Repository, replay: Replay, commits: Sequence[Commit], *, cache: bool
) -> dict[str, int]:
    edges = [(commit.sha, commit.parent) for commit in commits]
    diffs = line_diffs(repository, edges, replay.scripts, cache=cache)
    return {
        commit.sha: sum(file.added for file in files if replay.is_source(file.new or ""))
        for commit, files in zip(commits, diffs, strict=True)
    }


def _costliest(points: Mapping[str, Point]) -> tuple[Point, ...]:
    costly = [point for point in points.values() if (point.worn_lines_added or 0) > 0]
    return tuple(sorted(costly, key=lambda point: -(point.worn_lines_added or 0))[:_COSTLIEST])


def _peak(known: Sequence[Point]) -> Point | None:
    """The commit with the best sound share.

    Any project is sound while it is tiny, so a peak needs a quarter of today's lines.
    """
    grown = [point for point in known if 4 * (point.sloc or 0) >= (known[-1].sloc or 0)]
    shares = steady_shares(known)
    return max(reversed(grown), key=lambda point: round(shares[point.sha], 12), default=None)


def _split(request: HistoryRequest, splitter: Splitter) -> Split | None:
    if request.split_by is not None:
        return splitter.by(people_pattern(request.split_by))
    if request.split_at:
        return splitter.at(request.split_at)
    return None if request.sample else splitter.by_agents()


def _money(rate: float | None, first: Point | None, last: Point | None) -> Money | None:
    if rate is None or first is None or last is None:
        return None
    then, now = first.worn_lines or 0, last.worn_lines or 0
    assumption = f"Your assumption, and no measurement: a worn line costs {rate:g} to mend."
    return Money(assumption, now * rate, (now - then) * rate)


def _warnings(repository: Repository, chosen: Selection, points: Sequence[Point]) -> Iterator[str]:
    if repository.is_shallow:
        yield Sentence(
            "This clone is shallow, so its history starts late. Run `git fetch --unshallow`."
        )
    if repository.is_dirty():
        yield Sentence("Changes that are not committed are in no figure.")
    if unread := [point for point in points if point.sloc is None]:
        yield Sentence(
            "{unread} of {count} commits have no figures. At {sha}, {reason}. If that is no source "
            "of yours, name it with --exclude.",
            unread=len(unread),
            count=len(points),
            sha=unread[-1].sha[:8],
            reason=unread[-1].reason,
        )
    elif skipped := points[-1].skipped:
        file = f"{skipped[0].path} ({skipped[0].reason})"
        yield Sentence(
            "{count} cannot be read, as {file}.", count=counted(len(skipped), "file"), file=file
        )
    merges = sum(len(commit.parents) > 1 for commit in chosen.line)
    if merges and len(chosen.line) == len(chosen.commits):
        yield Sentence(
            "{merges} of these commits are merges, and each stands for its whole branch. "
            "--all-commits measures the branches' own commits.",
            merges=merges,
        )
