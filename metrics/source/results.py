"""What measuring a tree yields."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Skipped:
    """A file that is in no figure. `lines` counts those that are not blank, where it is known."""

    path: str
    reason: str
    lines: int | None
    is_test: bool


@dataclass(frozen=True)
class Finding:
    """Lines that count towards verbosity, or a function that counts towards erosion."""

    path: str
    line: int
    rule: str
    reason: str


@dataclass(frozen=True)
class Measurement:
    """A ratio is None when there is nothing to divide by. Its two counts are kept beside it."""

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
