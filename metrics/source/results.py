"""What measuring a tree yields. Fields with a default are absent from older runs."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Skipped:
    """A file that is in no figure. `lines` counts those that are not blank, where it is known.

    `line` is where reading failed, and `share` is the file's part of the source, or of the tests.
    """

    path: str
    reason: str
    lines: int | None
    is_test: bool
    line: int | None = None
    share: float | None = None


@dataclass(frozen=True)
class Unparsed:
    """A source file that was measured around some `lines`, of which the first is `line`.

    Of most such lines only a word or two were passed over. `whole_lines` counts the others.
    """

    path: str
    line: int
    lines: int
    whole_lines: int


@dataclass(frozen=True)
class OtherLanguage:
    """Source in a language that the analyser does not read, with its lines that are not blank."""

    language: str
    files: int
    lines: int


@dataclass(frozen=True)
class SetAside:
    """A file that is `vendored`, `generated` or `excluded`, with its lines that are not blank."""

    path: str
    kind: str
    lines: int


@dataclass(frozen=True)
class Finding:
    """Lines that count towards verbosity, or a function that counts towards erosion."""

    path: str
    line: int
    rule: str
    reason: str
    last_line: int | None = None
    function: str | None = None


@dataclass(frozen=True)
class Figures:
    """The figures of some files.

    Worn lines are those in an eroded function or a finding of verbosity. The rest are sound.
    """

    files: int
    sloc: int
    erosion: float | None
    cognitive_erosion: float | None
    verbosity: float | None
    sound_share: float | None
    maintainability: float | None
    mass: float
    eroded_mass: float
    clone_lines: int
    pattern_lines: int
    verbose_lines: int
    worn_lines: int


@dataclass(frozen=True)
class ScbCheck:
    """What scb-check itself says, or the `reason` why it says nothing."""

    version: str
    verbosity: float | None = None
    erosion: float | None = None
    reason: str | None = None


@dataclass(frozen=True)
class Measurement:
    """The figures and findings of a tree.

    A ratio is None when there is nothing to divide by. Its two counts are kept beside it.
    """

    profile: str
    analyser: str
    files: int
    sloc: int
    test_sloc: int | None
    erosion: float | None
    cognitive_erosion: float | None
    verbosity: float | None
    maintainability: float | None
    mass: float
    eroded_mass: float
    clone_lines: int
    pattern_lines: int
    verbose_lines: int
    skipped: tuple[Skipped, ...]
    findings: tuple[Finding, ...]
    sound_share: float | None = None
    worn_lines: int | None = None
    languages: dict[str, Figures] = field(default_factory=dict, hash=False)
    set_aside: tuple[SetAside, ...] = ()
    scb_check: ScbCheck | None = None
    unparsed: tuple[Unparsed, ...] = ()
    other_languages: tuple[OtherLanguage, ...] = ()
