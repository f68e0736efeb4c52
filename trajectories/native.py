"""Longwatch's own format: trajectory.yaml beside specs, tests, starter code and solutions."""

import re
import shlex
import unicodedata
from collections.abc import Iterator
from itertools import filterfalse
from pathlib import Path
from typing import Annotated

from pathspec import GitIgnoreSpec
from pydantic import AfterValidator, Field, WithJsonSchema

from trajectories.errors import TrajectoryError
from trajectories.layout import checked_name, missing_parts, optional_folder, read_spec
from trajectories.model import SUITE_TIMEOUT, Checkpoint, TestsRun, Trajectory
from trajectories.needles import Needle, undeclared
from trajectories.reading import InnerPath, Package, Seconds, Section, Words, known_format, suggest
from trajectories.suites import HISTORY_FILE, Suite, read_counted
from trajectories.yaml_file import read_yaml
from workspaces.files import files_under
from workspaces.runtimes.python.requirements import is_plain
from workspaces.runtimes.registry import RUNTIMES, RuntimeName

FILE_NAME = "trajectory.yaml"

_NUMBER_OR_TEXT = WithJsonSchema({"type": ["number", "string"]})
_OWN_FOLDERS = ("tests", "solutions", "replays")
_BLACK_BOX_KEYS = {"start", "test_dependencies", "needles", "not_in_specs", "retires"}
_SUITE_KEYS = {"packages", "suite_timeout"}
_TEST_NAME = re.compile(r"test_checkpoint_(\d+)\.py::.+")


def _minor_version(version: str) -> str:
    if not re.fullmatch(r"3\.\d+", version):
        raise ValueError(f"'{version}' must be a version such as 3.12")
    return version


def _test_name(name: str) -> str:
    if not _TEST_NAME.fullmatch(name := name.removeprefix("tests/")):
        raise ValueError(f"'{name}' must name a test, as in test_checkpoint_1.py::test_add")
    return name


def _command(line: str) -> str:
    if not shlex.split(line):
        raise ValueError("this is empty. Write a command, such as node cli.js")
    return line


def _patterns(lines: tuple[str, ...]) -> tuple[str, ...]:
    GitIgnoreSpec.from_lines(lines)
    return lines


class _Step(Section):
    """A checkpoint. The Nth has the files that are named checkpoint_N."""

    title: str = Field(description="A name for the checkpoint, for readers of this file.")
    timeout: Seconds | None = Field(
        default=None, description="Seconds for each test. By default, the trajectory's."
    )
    include_prior_tests: bool = Field(
        default=True, description="Whether the earlier checkpoints' tests run too."
    )
    removes: tuple[InnerPath, ...] = Field(
        default=(), description="Paths that this step of the reference solution deletes."
    )
    changes_behaviour: bool = Field(
        default=True, description="False for a step whose tests the reference before it may pass."
    )
    retires: tuple[Annotated[str, AfterValidator(_test_name)], ...] = Field(
        default=(),
        description="Earlier tests that stop counting, such as test_checkpoint_1.py::test_add.",
    )
    packages: tuple[str, ...] = Field(
        default=(),
        description="With a suite: the exact packages for it, in place of those that it declares.",
    )
    suite_timeout: Seconds = Field(
        default=SUITE_TIMEOUT, description="With a suite: seconds for all of its tests."
    )


class _Suite(Section):
    """The project's own tests, as the hidden ones."""

    folder: InnerPath | None = Field(
        default=None, description="The project's folder in the starter. By default, its top."
    )
    files: Annotated[Words, AfterValidator(_patterns)] | None = Field(
        default=None,
        description="Its tests and their configuration, as in a .gitignore. By default, the "
        "runtime's.",
    )
    test: str | None = Field(
        default=None,
        description="A shell line that runs them and writes JUnit XML. By default, the runtime "
        "runs them.",
    )
    published_as: Words = Field(
        default=(), description="The project's names on package indexes, which the relay refuses."
    )


class TrajectoryFile(Section):
    """A trajectory.yaml: a specification's checkpoints, and how to test them."""

    format: Annotated[int, AfterValidator(known_format)] = Field(
        description="The version of this file's format: 1."
    )
    name: str | None = Field(
        default=None, description="Its name in runs. By default, the folder's."
    )
    description: str = Field(default="", description="What `longwatch list` says about it.")
    entry_file: InnerPath | None = Field(
        default=None, description="The program's main file. Only a suite needs none."
    )
    runtime: RuntimeName = Field(default="python", description="The language of the solution.")
    setup: str | None = Field(
        default=None, description="A shell line that builds the solution before its tests run."
    )
    start: Annotated[str, AfterValidator(_command)] | None = Field(
        default=None, description="The command that starts the program. By default, the runtime's."
    )
    suite: _Suite | None = Field(
        default=None, description="Grade with the project's own tests, and no black-box ones."
    )
    python: Annotated[str, AfterValidator(_minor_version), _NUMBER_OR_TEXT] | None = Field(
        default=None, description="A version such as 3.12. By default, Longwatch's own."
    )
    timeout: Seconds = Field(default=30, description="Seconds for each test.")
    test_dependencies: tuple[Package, ...] = Field(
        default=(), description="Packages for the tests, beside pytest. Pin them."
    )
    programs: tuple[str, ...] = Field(
        default=(),
        description="Programs that the tests call. If one is missing, nothing is measured.",
    )
    marker: Annotated[str, Field(min_length=16)] | None = Field(
        default=None,
        description="Text that asks to be kept out of training data. Lines with it stay out of "
        "prompts.",
    )
    not_in_specs: tuple[str, ...] = Field(
        default=(),
        description="Flags and keys in the tests that `check` should not look for in the specs.",
    )
    tests_run: TestsRun = Field(
        default="alone",
        description="Whether tests may run during the next turn (in_order), or side by side too.",
    )
    needles: dict[Annotated[str, Field(pattern=r"^\w+$")], Needle] = Field(
        default_factory=dict,
        description="Values that each trial draws anew, so that a memorised solution fails.",
    )
    checkpoints: tuple[_Step, ...] = Field(
        min_length=1, description="The first specification and each amendment, in order."
    )


def load_native(folder: Path) -> Trajectory:
    file = read_yaml(folder / FILE_NAME, TrajectoryFile)
    names = [f"checkpoint_{number}" for number in range(1, len(file.checkpoints) + 1)]
    missing = missing_parts(folder, names, file.marker, has_suite=file.suite is not None)
    if problems := [*missing, *_problems(folder, file), *_grading_problems(folder, file)]:
        raise TrajectoryError(*problems)
    name = unicodedata.normalize("NFC", file.name or folder.name)
    return Trajectory(
        name=checked_name(name, folder / FILE_NAME),
        description=" ".join(file.description.split()),
        folder=folder,
        format="longwatch",
        entry_file=file.entry_file or _top_file(folder / "starter", file.runtime),
        checkpoints=tuple(_checkpoint(folder, file, n, name) for n, name in enumerate(names, 1)),
        python=file.python,
        test_dependencies=file.test_dependencies,
        starter=optional_folder(folder / "starter"),
        marker=file.marker,
        tests_run=file.tests_run,
        not_in_specs=file.not_in_specs,
        needles=file.needles,
        runtime=file.runtime,
        setup=file.setup,
        start=file.start,
        suite=_suite(file.suite, file.runtime) if file.suite else None,
        history=history if (history := folder / HISTORY_FILE).is_file() else None,
    )


def _suite(section: _Suite, runtime: RuntimeName) -> Suite:
    files = section.files or RUNTIMES[runtime].test_files
    return Suite(files, section.folder or "", section.test, section.published_as)


def _top_file(starter: Path, runtime: RuntimeName) -> str:
    """A file by which the project's folder is known when it is handed in."""
    marks = [name for name in RUNTIMES[runtime].manifests if (starter / name).is_file()]
    paths = (path.relative_to(starter).as_posix() for path in files_under(starter))
    return marks[0] if marks else min(paths, key=lambda path: (path.count("/"), path[0] == "."))


def _grading_problems(folder: Path, file: TrajectoryFile) -> Iterator[str]:
    place, where = folder / FILE_NAME, "with" if file.suite else "without"
    given = file.model_fields_set.union(*(step.model_fields_set for step in file.checkpoints))
    for key in sorted(given & (_BLACK_BOX_KEYS if file.suite else _SUITE_KEYS)):
        yield f"{place}: `{key}` has no effect {where} a `suite`. Drop it."
    if file.suite:
        yield from _suite_problems(folder, file, file.suite)
    elif not file.entry_file:
        yield f"{place}: the key 'entry_file' is missing. Add it, or a `suite`."


def _suite_problems(folder: Path, file: TrajectoryFile, suite: _Suite) -> Iterator[str]:
    place = folder / FILE_NAME
    if not files_under(folder / "starter" / (suite.folder or "")):
        yield f"{folder / 'starter'}: the project is missing. Put it here."
    if file.runtime == "other" and not suite.test:
        yield f"{place}: this runtime cannot run tests by itself. Give the `suite` a `test` line."
    pins = [pin for step in file.checkpoints for pin in step.packages]
    is_valid = is_plain if file.runtime == "python" else re.compile(r"@?[^@\s]+@\S+").fullmatch
    for pin in filterfalse(is_valid, pins):
        yield f"{place}: '{pin}' is no package. Write it as httpx==0.28.1, or for Node as ms@2.1.3."


def _problems(folder: Path, file: TrajectoryFile) -> Iterator[str]:
    count = len(file.checkpoints)
    if (unlisted := folder / f"checkpoint_{count + 1}.md").exists():
        yield f"{unlisted}: {FILE_NAME} lists only {count} checkpoints. List or remove it."
    for number, step in enumerate(file.checkpoints, 1):
        for test in step.retires:
            if int(_TEST_NAME.sub(r"\1", test)) >= number:
                yield (
                    f"{folder / FILE_NAME}: checkpoint {number} retires {test}, which is no "
                    "earlier test. Retire it at a later checkpoint."
                )
    # Without `needles:`, and in starter code, what looks like a placeholder may be only text.
    parts = [*folder.glob("checkpoint_*.md"), *(folder / name for name in _OWN_FOLDERS)]
    for part in sorted(parts) if file.needles else ():
        for path, line, name in undeclared(part, file.needles):
            yield f"{path}:{line}: there is no needle '{name}'. {suggest(name, file.needles)}"


def _checkpoint(folder: Path, file: TrajectoryFile, number: int, name: str) -> Checkpoint:
    step, solution = file.checkpoints[number - 1], folder / "solutions" / name
    # A clean-up may leave the code as it is, and git keeps no empty folder.
    is_solved = solution.is_dir() or (file.suite and not step.changes_behaviour)
    return Checkpoint(
        number=number,
        name=name,
        spec=read_spec(folder, name, file.marker),
        test_timeout=step.timeout or file.timeout,
        includes_earlier_tests=step.include_prior_tests,
        solution=solution if is_solved else None,
        removes=step.removes,
        programs=file.programs,
        retires=step.retires,
        changes_behaviour=step.changes_behaviour,
        tests=optional_folder(folder / "tests" / name) if file.suite else None,
        counted=read_counted(folder / "tests" / f"{name}.json") if file.suite else None,
        packages=step.packages,
        suite_timeout=step.suite_timeout,
    )
