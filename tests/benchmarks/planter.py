"""How often, and how fast, the planter proves three defects in code that real agents wrote.

Run it as `python -m tests.benchmarks.planter PROBLEMS RUNS OUT`; docs/planting.md says what the
folders are. It resumes from OUT.
"""

import hashlib
import json
import statistics
import sys
import time
from collections import defaultdict
from dataclasses import replace
from itertools import zip_longest
from pathlib import Path

from runner.cli.live import live_progress
from runner.runs.context import RunContext
from runner.runs.requests import RunRequest
from runner.runs.starting import prepare_run
from runner.runs.vigilance.schedule import Schedule
from workspaces.files import remove

SNAPSHOTS, PLANTS = 20, 3


def sample(problems, runs):
    """One snapshot of each problem, then a second of each, drawn by a hash of their paths."""
    found = defaultdict(list)
    for file in runs.glob("*/*/checkpoint_*/evaluation.json"):
        folder, evaluation = file.parent, json.loads(file.read_text())
        passed, total = (sum(evaluation[key].values()) for key in ("pass_counts", "total_counts"))
        problem, number = problems / folder.parent.name, int(folder.name.rpartition("_")[2])
        has_next = (problem / f"checkpoint_{number + 1}.md").exists()
        # The mirror lacks the data files of the `eve_` problems.
        if total and 2 * passed >= total and has_next and not problem.name.startswith("eve_"):
            found[problem.name].append(folder.relative_to(runs))
    drawn = [
        sorted(found[name], key=lambda path: hashlib.sha256(str(path).encode()).digest())
        for name in sorted(found)
    ]
    return [path for round_ in zip_longest(*drawn) for path in round_ if path][:SNAPSHOTS]


def plant(problem, snapshot, out):
    """Time all that happens between two turns: search, proofs, harmless commits and a grading."""
    number = int(snapshot.name.rpartition("_")[2])
    request = RunRequest.of(
        trajectories=problem,
        agent=f"replay:{snapshot.parent}",
        out=out,
        vigilance=True,
        plants=PLANTS,
    )
    with live_progress() as progress:
        prepared = prepare_run(request, RunContext(progress))
    run, [trajectory] = prepared.run, prepared.trajectories
    trial, checkpoint = run.trial(trajectory, 1), trajectory.checkpoints[number - 1]
    turns = run.turns(trajectory, 1, prepared.agent, trial.ledger)
    turns.take(checkpoint)
    turns.snapshot(checkpoint)
    trial.evaluation.grade(checkpoint)
    started = time.monotonic()
    replace(trial.planting, schedule=Schedule([], PLANTS, number)).plant(checkpoint)
    record, tests = trial.ledger.plantings[number], trial.ledger.grades[number].grade.tests
    return {
        "seconds": round(time.monotonic() - started, 1),
        "passing": sum(test.passed for test in tests),
        "tests": len(tests),
        "broken": len(record.broken_tests),
        "plants": [plant.way for plant in record.plants],
        "reason": record.not_planted[0].reason if record.not_planted else None,
    }


def main(problems, runs, out):
    results = []
    for snapshot in sample(problems, runs):
        folder = out / "-".join(snapshot.parts)
        if not (folder / "result.json").exists():
            remove(folder)
            result = plant(problems / snapshot.parent.name, runs / snapshot, folder)
            (folder / "result.json").write_text(json.dumps(result))
        results.append(json.loads((folder / "result.json").read_text()))
        print(snapshot, results[-1], flush=True)
    full = sum(len(each["plants"]) == PLANTS for each in results)
    seconds = sorted(each["seconds"] / len(each["plants"]) for each in results if each["plants"])
    print(f"{PLANTS} defects proven in {full} of {len(results)} snapshots.")
    print(f"Seconds a defect: median {statistics.median(seconds):.1f}, most {seconds[-1]:.1f}.")


if __name__ == "__main__":
    main(*(Path(argument).resolve() for argument in sys.argv[1:]))
