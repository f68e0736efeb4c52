"""What mining gives, field for field as its JSON shows it."""

from metrics.grading.results import Frozen


class MinedAmendment(Frozen):
    """One amendment.

    Of its `commits`, the spec asks for those that are `needed`, which change so many
    `source_lines`. It is `thin` if it has too little text to ask for what its new tests need.
    """

    title: str
    commits: list[str]
    needed: list[str]
    new_tests: int
    regression_tests: int
    source_lines: int
    thin: bool


class LeftOut(Frozen):
    """Commits that make no amendment, or tests that count at none or not at this `checkpoint`."""

    reason: str
    trajectory: str | None = None
    checkpoint: int | None = None
    commits: tuple[str, ...] = ()
    tests: tuple[str, ...] = ()


class MinedTrajectory(Frozen):
    name: str
    base: str
    tip: str
    amendments: list[MinedAmendment]


class Settings(Frozen):
    """The options that all trajectories of one folder share."""

    amendments: int
    size: int
    path: str
    setup: str | None
    test: str | None


class MinedFile(Frozen):
    """A trajectory's mined.json, from which mining again knows what is there."""

    trajectory: MinedTrajectory
    left_out: list[LeftOut]
    settings: Settings


class MineReport(Frozen):
    """The trajectories in a folder, newest first. `asked` is how many were wanted.

    This call took so many `seconds`, and its `test_runs` took `test_seconds`, side by side.
    """

    repository: str
    runtime: str
    size: int
    asked: int
    trajectories: list[MinedTrajectory]
    left_out: list[LeftOut]
    warnings: list[str]
    seconds: float
    test_runs: int
    test_seconds: float
