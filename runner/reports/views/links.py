"""The ids of a page's sections of evidence."""

from dataclasses import dataclass

from runner.scoring.run_results import CheckpointRow
from runner.scoring.stored_run import StoredRun


@dataclass(frozen=True)
class EvidenceLinks:
    """The ids of one run's sections. They are numbers, so no name that someone chose is in one."""

    run: StoredRun
    prefix: str = "c"

    def of(self, trajectory: str, trial: int, checkpoint: int) -> str:
        return f"{self.of_trial(trajectory, trial)}-{checkpoint}"

    def of_row(self, row: CheckpointRow) -> str:
        return self.of(row.trajectory, row.trial, row.checkpoint)

    def of_details(self, trajectory: str, trial: int) -> str:
        """The section with a trial's tables. Several trajectories get one section each."""
        return (
            self.of_trajectory(trajectory)
            if self.run.names[1:]
            else self.of_trial(trajectory, trial)
        )

    def of_trial(self, trajectory: str, trial: int) -> str:
        return f"{self.of_trajectory(trajectory)}-{trial}"

    def of_trajectory(self, trajectory: str) -> str:
        return f"{self.prefix}-{self.run.names.index(trajectory) + 1}"
