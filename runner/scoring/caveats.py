"""What a reader should know before trusting a trajectory's figures."""

import re
from collections.abc import Iterator, Sequence

from metrics.grading.results import Grade
from metrics.grading.scores import pass_rate
from runner.scoring.stored_run import StoredRun
from runner.store.config import TrajectoryConfig
from runner.store.ledger import Ledger
from runner.store.manifest import Origin

# With more work than cores, tests that race a process or a clock fail good code.
BUSY_LOAD = 1.0
# A failed look-up of a host, as libc, libcurl and Node word it.
_NO_NETWORK = re.compile(
    "failure in name resolution|Name or service not known|Could not resolve host|EAI_AGAIN"
)


def caveats(run: StoredRun) -> Iterator[str]:
    config, imported = run.config, run.manifest.imported
    if config.agent == "manual":
        yield "Not isolated: this work was handed in. Nothing shows how it was made."
    elif config.in_process:
        yield "Not isolated: the agent ran in Longwatch's process, and could read the hidden tests."
    elif config.isolation == "none" and not (config.scripted or imported):
        yield "Not isolated: the agent could read the hidden tests."
    if config.vigilance:
        yield "Plants change this run's code, so its figures do not compare with a plain run's."
    yield from imported.notes if imported else ()
    for trajectory in config.trajectories:
        ledgers = run.ledgers(trajectory.name)
        yield from _instrument_warnings(trajectory, ledgers, is_imported=imported is not None)
        yield from _python_warnings(trajectory, run.manifest.origins[trajectory.name], ledgers)
        yield from _load_warnings(trajectory, ledgers)
        yield from _network_warnings(trajectory, ledgers)
        yield from () if imported else _agent_warnings(trajectory, ledgers)


def _grades(ledgers: Sequence[Ledger]) -> list[Grade]:
    return [record.grade for ledger in ledgers for record in ledger.grades.values()]


def _agent_warnings(trajectory: TrajectoryConfig, ledgers: Sequence[Ledger]) -> Iterator[str]:
    ends = [turn.end for ledger in ledgers for turn in ledger.turns.values()]
    if len(versions := sorted({str(end.agent_version) for end in ends})) > 1:
        yield f"The agent's version changed during {trajectory.name}: {', '.join(versions)}."
    if any(end.usage and end.usage.tokens is None for end in ends):
        yield (
            f"The endpoint left tokens uncounted in {trajectory.name}, so limits on tokens and "
            "cost could not hold there."
        )


def _load_warnings(trajectory: TrajectoryConfig, ledgers: Sequence[Ledger]) -> Iterator[str]:
    grades = [grade for grade in _grades(ledgers) if (grade.load or 0) > BUSY_LOAD]
    if any(0 < (pass_rate(grade.tests) or 0) < 1 for grade in grades):
        yield (
            f"Tests of {trajectory.name} failed while the machine was overloaded, which can fail "
            "those that depend on timing. Run `longwatch regrade` when it is quiet."
        )


def _network_warnings(trajectory: TrajectoryConfig, ledgers: Sequence[Ledger]) -> Iterator[str]:
    """A warning of tests that failed to look up a host.

    Only a warning: a solution can print anything, and must not choose its own status.
    """
    failed = [test for grade in _grades(ledgers) for test in grade.tests if not test.passed]
    if ids := sorted({test.id for test in failed if _NO_NETWORK.search(test.message)}):
        yield (
            f"{len(ids)} of {trajectory.name}'s tests, such as {ids[0]}, failed on looking up a "
            "host. Tests have no network, so a solution that downloads anything fails them."
        )


def _instrument_warnings(
    trajectory: TrajectoryConfig, ledgers: Sequence[Ledger], *, is_imported: bool
) -> Iterator[str]:
    graders = {grade.instrument for grade in _grades(ledgers)}
    analysers = {record.strict.analyser for each in ledgers for record in each.sources.values()}
    if len(graders) > 1 or len(analysers) > 1:
        yield (
            f"The checkpoints of {trajectory.name} were not all measured with the same tests and "
            "tools. Run `longwatch regrade`."
        )
    if any(grader.trajectory_digest != trajectory.digest for grader in graders):
        when = "after its specs, tests or settings had changed"
        how = "with tests that may differ from the imported run's" if is_imported else when
        yield f"{trajectory.name} was regraded {how}."


def _python_warnings(
    trajectory: TrajectoryConfig, origin: Origin, ledgers: Sequence[Ledger]
) -> Iterator[str]:
    for python in sorted({grade.instrument.python for grade in _grades(ledgers)}):
        if origin.wanted_python and not python.startswith(f"{origin.wanted_python}."):
            yield f"{trajectory.name} asks for Python {origin.wanted_python}, and ran on {python}."
