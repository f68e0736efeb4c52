"""The Python API, which the commands use too.

A function's keywords are its command's options, and a result's attributes are the fields of that
command's JSON. Each function imports what it needs, so that a quick command starts quickly.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, overload

from runner import defaults
from runner.agents.public import Agent
from runner.errors import RunError, is_bad_input, require_git
from runner.platforms import require_platform
from runner.progress import current_progress

if TYPE_CHECKING:
    import pandas

    from metrics.history.results import History
    from runner.mining.results import MineReport
    from runner.scoring.audit_results import AuditReport
    from runner.scoring.comparison_results import Comparison, Ranking
    from runner.scoring.plan_results import Forecast, PlanReport
    from runner.scoring.run_results import RunReport

StrPath = str | Path


@overload
def run(
    trajectories: StrPath | Sequence[StrPath], *, agent: str | Agent, out: StrPath, **options: Any
) -> RunReport: ...
@overload
def run(*, plan: StrPath, dry_run: Literal[True], **options: Any) -> Forecast: ...
@overload
def run(
    *, plan: StrPath, out: StrPath, dry_run: Literal[False] = False, **options: Any
) -> PlanReport: ...
def run(
    trajectories: StrPath | Sequence[StrPath] = (),
    *,
    plan: StrPath | None = None,
    dry_run: bool = False,
    **options: Any,
) -> RunReport | PlanReport | Forecast:
    """Take an agent through trajectories, or several agents through a `plan`, and report.

    The same call with the same `out` resumes. Raises RunError for bad input.
    """
    require_platform("run")
    require_git()
    if trajectories:
        options["trajectories"] = trajectories
    if dry_run and plan is None:
        raise RunError("dry_run: only a plan has a dry run. Name one with `plan`.")
    with _bad_input_as_run_error():
        return _run_agent(options) if plan is None else _run_plan(plan, dry_run, options)


def _run_agent(options: dict[str, Any]) -> RunReport:
    from runner.agents.in_process import InProcessAgent
    from runner.runs.baselines import run_baselines
    from runner.runs.context import open_context
    from runner.runs.requests import RunRequest
    from runner.runs.starting import start_run
    from runner.scoring.run import score_run
    from runner.scoring.stored_run import StoredRun

    if not isinstance(options.get("agent", ""), str):
        options = options | {"agent": InProcessAgent(options["agent"])}
    request = RunRequest.of(**options)
    with open_context(request, current_progress()) as context:
        start_run(request, context)
        if request.baselines and not context.resources.access_refused.is_set():
            run_baselines(request, request.out, context)
    return score_run(StoredRun(request.out))


def _run_plan(plan: StrPath, is_dry: bool, options: dict[str, Any]) -> PlanReport | Forecast:
    from runner.plans.running import DryRunRequest, PlanRequest, dry_run, run_plan
    from runner.scoring.plan import score_plan

    if is_dry:
        return dry_run(DryRunRequest.of(plan=plan, **options), current_progress())
    request = PlanRequest.of(plan=plan, **options)
    run_plan(request, current_progress())
    return score_plan(request.out)


def report(folder: StrPath, *, share: bool = False, baseline: StrPath | None = None) -> Any:
    """The report of a stored run, plan or audit: the same as `run` or `audit` gave.

    With `share`, it has no spec, hidden test, path or code. `baseline` is an earlier audit.
    """
    from runner.reports.sharing import shared
    from runner.scoring.audit import score_audit
    from runner.scoring.audit_baseline import with_baseline
    from runner.scoring.run import score_run
    from runner.scoring.stored_run import StoredRun

    path = Path(folder)
    result: AuditReport | PlanReport | RunReport
    if (path / defaults.AUDIT_MANIFEST).exists():
        audited = score_audit(path)
        result = with_baseline(audited, score_audit(Path(baseline))) if baseline else audited
    elif baseline:
        raise RunError(f"--baseline is for audits, and {path} holds none.")
    elif (path / defaults.PLAN_MANIFEST).exists():
        from runner.scoring.plan import score_plan

        result = score_plan(path)
    else:
        result = score_run(StoredRun(path))
    return shared(result) if share else result


@overload
def compare(
    a: StrPath,
    b: StrPath,
    /,
    *,
    primary: str | None = ...,
    under_test: str | None = ...,
    share: bool = ...,
) -> Comparison: ...
@overload
def compare(
    a: StrPath,
    b: StrPath,
    c: StrPath,
    /,
    *more: StrPath,
    primary: str | None = ...,
    under_test: str | None = ...,
    share: bool = ...,
) -> Ranking: ...
def compare(
    a: StrPath,
    b: StrPath,
    /,
    *more: StrPath,
    primary: str | None = None,
    under_test: str | None = None,
    share: bool = False,
) -> Comparison | Ranking:
    """How the stored run `a` differs from `b` or, with `more`, which runs do not separate.

    Raises RunError if they cannot be compared.
    """
    from runner.reports.sharing import shared
    from runner.scoring.comparison import compare_folders

    result = compare_folders(list(map(Path, (a, b, *more))), primary, under_test)
    return shared(result) if share else result


def audit(
    repository: StrPath,
    *,
    out: StrPath | None = None,
    baseline: StrPath | None = None,
    **options: Any,
) -> AuditReport:
    """Plant defects in a clone of a repository, and report which of its checks stop them.

    The same call with the same `out` resumes. Without an `out`, nothing is kept.
    """
    require_platform("audit")
    require_git()
    from runner.audits.starting import AuditRequest, start_audit
    from runner.scoring.audit import score_audit
    from runner.scoring.audit_baseline import with_baseline
    from workspaces.files import scratch_folder

    earlier = score_audit(Path(baseline)) if baseline else None
    with _bad_input_as_run_error(), scratch_folder() as scratch:
        request = AuditRequest.of(repository=repository, out=out or scratch, **options)
        start_audit(request, current_progress())
        audited = score_audit(request.out)
    return with_baseline(audited, earlier) if earlier else audited


def history(
    repository: StrPath,
    *,
    range: str = "HEAD",
    path: str = "",
    exclude: str | Sequence[str] = (),
    all_commits: bool = False,
    sample: Literal["tag", "month"] | None = None,
    split_at: date | None = None,
    split_by: str | None = None,
    rework_days: float = defaults.REWORK_DAYS,
    cost_per_line: float | None = None,
    cache: bool = True,
    jobs: int = 1,
    share: bool = False,
) -> History:
    """Whether a git repository is wearing out, since when, and where."""
    require_git()
    from metrics.history.walking import HistoryRequest, walk_history

    request = HistoryRequest(
        Path(repository),
        revisions=range,
        folder=str(path),
        exclude=[exclude] if isinstance(exclude, str) else exclude,
        all_commits=all_commits,
        sample=sample,
        split_at=split_at,
        split_by=split_by,
        rework_days=rework_days,
        cost_per_line=cost_per_line,
        cache=cache,
        jobs=jobs,
    )
    with _bad_input_as_run_error():
        result = walk_history(request)
    if not share:
        return result
    from runner.reports.sharing import shared

    return shared(result)


def mine(repository: StrPath, *, out: StrPath, **options: Any) -> MineReport:
    """Turn a git history into a folder of trajectories that the project's own tests grade.

    The same call with the same `out` resumes. Raises RunError for bad input.
    """
    require_platform("mine")
    require_git()
    from runner.mining import mining

    with _bad_input_as_run_error():
        request = mining.MineRequest.of(repository=repository, out=out, **options)
        return mining.mine(request, current_progress())


def read_tables(folder: str | Path) -> dict[str, pandas.DataFrame]:
    """The tidy tables of a stored run, plan or audit, by the names that --table takes."""
    from runner.reports.render.tabular import to_frame
    from runner.reports.views.stored import stored_view

    view = stored_view(report(folder), Path(folder))
    data = view.data()
    return {name: to_frame(rows(data)) for name, rows in view.tables.items()}


@contextmanager
def _bad_input_as_run_error() -> Iterator[None]:
    """A caller has one error to catch, whichever package found the mistake."""
    try:
        yield
    except Exception as error:
        if is_bad_input(error) and not isinstance(error, RunError):
            raise RunError(str(error)) from error
        raise
