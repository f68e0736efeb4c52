"""Errors of trajectories."""


class TrajectoryError(Exception):
    """A malformed file. Each of its `problems` names the file and the fix, on a line."""

    def __init__(self, *problems: str) -> None:
        super().__init__("\n".join(problems))
        self.problems = problems
