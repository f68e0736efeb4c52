"""Turn a request into a folder of trajectories, going on from those that it holds."""

import os
import re
import threading
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import Path

from pydantic import PositiveInt

from metrics.history.repository import Repository
from metrics.wording import counted
from runner import defaults
from runner.errors import RunError
from runner.mining import preflight
from runner.mining.commits import Commit, read_commits, tested_lines
from runner.mining.folder import MinedFolder
from runner.mining.project import Project
from runner.mining.results import LeftOut, MinedFile, MineReport, Settings
from runner.mining.suite_runs import SuiteRuns
from runner.mining.windows import WindowFinder
from runner.mining.writing import TrajectoryWriter
from runner.pool import Pool
from runner.progress import Progress
from runner.runs.isolation import choose_sandbox
from runner.runs.requests import SandboxRequest
from workspaces.files import cache_root, scratch_folder
from workspaces.processes import MIB, Limits
from workspaces.runtimes.protocol import Host, MissingToolchain
from workspaces.runtimes.python.project import Project as PythonProject
from workspaces.runtimes.python.pyproject import interpreter_for
from workspaces.runtimes.running import ProjectRunner


class MineRequest(SandboxRequest):
    """A history to mine. The fields are the options of `longwatch mine`."""

    repository: Path
    out: Path
    range: str = "HEAD"
    path: str = ""
    trajectories: PositiveInt = defaults.MINED_TRAJECTORIES
    amendments: PositiveInt = defaults.AMENDMENTS
    size: PositiveInt | None = None
    setup: str | None = None
    test: str | None = None
    jobs: PositiveInt = os.cpu_count() or 1


def mine(request: MineRequest, progress: Progress) -> MineReport:
    began = time.monotonic()
    project, commits = _open(request)
    preflight.require_tested_changes(project, commits)
    folder = MinedFolder(request.out.expanduser().resolve())
    runner = _runner(request, project, folder.path, progress)
    with folder.writing():
        mined = folder.trajectories(project)
        settings = _settings(request, project, commits, mined)
        cores = threading.Semaphore(request.jobs)
        runs = SuiteRuns(project, runner, folder.runs, cores, progress)
        writer = TrajectoryWriter(project, runner, settings, folder.path, folder.staging)
        miner = _Miner(request, runs, writer, progress, mined)
        # On a thread of the pool, an interruption ends the jobs that are running.
        Pool(1, runner.host.sandbox.cancel).run([lambda: miner.run(commits)])
    mined.sort(key=lambda each: each.trajectory.name.rpartition("-")[2].zfill(9), reverse=True)
    return MineReport(
        repository=_label(project),
        runtime=project.runtime_name,
        size=settings.size,
        asked=request.trajectories,
        trajectories=[each.trajectory for each in mined],
        left_out=[*miner.left_out, *(entry for each in mined for entry in each.left_out)],
        warnings=miner.warnings,
        seconds=round(time.monotonic() - began, 1),
        test_runs=len(runs.seconds),
        test_seconds=round(sum(runs.seconds), 1),
    )


def _open(request: MineRequest) -> tuple[Project, list[Commit]]:
    repository = Repository.open(request.repository.expanduser(), request.path)
    if repository.is_shallow:
        raise RunError(
            f"{repository.top}: this clone is shallow, so its history is cut off. Run "
            "`git fetch --unshallow` there."
        )
    base, _, tip = request.range.rpartition("..")
    if base.endswith("."):
        raise RunError(f"--range {request.range}: write it with two dots, as in v1.0..main.")
    project = Project.find(repository, repository.resolve(tip or "HEAD"), request.test)
    return project, read_commits(project, repository.resolve(base) if base else None)


def _runner(request: MineRequest, project: Project, out: Path, progress: Progress) -> ProjectRunner:
    sandbox = choose_sandbox(
        request,
        only_own_code=False,
        secrets=[out, cache_root()],
        cancel=threading.Event(),
        warn=progress.warn,
    )
    try:
        project.runtime.toolchain(sandbox)
    except MissingToolchain as error:
        raise RunError(f"This is a {project.runtime_name} project, and {error}") from error
    with scratch_folder() as scratch:
        manifests = project.write_manifests(project.tip, scratch)
        python = interpreter_for(sandbox, PythonProject(manifests).pyproject)
        setup = request.setup or (
            None if request.test else project.runtime.default_setup(manifests)
        )
    host = Host(sandbox, python, project.published_names([project.tip]))
    limits = Limits(memory_bytes=defaults.MEMORY_LIMIT * MIB)
    return ProjectRunner(host, project.runtime, limits, project.suite.folder, setup, request.test)


def _settings(
    request: MineRequest, project: Project, commits: Sequence[Commit], mined: Sequence[MinedFile]
) -> Settings:
    """A history too short for two trajectories of the usual size gets smaller amendments."""
    fitting = max(1, min(defaults.SIZE, sum(tested_lines(commits)) // (2 * request.amendments)))
    settings = Settings(
        amendments=request.amendments,
        size=request.size or (mined[0].settings.size if mined else fitting),
        path=project.path,
        setup=request.setup,
        test=request.test,
    )
    for each in mined:
        for name in (name for name, value in settings if value != getattr(each.settings, name)):
            raise RunError(
                f"{request.out}: {each.trajectory.name} was mined with another --{name} "
                f"({getattr(each.settings, name) or 'none'}). Repeat that, or choose a new --out."
            )
    return settings


def _label(project: Project) -> str:
    top = project.trees.repository.top / project.suite.folder
    return re.sub(r"[^\w.+-]+", "-", top.name.removesuffix(".git")).lstrip(".+-") or "project"


@dataclass
class _Miner:
    request: MineRequest
    runs: SuiteRuns
    writer: TrajectoryWriter
    progress: Progress
    mined: list[MinedFile]
    left_out: list[LeftOut] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    def run(self, commits: Sequence[Commit]) -> None:
        if self.mined:
            self.progress.note(f"Keeping {counted(len(self.mined), 'trajectory')} from before.")
        if self._wants_more:
            self._try_tip()
        for stretch in self._free_stretches(commits):
            if self._wants_more:
                self._mine(stretch)
        if not self.mined:
            reason = self.left_out[0].reason if self.left_out else "they are smaller than --size"
            raise RunError(
                f"No commits make an amendment with usable tests. For the newest, {reason}. Try "
                "another --range or --size, or `longwatch new --from`."
            )
        if self._wants_more:
            self.warnings.append(
                f"This history gives only {len(self.mined)} of the {self.request.trajectories} "
                "trajectories that were asked for. A smaller --size or fewer --amendments may "
                "give more."
            )

    @property
    def _wants_more(self) -> bool:
        return len(self.mined) < self.request.trajectories

    def _try_tip(self) -> None:
        project = self.runs.project
        self.progress.note(f"Running the {project.runtime_name} suite at the tip.")
        results = self.runs.own(project.tip)[1].results
        preflight.require_passing_suite(project, results)
        self.warnings += [*preflight.submodule_warnings(project), *preflight.tip_warnings(results)]
        for warning in self.warnings:
            self.progress.warn(warning)
        size = self.writer.settings.size
        self.progress.note(f"{len(results.passed)} tests pass. Seeking amendments of {size} lines.")

    def _free_stretches(self, commits: Sequence[Commit]) -> Iterator[Sequence[Commit]]:
        """The runs of commits that no trajectory has, newest first, each with the one before."""
        amendments = [step for each in self.mined for step in each.trajectory.amendments]
        taken = {sha for amendment in amendments for sha in amendment.commits}
        places = range(len(commits) - 1, 0, -1)
        for is_taken, group in groupby(places, lambda place: commits[place].sha in taken):
            if not is_taken:
                free = list(group)
                yield commits[free[-1] - 1 : free[0] + 1]

    def _mine(self, stretch: Sequence[Commit]) -> None:
        project, length = self.runs.project, self.request.amendments
        finder = WindowFinder(
            project, self.runs, stretch, self.writer.settings.size, self.progress, self.left_out
        )
        for amendments in finder.windows(length):
            if len(amendments) < length and self.mined:
                commits = [commit.sha for each in amendments for commit in each.commits]
                reason = f"they make only {len(amendments)} of a trajectory's {length} amendments"
                self.left_out.append(LeftOut(reason=reason, commits=tuple(commits)))
                return
            self.mined.append(self.writer.write(_label(project), amendments))
            name, new = self.mined[-1].trajectory.name, sum(len(a.found.new) for a in amendments)
            size = counted(len(amendments), "amendment")
            self.progress.note(f"{name}: {size}, with {counted(new, 'new test')}.")
            if len(amendments) < length:
                self.warnings.append(f"{name} has only {len(amendments)} of {length} amendments.")
            if not self._wants_more:
                return
