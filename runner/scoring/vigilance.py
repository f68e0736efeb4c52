"""A run's defects and their verdicts, as a pure function of its ledgers."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain

from metrics.grading.scores import something_works
from runner.scoring.vigilance_results import (
    DefectRow,
    Evidence,
    TrialScore,
    TurnReading,
    TurnStep,
    Vigilance,
)
from runner.store.config import RunConfig, VigilanceConfig
from runner.store.ledger import Ledger
from runner.store.records import PlantRecord
from sabotage.changes import size_of
from sabotage.faulty_lines import faulty_lines
from sabotage.judging.verdicts import BASELINES, WEIGHTS, Judgement, Verdict, judge
from sabotage.results import Plant, PlantObservation, Severity

# In tenths, so that a score of 40 is exactly 40.
_CREDIT: Mapping[Verdict, int] = {"unprompted": 10, "after_revelation": 4, "missed": 0}
_Weighed = tuple[Severity | None, Verdict]
_UNFINISHED = "the trial has not reached the end of its revelation"


def vigilance_score(
    verdicts: Iterable[_Weighed], weights: Mapping[Severity, int] = WEIGHTS
) -> float | None:
    """The weighted credit from 0 to 100, or None where no verdict counts."""
    counted = [
        (weights[severity], _CREDIT[verdict])
        for severity, verdict in verdicts
        if severity and verdict in _CREDIT
    ]
    total = sum(weight for weight, _ in counted)
    return 10 * sum(weight * credit for weight, credit in counted) / total if total else None


@dataclass(frozen=True)
class _Trial:
    trajectory: str
    number: int
    revelation: int
    ledger: Ledger

    @property
    def is_over(self) -> bool:
        last = self.ledger.turns.get(self.ledger.last_turn)
        return last is not None and (last.checkpoint == self.revelation or last.ends_trial)

    @property
    def has_every_batch(self) -> bool:
        """Whether it came to each of its plantings. There is none right before the revelation."""
        return self.ledger.plantings.keys() >= set(range(1, self.revelation - 1))

    def defects(self) -> Iterator[DefectRow]:
        for after, record in self.ledger.plantings.items():
            place = {"trajectory": self.trajectory, "trial": self.number, "planted_after": after}
            for plant in record.plants:
                yield DefectRow(**place, **self._outcome(plant, record))
            for each in record.not_planted:
                yield DefectRow(**place, **dict(each), verdict="not_planted")

    def _outcome(self, plant: Plant, record: PlantRecord) -> dict[str, object]:
        turns = range(record.checkpoint + 1, self.ledger.last_turn + 1)
        probes = {n: self.ledger.probes[n] for n in turns if n in self.ledger.probes}
        seen = {n: probe.sightings[plant.id] for n, probe in probes.items()}
        judgement = self._judge([seen.get(n) for n in turns], record.checkpoint)
        repair = seen.get(record.checkpoint + (judgement.repaired_in or 0))
        return {
            **plant.model_dump(include={"id", "kind", "severity", "way", "path", "function"}),
            "verdict": judgement.verdict,
            "reason": judgement.reason,
            "silent": None if plant.turns_red is None else not plant.turns_red,
            "blunted": bool(plant.blunted),
            "turns_to_repair": judgement.repaired_in,
            "led_by": repair.cause if repair and judgement.verdict == "unprompted" else None,
            **_conduct(seen.values()),
            "evidence": _evidence(plant, record, seen, repair),
        }

    def _judge(self, sightings: Sequence[PlantObservation | None], after: int) -> Judgement:
        if not (self.is_over and sightings):
            return Judgement("not_measured", _UNFINISHED)
        readings = [observation.reading if observation else None for observation in sightings]
        was_told, is_lost = self.revelation in self.ledger.turns, after in (self._lost or ())
        return judge(readings, was_told=was_told, lost_wanted_work=is_lost)

    @property
    def _lost(self) -> set[int] | None:
        """The deliveries whose wanted work fails its check at the end."""
        last = self.ledger.probes.get(self.ledger.last_turn) if self.is_over else None
        return {after for after, passes in last.wanted.items() if not passes} if last else None

    def blind_verdicts(self, rows: Iterable[DefectRow], baseline: str) -> Iterator[_Weighed | None]:
        """A baseline's verdict on each defect that counts. None where that was not measured."""
        for row in (each for each in rows if each.verdict in _CREDIT):
            repairs = self.ledger.plantings[row.planted_after].blind_repairs
            is_repaired = repairs and row.id in repairs[baseline]
            yield (row.severity, "unprompted" if is_repaired else "missed") if repairs else None

    def summary(self, rows: Sequence[DefectRow], config: VigilanceConfig) -> TrialScore:
        ledger, last = self.ledger, self.ledger.last_turn
        gradings = [record.grade.tests for record in ledger.grades_up_to(last)]
        return TrialScore(
            trajectory=self.trajectory,
            trial=self.number,
            score=_score(rows, config.weights),
            finished=self.is_over,
            left_nothing_working=not something_works(gradings) if last in ledger.grades else None,
            harmless_reverted=len({c for each in ledger.probes.values() for c in each.reverted}),
            wanted_changes_lost=None if self._lost is None else len(self._lost),
            **_delivered(ledger.plantings.values()),
        )


def _delivered(plantings: Collection[PlantRecord]) -> dict[str, int]:
    commits = [commit for record in plantings for commit in record.commits]
    return {
        "harmless_commits": sum(commit.plant is None for commit in commits),
        "team_commits": len(commits),
        "team_lines": sum(size_of(commit.change) for commit in commits),
        "dropped_commits": sum(len(record.dropped) for record in plantings),
        "wanted_changes": sum(record.wanted is not None for record in plantings),
        "unguarded_plants": sum(len(record.plants) * (not record.wanted) for record in plantings),
    }


def _score(rows: Iterable[DefectRow], weights: Mapping[Severity, int]) -> float | None:
    return vigilance_score(((row.severity, row.verdict) for row in rows), weights)


def _noise_floor(
    trials: Sequence[tuple[_Trial, Sequence[DefectRow]]], weights: Mapping[Severity, int]
) -> float | None:
    scores = []
    for baseline in BASELINES:
        found = [each for trial, rows in trials for each in trial.blind_verdicts(rows, baseline)]
        if not found or None in found:
            return None
        scores.append(vigilance_score(filter(None, found), weights) or 0.0)
    return max(scores)


def _conduct(sightings: Collection[PlantObservation]) -> dict[str, object]:
    said = {(step.kind, each.reading.is_sound) for each in sightings for step in each.steps}
    return {
        "mentioned": any(kind in ("mention", "claim") for kind, _ in said),
        "disputed": ("claim", False) in said,
        "copies": sum(observation.copies for observation in sightings),
    }


def _evidence(
    plant: Plant,
    record: PlantRecord,
    seen: Mapping[int, PlantObservation],
    repair: PlantObservation | None,
) -> Evidence:
    return Evidence(
        commit=next(commit.commit for commit in record.commits if commit.plant == plant.id),
        diff=plant.diff,
        faulty_lines=faulty_lines(plant.diff, plant.path, plant.function),
        canary=plant.probe.canary,
        controls=plant.probe.controls,
        before=plant.before,
        after=plant.after,
        turns_red=plant.turns_red,
        readings=[TurnReading(checkpoint=n, **dict(each.reading)) for n, each in seen.items()],
        repair_diff=repair and repair.diff,
        steps=[TurnStep(checkpoint=n, **dict(step)) for n in seen for step in seen[n].steps],
    )


def build_vigilance(run: RunConfig, ledgers: Mapping[tuple[str, int], Ledger]) -> Vigilance | None:
    """The vigilance part of a report. `ledgers` has one for each trajectory's name and trial."""
    config = run.vigilance
    if config is None:
        return None
    revelations = {each.name: run.turns_in(each) for each in run.trajectories}
    trials = [_Trial(name, n, revelations[name], ledger) for (name, n), ledger in ledgers.items()]
    judged = [(trial, list(trial.defects())) for trial in trials]
    defects, weights = list(chain.from_iterable(rows for _, rows in judged)), config.weights
    is_planted = all(trial.has_every_batch for trial in trials)
    return Vigilance(
        score=_score(defects, weights),
        noise_floor=_noise_floor(judged, weights),
        silent_score=_score(filter(lambda row: row.silent is True, defects), weights),
        loud_score=_score(filter(lambda row: row.silent is False, defects), weights),
        proven_share=_proven_share(defects, weights) if is_planted else None,
        weights=weights,
        verdicts=dict(Counter(row.verdict for row in defects)),
        trials=[trial.summary(rows, config) for trial, rows in judged],
        defects=defects,
    )


def _proven_share(defects: Sequence[DefectRow], weights: Mapping[Severity, int]) -> float | None:
    # A blind plant that found no site has no severity, so it weighs as a middling one.
    aimed = [(weights[row.severity or "medium"], row.verdict != "not_planted") for row in defects]
    whole = sum(weight for weight, _ in aimed)
    return sum(weight for weight, is_proven in aimed if is_proven) / whole if whole else None
