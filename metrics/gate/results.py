"""What a gate yields, field for field as its JSON shows it."""

from dataclasses import dataclass
from typing import Literal

from metrics.history.worsened import WorsenedFunction
from metrics.source.facts import COMPLEXITY_LIMIT
from metrics.source.results import OtherLanguage, Unparsed

STAGED = "staged"
_SMALL_FIX = 3

Rule = Literal["over-threshold", "more-complex", "new-clone"]
Verdict = Literal["passed", "failed", "not_measured"]


@dataclass(frozen=True)
class Check:
    """One figure of a branch, against its limit."""

    figure: str
    base: float | None
    head: float | None
    limit: float | None
    verdict: Verdict | Literal["no_limit"]


@dataclass(frozen=True)
class FunctionLimits:
    """The limits on a single function or clone. `threshold` is the top complexity that passes."""

    threshold: int = COMPLEXITY_LIMIT
    max_complexity_rise: int = 15
    max_complexity_growth: float = 0.2
    max_clone_lines: int = 25

    def rise_allowed(self, complexity: int) -> int:
        """How many branches a function above the threshold may gain in one change."""
        share = int(round(self.max_complexity_growth * complexity, 6))
        return min(max(share, _SMALL_FIX), self.max_complexity_rise)


@dataclass(frozen=True)
class Violation:
    """A function or a clone past a limit. With the reason of a `waiver`, it fails nothing."""

    rule: Rule
    path: str
    line: int
    last_line: int
    function: str
    reason: str
    complexity: int | None = None
    waiver: str | None = None


@dataclass(frozen=True)
class Gate:
    """A gate's result. Paths are within `folder`.

    `set_aside` has the files that count in the base, and are no source in the head. `unparsed` and
    `other_languages` have what the change adds that was not read. `settings` names their file.
    """

    base: str
    head: str
    verdict: Verdict
    reason: str | None
    checks: tuple[Check, ...]
    functions: tuple[WorsenedFunction, ...]
    set_aside: tuple[str, ...]
    warnings: tuple[str, ...]
    violations: tuple[Violation, ...]
    function_limits: FunctionLimits | None
    unparsed: tuple[Unparsed, ...]
    other_languages: tuple[OtherLanguage, ...]
    settings: str | None
    base_name: str
    folder: str
    changed: tuple[str, ...]
