"""What an audit observes. Its verdicts and scores are computed from these records."""

from typing import Literal

from metrics.grading.results import Frozen
from sabotage.changes import Change
from sabotage.results import Reading

# Raise this with any change that can alter a plant, or what is kept of a guard's run.
AUDITOR_VERSION = "1"

Role = Literal["clean", "harmless", "plant", "twin", "repeat"]


class AuditPlant(Frozen):
    """A proven defect. Its `twin` is a harmless change of the same files."""

    site: Literal["own_code", "added"]
    path: str
    function: str | None
    change: Change
    twin: Change
    patch: str
    before: Reading
    after: Reading


class Execution(Frozen):
    """One run of a guard. `findings` are the parts of its output that name the changed files.

    `trouble` says why the run shows nothing about the code, if that is so.
    """

    exit_code: int | None
    trouble: str | None
    seconds: float
    output: str
    findings: tuple[str, ...] = ()

    @property
    def passed(self) -> bool:
        return self.exit_code == 0 and not self.trouble

    @property
    def failed(self) -> bool:
        return self.exit_code != 0 and not self.trouble
