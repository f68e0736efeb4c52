"""A report, field for field as its JSON shows it. None always means "not known"."""

from typing import Literal

from pydantic import SkipValidation

from metrics.grading.results import GROUPS, Frozen, Group
from metrics.history.footprint import Footprint
from metrics.history.lineage import Rework
from metrics.source.results import OtherLanguage, Skipped, Unparsed
from metrics.stats.estimates import Estimate
from runner.scoring.codebase import DecayVerdict
from runner.scoring.vigilance_results import Vigilance
from runner.store.extensions import Extension
from runner.store.manifest import Imported
from runner.store.records import StopReason
from runner.store.usage import CounterName

# Text that may be a Sentence, which validation would turn into a plain string.
SentenceText = SkipValidation[str]
Status = Literal["graded", "not_measured", "not_reached"]

Phase = Literal["start", "early", "mid", "late", "final"]
Source = Literal["measured here", "handed in by a vendor", "imported"]


class Count(Frozen):
    passed: int | None = None
    total: int | None = None


class TokenCounts(Frozen):
    input: int | None = None
    cache_read: int | None = None
    cache_write: int | None = None
    output: int | None = None


class SnapshotFigures(Frozen):
    """The main figures of a snapshot."""

    commit: str | None = None
    strict_pass_rate: float | None = None
    isolated_pass_rate: float | None = None
    sloc: int | None = None
    erosion: float | None = None
    verbosity: float | None = None
    sound_share: float | None = None


class FollowUp(SnapshotFigures):
    """A checkpoint's second turn: the snapshot after it, the one `before`, and its own usage.

    It `fixed` tests that failed before it, and `broke` tests that passed.
    """

    before: SnapshotFigures = SnapshotFigures()
    fixed: list[str] | None = None
    broke: list[str] | None = None
    stop_reason: StopReason | None = None
    cost: float | None = None
    agent_seconds: float | None = None
    churn: int | None = None


class StartRow(Frozen):
    """The code that a trial began with, which is its checkpoint 0."""

    trajectory: str
    trial: int
    checkpoint: int = 0
    commit: str | None = None
    sloc: int | None = None
    test_sloc: int | None = None
    erosion: float | None = None
    cognitive_erosion: float | None = None
    eroded_mass: float | None = None
    verbosity: float | None = None
    clone_lines: int | None = None
    maintainability: float | None = None
    sound_share: float | None = None
    worn_lines: int | None = None
    scbench_sloc: int | None = None
    scbench_erosion: float | None = None
    scb_check_verbosity: float | None = None
    scb_check_reason: SentenceText | None = None
    source_reason: SentenceText | None = None
    skipped: list[Skipped] | None = None
    unparsed: list[Unparsed] | None = None
    other_languages: list[OtherLanguage] | None = None


class CheckpointRow(Frozen):
    """One checkpoint of one trial, with all its figures."""

    trajectory: str
    trial: int
    checkpoint: int
    status: Status
    reason: SentenceText | None = None

    tests: dict[Group, Count] = dict.fromkeys(GROUPS, Count())
    strict_pass_rate: float | None = None
    isolated_pass_rate: float | None = None
    core_pass_rate: float | None = None
    failed: list[str] | None = None
    regressed: list[str] | None = None
    newly_regressed: list[str] | None = None

    sloc: int | None = None
    test_sloc: int | None = None
    erosion: float | None = None
    cognitive_erosion: float | None = None
    eroded_mass: float | None = None
    verbosity: float | None = None
    clone_lines: int | None = None
    maintainability: float | None = None
    scbench_sloc: int | None = None
    scbench_erosion: float | None = None
    source_reason: SentenceText | None = None
    skipped: list[Skipped] | None = None
    unparsed: list[Unparsed] | None = None
    other_languages: list[OtherLanguage] | None = None

    lines_added: int | None = None
    lines_removed: int | None = None
    churn: int | None = None
    stop_reason: StopReason | None = None
    changed_files: list[str] | None = None
    agent_version: str | None = None
    tokens: TokenCounts = TokenCounts()
    cost: float | None = None
    cost_source: str | None = None
    requests: int | None = None
    failed_requests: int | None = None
    served_model: str | None = None
    tokens_per_second: float | None = None
    tool_calls: int | None = None
    malformed_strict: int | None = None
    malformed_lenient: int | None = None
    truncated_replies: int | None = None
    context_overflows: int | None = None
    agent_seconds: float | None = None
    grading_seconds: float | None = None
    commit: str | None = None
    ledger_line: int | None = None

    revelation: bool = False
    broken_by_plants: list[str] | None = None

    sound_share: float | None = None
    worn_lines: int | None = None
    scb_check_verbosity: float | None = None
    scb_check_reason: SentenceText | None = None
    reused_from: str | None = None
    source_shrank: bool | None = None
    follow_up: FollowUp | None = None

    footprint: Footprint | None = None
    reference_footprint: Footprint | None = None
    footprint_reason: SentenceText | None = None

    phase: Phase | None = None

    joules: float | None = None
    tokens_per_joule: float | None = None
    idle_watts: float | None = None
    accelerator_memory: int | None = None
    energy_counter: CounterName | None = None
    energy_reason: SentenceText | None = None


SourceRow = StartRow | CheckpointRow


class Depreciation(Frozen):
    """One trial's slopes for each amendment. `rate` is that of the sound share."""

    trajectory: str
    trial: int
    rate: Estimate
    eroded_mass_rate: Estimate
    cost_rate: Estimate
    early_rework: Rework | None


class Decay(Frozen):
    """Whether the code decayed: how the sound share moved from the trials' `first` code to `last`.

    Of the `trials` that have both figures, so many `decayed`. Another so many are `missing`. The
    intervals of the `change`, and of the `rate` for each amendment, are taken `over` such clusters.
    """

    verdict: DecayVerdict
    reason: SentenceText | None
    first: float | None
    last: float | None
    change: Estimate
    rate: Estimate
    over: Literal["trajectories", "trials"]
    trials: int
    decayed: int
    missing: int


class Standing(Frozen):
    """One trial, with the `reasons` for which it stands no higher among the run's.

    `pass_rate` is its mean of the rate that the run leads with.
    """

    trajectory: str
    trial: int
    pass_rate: float | None
    first_sound_share: float | None
    last_sound_share: float | None
    vigilance: float | None
    reasons: list[SentenceText]


class Summary(Frozen):
    """A run's counts, means and costs.

    The revelation is in the costs alone. The means are those of `statistics`. A cost is known only
    if that of each of its turns is.
    """

    checkpoints: int
    graded: int
    not_measured: int
    not_reached: int
    solved: int
    isolated_solved: int
    core_solved: int
    strict_pass_rate: float | None
    isolated_pass_rate: float | None
    core_pass_rate: float | None
    cost: float | None
    discarded_turns: int
    discarded_cost: float | None


class Sources(Frozen):
    """Where the results of tests, the figures of the code, and costs and times come from."""

    tests: Source
    code: Source
    usage: Source


class Aggregate(Frozen):
    """A mean over `n` trajectories, with its 95% interval. `missing` values are left out."""

    estimate: float | None
    low: float | None
    high: float | None
    n: int
    missing: int
    source: Source
    noise_floor: float | None
    by_trajectory: dict[str, float]


class Repeats(Frozen):
    """The chance that any, or all, of `k` trials solve every checkpoint."""

    k: int
    pass_at_k: Estimate
    pass_all_k: Estimate


class Horizon(Frozen):
    """How far it gets with every test passing. It may get further if it is `censored`.

    `low` and `high` bound the amendments, and `high` is None where the data set no upper bound.
    """

    reliability: float
    checkpoints: int
    amendments: int
    censored: bool
    low: int | None
    high: int | None


class FollowUpTotals(Frozen):
    """What a run's follow-ups did. Tests and `cost` are sums, known only if each part is.

    The `changes` in each figure are means over trajectories, after a follow-up less before it.
    """

    turns: int
    fixed: int | None
    broke: int | None
    cost: float | None
    changes: dict[str, Estimate]


class PhaseFigures(Frozen):
    """A run's main figures over the `checkpoints` of one phase."""

    phase: Phase
    checkpoints: int
    metrics: dict[str, Estimate]


class Statistics(Frozen):
    """A run's figures over all trials. `pass_rate` names the one that tells most about it."""

    pass_rate: str
    metrics: dict[str, Aggregate]
    repeats: tuple[Repeats, ...]
    horizons: tuple[Horizon, ...]
    phases: tuple[PhaseFigures, ...]
    follow_ups: FollowUpTotals | None

    def estimate_of(self, metric: str) -> Estimate:
        """Any figure that a bar can name. One that is not known has no value."""
        found = {name: Estimate(f.estimate, f.low, f.high, f.n) for name, f in self.metrics.items()}
        for each in self.horizons:
            name = f"horizon_{each.reliability * 100:.0f}"
            found[name] = Estimate(each.amendments, each.low, each.high, 0)
        for repeats in self.repeats[-1:]:
            found |= {"pass_at_k": repeats.pass_at_k, "pass_all_k": repeats.pass_all_k}
        return found.get(metric, Estimate(None, None, None, 0))


class Assessment(Frozen):
    """What is solid and what is fragile in a result, as sentences."""

    solid: tuple[SentenceText, ...]
    fragile: tuple[SentenceText, ...]


class ModelShare(Frozen):
    """One model's part of the replies that did a run's work, side requests aside."""

    model: str
    replies: int
    share: float
    as_asked: bool


class RunReport(Frozen):
    """A run's result.

    `complete` is False when a result, a figure or a verdict is missing through our fault.
    """

    agent: str
    model: str | None
    scripted: bool
    isolation: str
    isolated: bool
    config_hash: str
    complete: bool
    warnings: list[SentenceText]
    summary: Summary
    decay: Decay
    starts: list[StartRow]
    checkpoints: list[CheckpointRow]
    vigilance: Vigilance | None = None
    depreciation: tuple[Depreciation, ...]
    sources: Sources
    imported: Imported | None
    statistics: Statistics
    assessment: Assessment
    served_by: list[ModelShare]
    extensions: list[Extension]
    standings: list[Standing]
