"""All the files of a tree, read and sorted into source, tests and what is set aside."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, replace

from metrics.source.examining import Examiner
from metrics.source.facts import FileFacts, Generated, Reading
from metrics.source.files import Files
from metrics.source.languages import BY_SUFFIX
from metrics.source.profiles import Profile
from metrics.source.results import Measurement, OtherLanguage, SetAside
from metrics.source.roles import Role, imported_tests, suffix_of
from metrics.source.tree import Tree
from workspaces.contents import printable


@dataclass(frozen=True)
class Survey:
    """The readings of a tree's own code, of which some are `tests`."""

    profile: Profile
    readings: Mapping[str, Reading]
    tests: set[str]
    set_aside: tuple[SetAside, ...]
    other_languages: tuple[OtherLanguage, ...] = ()

    @classmethod
    def of(
        cls,
        files: Files,
        roles: Mapping[str, Role],
        examiner: Examiner,
        as_python: Collection[str] = (),
    ) -> "Survey":
        profile = examiner.profile
        own = [name for name, role in roles.items() if role in ("source", "test")]
        suffixes = {name: ".py" if name in as_python else suffix_of(name) for name in own}
        # Where labels are not trusted, a test that the source imports is source.
        tests = {name for name in own if roles[name] == "test" and profile.trusts_labels}
        readings = files.examine(suffixes, examiner, only_lines=tests)
        if not profile.counts_all_code:
            readings = _without_namesakes(files, readings)
        set_aside = tuple(_set_aside(files, roles, readings))
        return cls(profile, readings, _tests(roles, readings, profile), set_aside)

    def measurement(self, earlier: Tree | None = None) -> Measurement:
        """The figures. With the tree of an `earlier` survey, only what differs is counted again."""
        tree = earlier or Tree(self.profile)
        tree.become(self.readings, self.tests)
        return replace(
            tree.measurement(), set_aside=self.set_aside, other_languages=self.other_languages
        )


def _tests(
    roles: Mapping[str, Role], readings: Mapping[str, Reading], profile: Profile
) -> set[str]:
    tests = {path for path in readings if roles[path] == "test"}
    if profile.sets_tests_apart and not profile.trusts_labels:
        imports = {path: r.imports for path, r in readings.items() if isinstance(r, FileFacts)}
        tests -= imported_tests(imports, tests)
    return tests


def _without_namesakes(files: Files, readings: Mapping[str, Reading]) -> dict[str, Reading]:
    """The units that scb-check would count.

    scb-check keeps only the last definition of each qualified name.
    """
    read = {path: facts for path, facts in readings.items() if isinstance(facts, FileFacts)}
    kept, later = dict(readings), set[str]()
    for path, facts in reversed(read.items()):
        module = files.module_name(path)
        units = {f"{module}.{unit.name}": unit for unit in facts.units}
        if len(units) < len(facts.units) or not later.isdisjoint(units):
            kept[path] = facts._replace(units=[units[name] for name in units if name not in later])
        later.update(units)
    return kept


def _set_aside(
    files: Files, roles: Mapping[str, Role], readings: Mapping[str, Reading]
) -> Iterator[SetAside]:
    unread = [path for path in roles if path not in readings and suffix_of(path) in BY_SUFFIX]
    lines = dict(zip(unread, files.filled_lines(unread), strict=True))
    for path, role in roles.items():
        if isinstance(reading := readings.get(path), Generated):
            yield SetAside(printable(path), "generated", reading.lines)
        elif path in lines:
            yield SetAside(printable(path), role, lines[path])
