"""The grader that a trajectory needs."""

from metrics.grading.grader import Grader
from metrics.grading.program_grader import ProgramGrader
from metrics.grading.suite_grader import SuiteGrader
from trajectories import Trajectory
from workspaces.processes import Limits
from workspaces.runtimes.python.environments import Environments


def grader_for(trajectory: Trajectory, environments: Environments, limits: Limits) -> Grader:
    black_box = Grader if trajectory.is_python_program else ProgramGrader
    return (SuiteGrader if trajectory.suite else black_box)(trajectory, environments, limits)
