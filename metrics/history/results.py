"""What a history yields, field for field as its JSON shows it. None means "not known"."""

from dataclasses import dataclass

from metrics.history.lineage import Rework
from metrics.source.results import Figures, OtherLanguage, Skipped, Unparsed
from metrics.stats.estimates import Estimate


@dataclass(frozen=True)
class Point:
    """One commit. `reason` says why it has no figures.

    The `_added` fields are since `compared_with`: its parent or, in a sample, the one before.
    They leave out files that changed in layout alone, and `layout_shift` is what those did to the
    sound share. `lines_written` counts new or rewritten source lines, if any source was edited.
    """

    sha: str
    date: str
    author: str
    subject: str
    tag: str | None
    on_main_line: bool
    compared_with: str | None
    skipped: tuple[Skipped, ...]
    reason: str | None = None
    sloc: int | None = None
    test_sloc: int | None = None
    erosion: float | None = None
    verbosity: float | None = None
    sound_share: float | None = None
    maintainability: float | None = None
    eroded_mass: float | None = None
    clone_lines: int | None = None
    worn_lines: int | None = None
    sloc_added: int | None = None
    worn_lines_added: int | None = None
    eroded_mass_added: float | None = None
    lines_written: int | None = None
    layout_shift: float = 0
    unparsed_lines: int = 0


@dataclass(frozen=True)
class Rates:
    """The slope of the sound share, over a `span` of so many commits. Below zero, it is wearing."""

    per_hundred_commits: Estimate
    per_year: Estimate
    span: int = 0


@dataclass(frozen=True)
class Hotspot:
    """An eroded function. Its `weight` is its mass, times the commits that changed it."""

    path: str
    line: int
    last_line: int
    function: str
    complexity: int
    sloc: int
    commits: int
    weight: float


@dataclass(frozen=True)
class Copy:
    path: str
    line: int
    last_line: int
    function: str


@dataclass(frozen=True)
class Clone:
    """A statement with its copies, of which `places` has the first few.

    `sloc` counts the lines of all the copies, and `commits` those that changed any.
    """

    copies: int
    sloc: int
    commits: int
    places: tuple[Copy, ...]


@dataclass(frozen=True)
class Folder:
    """The wear in a folder, less that of the folders in it that have a row of their own."""

    path: str
    files: int
    sloc: int
    worn_lines: int
    sound_share: float | None
    eroded_mass: float
    clone_lines: int


@dataclass(frozen=True)
class Side:
    """One side of a split. Sums and shares are over the `compared` commits, which edit source.

    `wear_per_line` is the net change in worn lines, divided by the lines written.
    """

    name: str
    commits: int
    early_rework: Rework | None
    rate: Rates | None
    compared: int = 0
    sloc_added: int | None = None
    worn_lines_added: int | None = None
    eroded_mass_added: float | None = None
    share_adding_wear: float | None = None
    lines_written: int | None = None
    wear_per_line: Estimate | None = None


@dataclass(frozen=True)
class Split:
    """Two groups of commits. `difference` is the first one's wear per line, less the second's."""

    caveat: str
    sides: tuple[Side, Side]
    bots: Side | None = None
    difference: Estimate | None = None
    warnings: tuple[str, ...] = ()


@dataclass(frozen=True)
class PanelComparison:
    """One figure of the last commit, beside the panel of packages."""

    figure: str
    value: float
    panel_median: float
    packages: int
    packages_better: int


@dataclass(frozen=True)
class Money:
    assumption: str
    worn_now: float
    added: float


@dataclass(frozen=True)
class History:
    """A repository's figures over time.

    `first` and `last` are the oldest and the newest commit that have figures. `peak` is the last
    commit at which the sound share was highest, once there was much code. `host` is the
    repository's address on the web.
    """

    repository: str
    folder: str
    analyser: str
    sample: str | None
    complete: bool
    warnings: tuple[str, ...]
    first: Point | None
    last: Point | None
    peak: Point | None
    languages: dict[str, Figures]
    rate: Rates
    rework_days: float
    early_rework: Rework
    costliest: tuple[Point, ...]
    hotspots: tuple[Hotspot, ...]
    split: Split | None
    panel: tuple[PanelComparison, ...]
    money: Money | None
    commits: tuple[Point, ...]
    clones: tuple[Clone, ...] = ()
    folders: tuple[Folder, ...] = ()
    unparsed: tuple[Unparsed, ...] = ()
    other_languages: tuple[OtherLanguage, ...] = ()
    host: str | None = None
