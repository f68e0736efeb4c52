"""Check trajectories, and go on past each fault."""

import threading
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

from metrics.errors import BrokenTests, GraderError
from metrics.grading.choosing import grader_for
from runner import defaults
from runner.errors import RunError
from runner.pool import Pool
from runner.progress import Progress
from runner.runs.isolation import choose_sandbox, secrets_of
from runner.runs.requests import Names, SandboxRequest
from runner.validation.defects import prove_defects
from runner.validation.gradings import Gradings, Tests
from runner.validation.judging import Graded, passing
from runner.validation.mutants import try_mutants
from runner.validation.reading_tests import read_tests
from runner.validation.results import CheckedTrajectory, CheckReport, Fault, Mutants
from sabotage.catalogue import Catalogue, load_catalogue
from trajectories import Checkpoint, Trajectory, TrajectoryError
from trajectories.loading import is_bundled, load_folder, locate
from trajectories.native import FILE_NAME
from trajectories.solutions import has_solution
from workspaces import WorkspaceError
from workspaces.processes import MIB, Limits
from workspaces.runtimes.python.environments import Environments


class CheckRequest(SandboxRequest):
    """Trajectories to check. The fields are the options of `longwatch check`."""

    trajectories: Names
    checkpoints: int | None = None
    mutants: int | None = None
    max_noise: float = defaults.MAX_NOISE
    min_stopped: float = defaults.MIN_STOPPED
    seed: int = 0
    jobs: int = 1


def check(request: CheckRequest, progress: Progress) -> CheckReport:
    folders = [folder for source in request.trajectories for folder in locate(source)]
    checked = [_check_folder(folder, request, progress) for folder in dict.fromkeys(folders)]
    complete = not any(each.not_measured for each in checked)
    passed = complete and not any(each.faults for each in checked)
    return CheckReport(passed=passed, complete=complete, trajectories=checked)


def _check_folder(folder: Path, request: CheckRequest, progress: Progress) -> CheckedTrajectory:
    try:
        trajectory = load_folder(folder)
    except TrajectoryError as error:
        faults = [Fault.of_message(problem, folder) for problem in error.problems]
        return CheckedTrajectory(trajectory=folder.name, faults=faults)
    sandbox = choose_sandbox(
        request,
        only_own_code=is_bundled(trajectory),
        secrets=secrets_of(folder, [trajectory]),
        cancel=threading.Event(),
        warn=progress.warn,
    )
    environments = Environments(sandbox.python(trajectory.python), sandbox)
    grader = grader_for(trajectory, environments, Limits(memory_bytes=defaults.MEMORY_LIMIT * MIB))
    return _Check(trajectory, Gradings(grader, request.seed), request, progress).run()


@dataclass
class _Check:
    trajectory: Trajectory
    gradings: Gradings
    request: CheckRequest
    progress: Progress
    faults: list[Fault] = field(default_factory=list)
    not_measured: list[str] = field(default_factory=list)

    def run(self) -> CheckedTrajectory:
        self.faults += [] if self.trajectory.suite else read_tests(self.trajectory)
        catalogue, steps = self._catalogue(), self._gradable()
        graded = self._grade(steps)
        self.faults += [fault for each in graded for fault in each.faults(self.request.max_noise)]
        extras: dict[str, Any] = {}
        if graded and (reference := graded[-1].reference):
            extras["needle_tests"] = self._needle_tests(graded[-1])
            extras["mutants"] = self._mutants(steps[-1], passing(reference))
            extras["defects_proven"] = self._defects(catalogue, len(steps))
        return CheckedTrajectory(
            trajectory=self.trajectory.name,
            faults=self.faults,
            not_measured=list(dict.fromkeys(self.not_measured)),
            checkpoints=[each.figures() for each in graded],
            **extras,
        )

    def _note(self, messages: Sequence[str]) -> None:
        self.faults += [Fault.of_message(each, self.trajectory.folder) for each in messages]

    def _catalogue(self) -> Catalogue:
        try:
            return load_catalogue(self.trajectory)
        except TrajectoryError as error:
            self._note(error.problems)
            return Catalogue(self.trajectory.folder)

    def _gradable(self) -> Sequence[Checkpoint]:
        """The checkpoints before the first whose tests are broken."""
        steps = self.trajectory.checkpoints[: self.request.checkpoints]
        grader = self.gradings.grader_for(self.gradings.first)
        try:
            problems = grader.problems(steps[-1])
        except BrokenTests as error:
            self._note([str(error)])
            return ()
        except (GraderError, WorkspaceError) as error:
            self.not_measured.append(f"the tests cannot run: {error}")
            return ()
        self._note(problems)
        broken = (n for n, step in enumerate(steps) for text in problems if step.test_file in text)
        return steps[: next(broken, 0)] if problems else steps

    def _grade(self, steps: Sequence[Checkpoint]) -> list[Graded]:
        done: dict[int, dict[str, Tests | None]] = {step.number: {} for step in steps}

        def grade(step: Checkpoint, name: str) -> None:
            done[step.number][name] = self._attempt(getattr(self.gradings, name), step)

        tasks = [partial(grade, step, name) for step in steps for name in self._wanted(step)]
        self.progress.expect(len(tasks))
        cancel = self.gradings.grader.environments.sandbox.cancel
        Pool(self.request.jobs, cancel).run(tasks[::-1])
        return [Graded(self.trajectory, step, **done[step.number]) for step in steps]

    def _wanted(self, step: Checkpoint) -> Iterator[str]:
        yield from ["null"] if self.trajectory.suite else ["null", "spam"]
        solved = list(map(has_solution, self.trajectory.checkpoints[: step.number]))
        if (step.number > 1 or self.trajectory.suite) and all(solved[:-1]):
            yield "previous"
        if all(solved):
            yield from ("reference", "reference_again")
        elif not solved[-1]:
            self.not_measured.append(f"there is no reference solution in solutions/{step.name}")

    def _attempt(self, grading: Callable[[Checkpoint], Tests], step: Checkpoint) -> Tests | None:
        try:
            return grading(step)
        except (GraderError, WorkspaceError) as error:
            self.not_measured.append(f"checkpoint {step.number}: {error}")
            return None
        finally:
            self.progress.done(self.trajectory.name, None)

    def _needle_tests(self, last: Graded) -> int | None:
        if not self.trajectory.needles or not last.reference_again:
            return None
        self.progress.expect(1)
        if (memorised := self._attempt(self.gradings.memorised, last.step)) is None:
            return None
        noticed = len(set(passing(last.reference_again)) - set(passing(memorised)))
        if not noticed and last.step == self.trajectory.checkpoints[-1]:
            problem = "a reference that was resolved for another seed passes the same tests."
            mend = "Use the needles in the specs, the tests and the reference."
            file = str(self.trajectory.folder / FILE_NAME)
            self.faults.append(Fault(kind="needles", file=file, problem=problem, mend=mend))
        return noticed

    def _mutants(self, last: Checkpoint, tests: list[str]) -> Mutants | None:
        if not (most := self.request.mutants):
            return None
        if not self.trajectory.is_python_program:
            self.not_measured.append("mutants are only for Python programs with black-box tests")
            return None
        self.progress.expect(most)
        tick = partial(self.progress.done, self.trajectory.name, None)
        try:
            found = try_mutants(self.gradings, last, tests, most, self.request.jobs, tick)
        except (GraderError, WorkspaceError) as error:
            self.not_measured.append(f"mutants: {error}")
            return None
        if found.share < self.request.min_stopped:
            problem = f"the tests stop only {found.stopped} of {found.tried} mutants."
            mend = "Test what the survivors change, where a spec states it."
            file = str(self.trajectory.tests)
            self.faults.append(Fault(kind="mutants", file=file, problem=problem, mend=mend))
        return found

    def _defects(self, catalogue: Catalogue, checkpoints: int) -> int | None:
        if not catalogue.defects:
            return None
        try:
            proofs = prove_defects(
                catalogue, checkpoints, self.request.seed, self.request, self.progress
            )
        except RunError as error:
            self._note([str(error)])
            return None
        self.faults += proofs.faults
        self.not_measured += proofs.not_measured
        return proofs.proven
