"""The list of what a shared report may show.

Numbers are always shown. Text, and a nested record, are shown only where they are listed here, so
a new field is withheld until someone decides otherwise.
"""

from typing import Literal

from metrics.history import results as history
from metrics.history.footprint import Footprint
from metrics.history.lineage import Rework
from metrics.source.results import Figures, OtherLanguage, Unparsed
from metrics.stats.estimates import Estimate
from runner.scoring import audit_results as audit
from runner.scoring import comparison_results as comparison
from runner.scoring import plan_results as plan
from runner.scoring import run_results as run
from runner.scoring import vigilance_results as vigilance
from runner.store.extensions import Extension
from runner.store.manifest import Imported

# `shown` is as it is, and `dropped` is empty. The others are names, which `sharing` makes safe.
Rule = Literal[
    "shown", "dropped", "agent", "model", "version", "arm", "guard", "python", "side",
    "test", "defect", "file", "folder", "function",
]  # fmt: skip


def _shown(fields: str = "", **others: Rule) -> dict[str, Rule]:
    return {**dict.fromkeys(fields.split(), "shown"), **others}


_TESTS: dict[str, Rule] = dict.fromkeys(
    ("failed", "regressed", "newly_regressed", "broken_by_plants"), "test"
)
# These hold only numbers, our own sentences, and records that are listed too.
_PLAIN: tuple[type, ...] = (
    *(Estimate, Rework, Figures, Footprint, history.Rates),
    *(run.Count, run.TokenCounts, run.Summary, run.Repeats, run.Horizon),
    run.Assessment,
)
FIELDS: dict[type, dict[str, Rule]] = {
    **{record: {} for record in _PLAIN},
    run.RunReport: _shown("isolation config_hash", agent="agent", model="model"),
    run.ModelShare: _shown(model="model"),
    run.StartRow: _shown("trajectory commit", skipped="dropped"),
    run.CheckpointRow: _shown(
        "trajectory status tests stop_reason cost_source commit phase energy_counter",
        **_TESTS,
        agent_version="version",
        served_model="model",
        skipped="dropped",
        changed_files="dropped",
    ),
    run.SnapshotFigures: _shown("commit"),
    run.FollowUp: _shown("commit stop_reason", fixed="test", broke="test"),
    run.FollowUpTotals: _shown("changes"),
    run.PhaseFigures: _shown("phase metrics"),
    Extension: _shown("kind was trajectories", arms="arm"),
    run.Decay: _shown("verdict over"),
    run.Depreciation: _shown("trajectory"),
    run.Standing: _shown("trajectory"),
    run.Sources: _shown("tests code usage"),
    run.Statistics: _shown("pass_rate metrics"),
    run.Aggregate: _shown("source by_trajectory"),
    Imported: _shown("harness conditions settings notes"),
    vigilance.Vigilance: _shown("weights verdicts"),
    vigilance.TrialScore: _shown("trajectory"),
    vigilance.DefectRow: _shown("trajectory severity verdict led_by", id="defect")
    | dict.fromkeys(("kind", "reason", "way", "path", "function"), "dropped"),
    comparison.Comparison: _shown("primary verdict under_test"),
    comparison.Arm: _shown(
        "isolation config_hash", name="arm", folder="arm", agent="agent", model="model"
    ),
    comparison.Difference: _shown("metric verdict source by_trajectory"),
    comparison.NextStep: _shown(),
    comparison.InheritanceCost: _shown("metric verdict", arm="arm", reference_arm="arm"),
    comparison.Ranking: _shown("primary under_test", groups="arm"),
    plan.PlanReport: _shown(
        "name hash primary verdict", control="arm", groups="arm", waiting="arm"
    ),
    plan.BarResult: _shown("metric kind side level verdict", arm="arm"),
    audit.AuditReport: _shown(
        "repository commit isolation weights scored score_interval", environment="python"
    ),
    audit.AuditedDefect: _shown(
        "id kind severity verdict advice first_stage site defect",
        test="dropped",
        test_path="dropped",
        caught_by="guard",
        guards="guard",
        path="dropped",
        function="dropped",
    ),
    audit.CellRow: _shown("outcome", reason="dropped", output="dropped"),
    audit.GuardRow: _shown(
        "stage status catches unique_catches would_catch", name="guard", output="dropped"
    ),
    audit.SinceBaseline: _shown("commit"),
    audit.VerdictChange: _shown("id was now was_stage now_stage"),
    Unparsed: _shown(path="file"),
    OtherLanguage: _shown("language"),
    history.History: _shown("repository analyser sample languages", host="dropped"),
    history.Clone: _shown(),
    history.Copy: _shown(path="file", function="function"),
    history.Folder: _shown(path="folder"),
    history.Point: _shown("sha date compared_with", tag="dropped"),
    history.Hotspot: _shown(path="file", function="function"),
    history.Money: _shown("assumption"),
    history.Split: _shown("caveat"),
    history.Side: _shown(name="side"),
    history.PanelComparison: _shown("figure"),
}
# The same for the values that fill a Sentence, by their names in its template.
VALUES = _shown(
    "trajectory sha field note python wanted_python",
    agent="agent",
    other_agent="agent",
    other_model="model",
    arm="arm",
    control="arm",
    guard="guard",
    side="side",
    model="model",
    asked_model="model",
)
