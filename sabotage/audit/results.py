"""What an audit observes. Its verdicts and scores are computed from these records."""

from typing import Literal

from metrics.grading.results import Frozen
from sabotage.changes import Change
from sabotage.faulty_lines import faulty_lines
from sabotage.results import Reading

# Raise this with any change that can alter a plant, or what is kept of a guard's run.
AUDITOR_VERSION = "2"
# The output of a guard that a change does not start.
FILTERED = "its path filter passes over these files"

Role = Literal["clean", "harmless", "plant", "twin", "repeat"]


class AuditPlant(Frozen):
    """A proven defect. Its `twin` is a harmless change of the same files.

    `test` passes without it and fails with it, once it is added to the file `test_path`.
    """

    site: Literal["own_code", "added"]
    path: str
    function: str | None
    change: Change
    twin: Change
    patch: str
    before: Reading
    after: Reading
    test: str | None = None
    test_path: str | None = None

    @property
    def faulty_lines(self) -> list[int]:
        """The patch's faulty lines. Those of an added file are the ones that its twin lacks."""
        new = "\n".join(edit.new or "" for edit in self.twin if edit.old is None)
        return faulty_lines(self.patch, self.path, self.function, new.splitlines())


class Execution(Frozen):
    """One run of a guard. `findings` are the parts of its output that name the changed files.

    `trouble` says why the run shows nothing about the code, if that is so.
    """

    exit_code: int | None
    trouble: str | None
    seconds: float
    output: str
    findings: tuple[str, ...] = ()
    failed_tests: int = 0

    @property
    def passed(self) -> bool:
        return self.exit_code == 0 and not self.trouble

    @property
    def failed(self) -> bool:
        return self.exit_code != 0 and not self.trouble
