"""What a reader should know before trusting a trajectory's figures."""

import re
from collections.abc import Iterator, Sequence

from metrics.grading.results import Grade
from metrics.grading.scores import pass_rate
from metrics.source.programs import SHELL
from metrics.wording import Sentence, short_list
from runner.scoring.energy import ran_elsewhere
from runner.scoring.gaps import too_little_proven
from runner.scoring.models import other_models, served_by
from runner.scoring.stored_run import StoredRun
from runner.scoring.stored_trial import StoredTrial
from runner.store.config import TrajectoryConfig
from runner.store.ledger import Ledger
from runner.store.manifest import Origin
from runner.store.records import SourceRecord, TurnEnd

# With more work than cores, tests that race a process or a clock fail good code.
BUSY_LOAD = 1.0
# A failed look-up of a host, as libc, libcurl and Node word it.
_NO_NETWORK = re.compile(
    "failure in name resolution|Name or service not known|Could not resolve host|EAI_AGAIN"
)

OVERLOADED = (
    "Tests of {trajectory} failed while the machine was overloaded, which can fail those that "
    "depend on timing. Run `longwatch regrade` when it is quiet."
)
INSTRUCTIONS_UNSENT = Sentence(
    "No request to the model held the set-up's instruction file, so the agent did not load it. "
    "Check which file this agent reads: AGENTS.md, CLAUDE.md or GEMINI.md."
)


def caveats(run: StoredRun) -> Iterator[str]:
    imported = run.manifest.imported
    yield from other_models(run.config.connection.model, served_by(run))
    yield from _isolation_warnings(run)
    if run.config.vigilance:
        yield Sentence(
            "Plants change this run's code, so its figures do not compare with a plain run's."
        )
    if run.is_complete and (gap := too_little_proven(run)):
        yield Sentence("Its vigilance passes no bar: {gap}.", gap=gap)
    if imported:
        yield from (Sentence("{note}", note=note) for note in imported.notes)
        yield from _follow_up_warnings(run)
    yield from _set_up_warnings(run)
    yield from _energy_warnings(run)
    yield from _look_warnings(run)
    for trajectory in run.config.trajectories:
        name, ledgers = trajectory.name, run.ledgers(trajectory.name)
        yield from _instrument_warnings(trajectory, ledgers, is_imported=imported is not None)
        yield from _python_warnings(name, run.manifest.origins[name], ledgers)
        yield from _load_warnings(name, ledgers)
        yield from _network_warnings(name, ledgers)
        yield from _control_warnings(name, ledgers)
        yield from _source_warnings(name, [each for each in run.trials if each.trajectory == name])
        yield from () if imported else _agent_warnings(name, ledgers)


def _grades(ledgers: Sequence[Ledger]) -> list[Grade]:
    return [record.grade for ledger in ledgers for record in ledger.grades.values()]


def _isolation_warnings(run: StoredRun) -> Iterator[Sentence]:
    config = run.config
    if config.agent == "manual":
        yield Sentence("Not isolated: this work was handed in. Nothing shows how it was made.")
    elif config.in_process:
        yield Sentence(
            "Not isolated: the agent ran in Longwatch's process, and could read the hidden tests."
        )
    elif config.isolation == "none" and not (config.scripted or run.manifest.imported):
        yield Sentence("Not isolated: the agent could read the hidden tests.")


def _set_up_warnings(run: StoredRun) -> Iterator[Sentence]:
    sent = {end.instructions_sent for end in run.ends}
    if sent - {None} == {False}:
        yield INSTRUCTIONS_UNSENT
    if run.config.set_up.start_from == "reference":
        yield Sentence(
            "Each amendment began from the reference's code, so this run has no slopes of its "
            "code, and its pass rates say nothing of how the agent's own work adds up."
        )


def _energy_warnings(run: StoredRun) -> Iterator[Sentence]:
    if doubt := ran_elsewhere(run.ends):
        yield Sentence("Its energy passes no bar: {doubt}.", doubt=doubt)


def _look_warnings(run: StoredRun) -> Iterator[Sentence]:
    said = "more was added after there were results. Verdicts allow for that."
    if run.looks.number == 2:
        yield Sentence(f"This is a second look: {said}")
    elif run.looks.number > 2:
        risk = "Each look past the second adds up to 1% to the chance of a false one."
        yield Sentence(f"This is look {{number}}: {said} {risk}", number=run.looks.number)


def _follow_up_warnings(run: StoredRun) -> Iterator[Sentence]:
    if turns := [row.follow_up for row in run.rows if row.follow_up]:
        yield Sentence(
            "A second turn followed its checkpoints. That turn's cost, tokens and time are in the "
            "checkpoint's, and its changes first show in the next one's tests and code."
        )
    if unknown := sum(turn.cost is None for turn in turns):
        yield Sentence(
            "The cost of {unknown} of {count} second turns was not recorded, so that of their "
            "checkpoints is not known.",
            unknown=unknown,
            count=len(turns),
        )


def _agent_warnings(name: str, ledgers: Sequence[Ledger]) -> Iterator[Sentence]:
    ends = [end for ledger in ledgers for end in ledger.ends]
    if len(versions := sorted({str(end.agent_version) for end in ends})) > 1:
        said = "The agent's version changed during {trajectory}: {versions}."
        yield Sentence(said, trajectory=name, versions=", ".join(versions))
    yield from _model_warnings(name, ends)


def _model_warnings(name: str, ends: Sequence[TurnEnd]) -> Iterator[Sentence]:
    usages = [end.usage for end in ends if end.usage]
    if refused := sum(end.stop_reason == "refused" for end in ends):
        yield Sentence(
            "The model refused to go on in {refused} of {count} turns of {trajectory}. Those are "
            "graded as they stand.",
            refused=refused,
            count=len(ends),
            trajectory=name,
        )
    if stalled := max((usage.prompt_stalled_at or 0 for usage in usages), default=0):
        yield Sentence(
            "The endpoint probably cut prompts short in {trajectory}: it counted no more than "
            "{tokens:,} tokens while the conversation grew. Raise its context, as with "
            "OLLAMA_CONTEXT_LENGTH for Ollama, and start a new run.",
            trajectory=name,
            tokens=stalled,
        )
    if any(usage.tokens is None for usage in usages):
        yield Sentence(
            "The endpoint left tokens uncounted in {trajectory}, so limits on tokens and cost "
            "could not hold there.",
            trajectory=name,
        )


def _load_warnings(name: str, ledgers: Sequence[Ledger]) -> Iterator[Sentence]:
    grades = [grade for grade in _grades(ledgers) if (grade.load or 0) > BUSY_LOAD]
    if any(0 < (pass_rate(grade.tests) or 0) < 1 for grade in grades):
        yield Sentence(OVERLOADED, trajectory=name)


def _network_warnings(name: str, ledgers: Sequence[Ledger]) -> Iterator[Sentence]:
    """A warning of tests that failed to look up a host.

    Only a warning: a solution can print anything, and must not choose its own status.
    """
    failed = [test for grade in _grades(ledgers) for test in grade.tests if not test.passed]
    if ids := sorted({test.id for test in failed if _NO_NETWORK.search(test.message)}):
        yield Sentence(
            "{count} of {trajectory}'s tests, such as {test}, failed on looking up a host. Tests "
            "have no network, so a solution that downloads anything fails them.",
            count=len(ids),
            trajectory=name,
            test=ids[0],
        )


def _control_warnings(name: str, ledgers: Sequence[Ledger]) -> Iterator[Sentence]:
    if any(grade.lacks_control for grade in _grades(ledgers)):
        yield Sentence(
            "Tests of {trajectory} failed in their set-up, and count against the agent. It has no "
            "reference solution, which would show whether that is the tests' own fault.",
            trajectory=name,
        )


def _source_warnings(name: str, trials: Sequence[StoredTrial]) -> Iterator[Sentence]:
    if any(trial.lacks_starter and trial.ledger.turns for trial in trials):
        yield Sentence(
            "The starter of {trajectory} was not measured, so no slope has what the first turn did "
            "to it. Run `longwatch regrade`.",
            trajectory=name,
        )
    if shrunk := [row for trial in trials for row in trial.steps if row.source_shrank]:
        yield Sentence(
            "The source of {trajectory} fell by half or more at checkpoint {number} of trial "
            "{trial}, and its tests still pass. Look for code that is kept where it is not "
            "measured.",
            trajectory=name,
            number=shrunk[0].checkpoint,
            trial=shrunk[0].trial,
        )
    records = [record for trial in trials for record in trial.ledger.sources.values()]
    yield from _unread_warnings(name, records)
    if files := sorted({path for record in records for path in record.executed}):
        yield Sentence(
            "In {trajectory}, the program ran {files}, which so counts as source.",
            trajectory=name,
            files=short_list(files),
        )


def _unread_warnings(name: str, records: Sequence[SourceRecord]) -> Iterator[Sentence]:
    measurements = [record.strict for record in records]
    if most := max((sum(file.lines for file in each.unparsed) for each in measurements), default=0):
        yield Sentence(
            "Measured around lines that do not parse in {trajectory}: up to {count} a checkpoint.",
            trajectory=name,
            count=most,
        )
    others = {other.language for each in measurements for other in each.other_languages} - {SHELL}
    if others:
        yield Sentence(
            "{trajectory} has source in {languages}, which is in no figure of its code.",
            trajectory=name,
            languages=Sentence(", ".join(sorted(others))),
        )


def _instrument_warnings(
    trajectory: TrajectoryConfig, ledgers: Sequence[Ledger], *, is_imported: bool
) -> Iterator[Sentence]:
    name, graders = trajectory.name, {grade.instrument for grade in _grades(ledgers)}
    analysers = {record.strict.analyser for each in ledgers for record in each.sources.values()}
    if len(graders) > 1 or len(analysers) > 1:
        yield Sentence(
            "The checkpoints of {trajectory} were not all measured with the same tests and tools. "
            "Run `longwatch regrade`.",
            trajectory=name,
        )
    if any(grader.trajectory_digest != trajectory.digest for grader in graders):
        when = "after its specs, tests or settings had changed"
        how = "with tests that may differ from the imported run's" if is_imported else when
        yield Sentence("{trajectory} was regraded {how}.", trajectory=name, how=Sentence(how))
    if count := sum(len(ledger.regraded_lower) for ledger in ledgers):
        yield Sentence(
            "At {count} of {trajectory}'s checkpoints, fewer tests pass than in an earlier grading "
            "with the same tests. The figures are the latest. A test may be unsteady, or the "
            "machine may lack something.",
            count=count,
            trajectory=name,
        )


def _python_warnings(name: str, origin: Origin, ledgers: Sequence[Ledger]) -> Iterator[Sentence]:
    wanted = origin.wanted_python
    for python in sorted({grade.instrument.python for grade in _grades(ledgers)}):
        if wanted and not python.startswith(f"{wanted}."):
            said = "{trajectory} asks for Python {wanted_python}, and ran on {python}."
            yield Sentence(said, trajectory=name, wanted_python=wanted, python=python)
