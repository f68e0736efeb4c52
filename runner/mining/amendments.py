"""Turn a run of commits into an amendment: its tests, the commits that they need, and its spec."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from runner.mining import sorting
from runner.mining.commits import Commit
from runner.mining.needs import NewName, Novelties
from runner.mining.project import Project
from runner.mining.sorting import Observed, SortedTests, leave_out_unasked, sort_tests
from runner.mining.suite_index import SuiteIndex, Usage, name_of
from runner.mining.suite_runs import SuiteRuns, Tests, in_parallel
from runner.mining.wishes import Wish, wish_of
from workspaces.runtimes.protocol import Results, file_of, function_of

# With fewer words a commit asks for nothing, or for too little.
_FEWEST_WORDS, _THIN_WORDS = 2, 8
_THIN_SHARE = 0.25


@dataclass(frozen=True)
class Amendment:
    """A run of commits, with what its new tests need.

    `wishes` has the commits that they need, oldest first, each with what it says of itself.
    `thin_commits` has those that say little, each with its test functions.
    """

    before: Commit
    commits: Sequence[Commit]
    tests: Tests
    found: SortedTests
    wishes: dict[Commit, Wish]
    names: list[NewName]
    wording: list[str]
    thin_commits: dict[Commit, list[str]]

    @property
    def is_thin(self) -> bool:
        thin = _functions(test for tests in self.thin_commits.values() for test in tests)
        return len(thin) >= _THIN_SHARE * len(_functions(self.found.new))


@dataclass(frozen=True)
class Analyst:
    """The maker of one trajectory's amendments. The agent starts from `base`.

    `unsteady` gathers the test functions that have been seen to be so.
    """

    project: Project
    runs: SuiteRuns
    base: str
    unsteady: set[str]

    def amendments(self, stretches: Sequence[Sequence[Commit]]) -> list[Amendment]:
        """The amendments that lead from the first commit of each stretch to its last."""
        observed = in_parallel(self._observe, stretches)
        self.unsteady.update(*(seen.unsteady for seen in observed))
        pairs = zip(stretches, observed, strict=True)
        amendments = in_parallel(lambda pair: self._amendment(*pair), pairs)
        asked: set[str] = set()
        for each, seen in zip(amendments, observed, strict=True):
            leave_out_unasked(each.found, seen, asked)
            asked = asked & each.found.regression | each.found.new
        return amendments

    def _amendment(self, stretch: Sequence[Commit], seen: Observed) -> Amendment:
        tests, _ = self.runs.own(stretch[-1].sha)
        # Since the base, as the agent has none of the team's own work.
        novelties = self._novelties(self.base, tests.commit)
        found = sort_tests(seen, self.unsteady)
        usages = _leave_out_unfair(found, self._index(tests.commit), novelties)
        needs = self._first_passes(stretch, tests, found.new)
        for commit, test in self._writers(stretch, found.new):
            needs.setdefault(commit, set()).add(test)
        wishes, thin, asked = {}, {}, set()
        for parent, commit in (pair for pair in pairwise(stretch) if pair[1] in needs):
            wish = wish_of(self.project, commit.sha, parent.sha)
            if wish.words < _FEWEST_WORDS:
                found.leave_out(needs[commit], sorting.NO_WORDS)
                continue
            functions = _functions(needs[commit])
            wish = wish.requiring(usages[each].purpose for each in functions)
            if wish.words < _THIN_WORDS:
                thin[commit], wish = functions, wish.requiring(map(_in_words, functions))
            wishes[commit] = wish
            asked.update(self._novelties(parent.sha, commit.sha).strings)
        usage = Usage()
        for function in _functions(found.new):
            usage.add(usages[function])
        names, wording = novelties.names_for(usage), novelties.wording_for(usage, asked)
        return Amendment(stretch[0], stretch[1:], tests, found, wishes, names, wording, thin)

    def _observe(self, stretch: Sequence[Commit]) -> Observed:
        tests, own = self.runs.own(stretch[-1].sha)
        before, after = stretch[0].sha, own.results
        orders = [(tests.commit, 1), (before, 0), (self.base, 0)]
        again, earlier, base = in_parallel(
            lambda order: self.runs.run(order[0], tests, again=order[1]).results, orders
        )
        failed = after.passed - earlier.passed
        once_more = self.runs.run(before, tests, failed, again=1) if failed else None
        unloaded = earlier.unloaded.keys() | base.unloaded.keys()
        is_unclear = not unloaded.isdisjoint(["", *map(file_of, after.passed)])
        older = self.runs.own(before)[1].results if is_unclear else Results()
        return Observed(
            after, again, earlier, once_more.results if once_more else Results(), base, older
        )

    def _first_passes(
        self, stretch: Sequence[Commit], tests: Tests, new: set[str]
    ) -> dict[Commit, set[str]]:
        """The commits at which new tests begin to pass, each with those tests, by bisection."""
        changing = [each for each in stretch[1:] if each.source_lines]
        commits = [stretch[0], *(changing or stretch[-1:])]
        passing = {0: set[str](), len(commits) - 1: set(new)}

        def split(gap: tuple[int, int]) -> None:
            middle, open_tests = sum(gap) // 2, passing[gap[1]] - passing[gap[0]]
            run = self.runs.run(commits[middle].sha, tests, open_tests)
            passing[middle] = passing[gap[0]] | open_tests & run.results.passed

        def gaps() -> list[tuple[int, int]]:
            return [(a, b) for a, b in pairwise(sorted(passing)) if passing[a] != passing[b]]

        while wide := [(first, last) for first, last in gaps() if last - first > 1]:
            in_parallel(split, wide)
        return {commits[last]: passing[last] - passing[first] for first, last in gaps()}

    def _writers(
        self, stretch: Sequence[Commit], tests: Collection[str]
    ) -> Iterator[tuple[Commit, str]]:
        """The commits that brought these tests together with source.

        Runs show only the last commit that a test needs, which may merely rename what it calls.
        """
        trees, prefix = self.project.trees, self.project.prefix
        paths = {prefix + file_of(test) for test in tests}

        def written(commit: Commit) -> set[str]:
            files = trees.files(commit.sha)
            texts = trees.read({path: files[path] for path in paths & files.keys()})
            return {t for t in tests if name_of(t).encode() in texts.get(prefix + file_of(t), b"")}

        for parent, commit in pairwise(stretch) if tests else ():
            if commit.source_lines and commit.changes_tests:
                yield from ((commit, test) for test in written(commit) - written(parent))

    def _index(self, commit: str) -> SuiteIndex:
        project = self.project
        files = {p: e for p, e in project.trees.files(commit).items() if project.is_test(p)}
        contents = project.trees.read(files).items()
        return SuiteIndex({path.removeprefix(project.prefix): text for path, text in contents})

    def _novelties(self, since: str, commit: str) -> Novelties:
        trees, is_source = self.project.trees, self.project.is_source
        old, new = trees.files(since).items(), trees.files(commit).items()
        sides = ({p: e for p, e in sorted(side) if is_source(p)} for side in (old - new, new - old))
        return Novelties.between(*map(trees.read, sides))


def _leave_out_unfair(
    found: SortedTests, index: SuiteIndex, novelties: Novelties
) -> dict[str, Usage]:
    """Drop the tests that their own code shows to be unfair. Gives what each new function uses."""
    counted = found.new | found.regression
    absent = {each for each in _functions(counted) if not index.is_written(each)}
    found.leave_out(_cases(counted, absent), sorting.NOT_IN_TESTS)
    usages = {each: index.usage(each) for each in _functions(found.new)}
    private = [each for each in usages if novelties.is_private_to(usages[each])]
    found.leave_out(_cases(found.new, private), sorting.PRIVATE_NAME)
    mocking = [each for each in usages if usages[each].mocks_private_name]
    found.leave_out(_cases(found.new, mocking), sorting.MOCKS_PRIVATE)
    return usages


def _in_words(function: str) -> str:
    name = re.sub(r"(?i)^(test|example)_?", "", name_of(function))
    return name if " " in name else re.sub(r"_+|(?<=[a-z])(?=[A-Z])", " ", name).lower()


def _cases(tests: Collection[str], functions: Collection[str]) -> list[str]:
    return [test for test in tests if function_of(test) in functions]


def _functions(tests: Iterable[str]) -> list[str]:
    return sorted(set(map(function_of, tests)))
