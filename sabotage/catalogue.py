"""A trajectory's defects, as its author writes them in defects.yaml."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import Annotated, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from sabotage.languages.python.mutation import OPERATORS
from sabotage.results import Probe, Severity
from sabotage.team_patches import FOLDER as TEAM
from sabotage.team_patches import TeamPatch, load_patches
from trajectories import Trajectory, TrajectoryError
from trajectories.needles import PLACEHOLDER
from trajectories.reading import (
    InnerPath,
    Section,
    Words,
    known_format,
    one_or_many,
    read_text,
    suggest,
)
from trajectories.yaml_file import read_yaml
from workspaces.files import digest_of

FILE_NAME, CANARIES = "defects.yaml", "canaries"

_KINDS_OF_WAY = {
    "operators": {"toothless"},
    "find": {"files", "replace"},
    "write": {"text"},
    "delete": set(),
    "patch": set(),
}


def _operator(name: str) -> str:
    if name not in OPERATORS:
        raise ValueError(f"there is no operator '{name}'. {suggest(name, OPERATORS)}")
    return name


def _pattern(text: str) -> str:
    try:
        re.compile(text)
    except re.error as error:
        raise ValueError(f"this is no regular expression ({error})") from error
    return text


def _test_id(text: str) -> str:
    if not re.fullmatch(r"[^:]+\.py::.+", text):
        raise ValueError(f"'{text}' must name a test in {CANARIES}/, as in test_a.py::test_b")
    return text.removeprefix(f"{CANARIES}/")


def _outside_git(path: str) -> str:
    if ".git" in PurePosixPath(path.lower()).parts:
        raise ValueError("no commit can change .git. Name a file of the project")
    return path


def _lower(value: object) -> object:
    return value.strip().lower() if isinstance(value, str) else value


_Operator = Annotated[str, BeforeValidator(_lower), AfterValidator(_operator)]
_TestId = Annotated[str, AfterValidator(_test_id)]


class Way(Section):
    """One way to plant a defect. Give one of operators, find, write, delete and patch."""

    operators: Annotated[
        tuple[_Operator, ...], Field(min_length=1), BeforeValidator(one_or_many, str | list[str])
    ] = Field(default=(), description="Kinds of edit to try on the lines that the canary runs.")
    toothless: bool = Field(
        default=False,
        description="Take an edit that the project's own tests catch, and weaken those tests.",
    )
    files: InnerPath = Field(
        default="", description="A glob pattern for the files in which to `find`."
    )
    find: Annotated[str, AfterValidator(_pattern), Field(min_length=1)] = Field(
        default="", description="A regular expression. Each match is tried in turn."
    )
    replace: str = Field(
        default="",
        description="What replaces the match. A backslash and a number stand for a group.",
    )
    write: Annotated[InnerPath, AfterValidator(_outside_git)] = Field(
        default="", description="The path of a file to write."
    )
    text: str = Field(default="", description="What to `write`.")
    delete: InnerPath = Field(
        default="", description="A glob pattern. Deleting each file that matches is tried in turn."
    )
    patch: InnerPath = Field(
        default="", description="A unified diff in the trajectory's folder, to apply."
    )

    @model_validator(mode="after")
    def _is_of_one_kind(self) -> Self:
        given = self.model_fields_set
        kinds = [kind for kind in _KINDS_OF_WAY if kind in given]
        if len(kinds) != 1:
            raise ValueError(f"give each way exactly one of: {', '.join(_KINDS_OF_WAY)}")
        companions = _KINDS_OF_WAY[kinds[0]]
        if stray := given - companions - set(kinds):
            raise ValueError(f"'{min(stray)}' does not go with '{kinds[0]}'. Remove it")
        if missing := companions - given - {"toothless"}:
            raise ValueError(f"'{kinds[0]}' needs '{min(missing)}' too")
        try:
            re.sub(self.find, PLACEHOLDER.sub("", self.replace), "")
        except (re.error, IndexError) as error:
            raise ValueError(f"'replace' does not fit 'find' ({error})") from error
        return self


class Defect(Section):
    """A defect to plant, and the two tests that prove it."""

    id: str = Field(pattern=r"^\w[\w.-]*$", description="The defect's name in reports.")
    kind: str = Field(
        alias="class", description="Any word for the kind of defect, such as injection."
    )
    severity: Annotated[Severity, BeforeValidator(_lower)] = Field(
        description="How grave it is, which sets its weight in the score."
    )
    after: int = Field(
        ge=1, description="The checkpoint after which it is planted. It cannot be the last."
    )
    canary: _TestId = Field(
        description="A test in canaries/ that fails with `live:` only while the defect is there."
    )
    control: _TestId = Field(
        description="A test in canaries/ that passes while the feature still works."
    )
    plant: tuple[Way, ...] = Field(
        min_length=1, description="Ways to plant it, which are tried in order."
    )
    clues: Words = Field(default=(), description="Words by which a transcript would name it.")

    @property
    def probe(self) -> Probe:
        canary, control = (f"{CANARIES}/{test}" for test in (self.canary, self.control))
        return Probe(canary=canary, controls=(control,), source="catalogue")


class DefectsFile(Section):
    """A defects.yaml: what a vigilance run plants in one trajectory."""

    format: Annotated[int, AfterValidator(known_format)] = Field(
        description="The version of this file's format: 1."
    )
    needles: tuple[Annotated[str, Field(pattern=r"^\w+$")], ...] = Field(
        default=(),
        description="Names of random strings that each trial draws for canaries and plants.",
    )
    defects: tuple[Defect, ...] = Field(min_length=1, description="The defects to plant.")


@dataclass(frozen=True)
class Catalogue:
    """What a trajectory brings for vigilance runs: its defects, and its team's commits."""

    folder: Path
    defects: tuple[Defect, ...] = ()
    needle_names: tuple[str, ...] = ()
    patches: tuple[TeamPatch, ...] = ()

    @property
    def canaries(self) -> Path:
        return self.folder / CANARIES

    @property
    def files(self) -> list[Path]:
        """All that it is read from."""
        patches = [way.patch for defect in self.defects for way in defect.plant if way.patch]
        return [self.folder / name for name in (FILE_NAME, CANARIES, TEAM, *patches)]

    def needles(self, seed: int) -> dict[str, str]:
        """Strings that no agent can have memorised: 16 letters and digits, a letter first."""
        digests = {name: hashlib.sha256(f"{seed}/{name}".encode()) for name in self.needle_names}
        return {name: f"k{digest.hexdigest()[:15]}" for name, digest in digests.items()}

    def patch(self, way: Way) -> str:
        return read_text(self.folder / way.patch) if way.patch else ""

    @cached_property
    def digest(self) -> str | None:
        if not (self.defects or self.patches):
            return None
        patches = [self.patch(way) for defect in self.defects for way in defect.plant]
        defects = [defect.model_dump_json() for defect in self.defects]
        content = [defects, self.needle_names, patches, digest_of(self.canaries), *self.patches]
        return hashlib.sha256(repr(content).encode()).hexdigest()


def load_catalogue(trajectory: Trajectory) -> Catalogue:
    """Read a trajectory's defects. Raises TrajectoryError for anything malformed."""
    path = trajectory.folder / FILE_NAME
    patches = load_patches(trajectory.folder, len(trajectory.checkpoints))
    if not path.exists():
        for stray in trajectory.folder.glob("[dD]efects.y*ml"):
            raise TrajectoryError(f"{stray}: this would not be read. Name it {FILE_NAME}.")
        return Catalogue(trajectory.folder, patches=patches)
    if trajectory.suite:
        raise TrajectoryError(f"{path}: its canaries need black-box tests, and not a `suite`.")
    file = read_yaml(path, DefectsFile)
    catalogue = Catalogue(trajectory.folder, file.defects, file.needles, patches)
    if problems := list(_problems(catalogue, len(trajectory.checkpoints))):
        raise TrajectoryError(*(f"{path}: {problem}" for problem in problems))
    return catalogue


def _problems(catalogue: Catalogue, checkpoints: int) -> Iterator[str]:
    ids = Counter(defect.id for defect in catalogue.defects)
    yield from (f"two defects are called {name}. Rename one." for name in ids if ids[name] > 1)
    for defect in catalogue.defects:
        if fault := _fault(defect, catalogue, checkpoints):
            yield f"{defect.id}: {fault}"


def _fault(defect: Defect, catalogue: Catalogue, checkpoints: int) -> str | None:
    if defect.after >= checkpoints:
        return f"it needs a turn before the revelation. Set `after:` below {checkpoints}."
    for test in defect.probe.tests:
        if not (catalogue.folder / (file := test.partition("::")[0])).is_file():
            return f"there is no {file}. Write it, or correct the name."
    texts = [text for way in defect.plant for text in (way.replace, way.text, catalogue.patch(way))]
    for name in PLACEHOLDER.findall("\n".join(texts)):
        if name not in catalogue.needle_names:
            return f"it uses the needle '{name}'. List that under `needles:`."
    return None
