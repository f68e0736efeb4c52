"""How many small faults in the last reference the hidden tests stop."""

import difflib
from collections.abc import Callable, Iterator
from itertools import chain

from metrics.errors import GraderError
from metrics.stats.proportions import wilson
from runner.validation.gradings import Gradings
from runner.validation.results import Mutants, Survivor
from sabotage.changes import Codebase
from sabotage.languages.python.mutation import OPERATORS
from sabotage.languages.python.mutation.sites import Site, sites
from sabotage.languages.python.mutation.source import parse
from sabotage.planting.pool import in_order
from sabotage.probing.prober import EarlyStop
from sabotage.probing.program_prober import ProgramProber
from sabotage.seeded import seeded_key
from trajectories import Checkpoint
from workspaces.files import digest_of

_Mutant = tuple[str, Site]


def try_mutants(
    gradings: Gradings,
    last: Checkpoint,
    tests: list[str],
    most: int,
    jobs: int,
    tick: Callable[[], None],
) -> Mutants:
    """Grade a sample of the reference's mutants. `tests` are those that the reference passes."""
    trajectory = gradings.first
    with gradings.reference_folder(last) as folder:
        code = Codebase.of(folder)
        given = Codebase.of(trajectory.starter).files if trajectory.starter else {}
        possible = sorted(
            _mutants(code, given), key=lambda each: seeded_key(gradings.seed, each[0])
        )
        grader = gradings.grader_for(trajectory)
        prober = ProgramProber(grader.set_up(last, folder, digest_of(folder))[0], folder / "absent")
        if not possible or not tests:
            raise GraderError("the reference has no code to mutate, or passes no test")
        results, coverage = prober.trace(code, tests)
        early_stop = EarlyStop(1, 10 + 5 * max(result.seconds for result in results.values()))

        def survives(mutant: _Mutant) -> bool:
            path, site = mutant
            changed = code.having({path: site.mutated()})
            # The trace only says which tests to try: where it saw nothing, all of them run.
            chosen = coverage.reaching(path, site.lines).intersection(tests) or tests
            outcomes = prober.run(changed, chosen, early_stop).values()
            tick()
            return all(result.passed for result in outcomes)

        sample = list(_valid(code, (mutant for _, mutant in possible), most))
        survivors = [mutant for mutant, lives in in_order(survives, sample, jobs) if lives]
    return _summary(len(possible), len(sample), survivors)


def _mutants(code: Codebase, given: dict[str, str]) -> Iterator[tuple[tuple[str, int], _Mutant]]:
    """The mutants of the reference.

    Starter code that the reference leaves as it is, is not what the tests are for.
    """
    operators = list(chain.from_iterable(OPERATORS.values()))
    for path in code.source:
        if code.files[path] != given.get(path) and (source := parse(code.files[path])):
            for number, site in enumerate(sites(source, operators)):
                yield (path, number), (path, site)


def _valid(code: Codebase, mutants: Iterator[_Mutant], most: int) -> Iterator[_Mutant]:
    """The distinct edits that are valid Python.

    Two operators can make one edit, which counts once.
    """
    seen: set[tuple[str, str]] = set()
    for path, site in mutants:
        text = site.mutated()
        if text and text != code.files[path] and (path, text) not in seen:
            seen.add((path, text))
            yield path, site
        if len(seen) == most:
            return


def _summary(possible: int, tried: int, survivors: list[_Mutant]) -> Mutants:
    stopped = tried - len(survivors)
    low, high = wilson(stopped, tried)
    return Mutants(
        possible=possible,
        tried=tried,
        stopped=stopped,
        share=stopped / tried,
        low=low,
        high=high,
        survivors=sorted((_survivor(*each) for each in survivors), key=lambda s: (s.path, s.line)),
    )


def _survivor(path: str, site: Site) -> Survivor:
    old, new = site.source.text.splitlines(), (site.mutated() or "").splitlines()
    changes = [line for line in difflib.unified_diff(old, new, n=0) if line[:1] in "+-"][2:]
    return Survivor(
        path=path, line=site.lines[0], operator=site.operator.name, diff="\n".join(changes)
    )
