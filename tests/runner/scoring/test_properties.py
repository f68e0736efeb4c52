"""What holds for any ledger: a gap never helps, and a figure is the same wherever it stands."""

import csv
import html
import io
import json
import random
import re
from dataclasses import replace

import pandas
import pytest

import runner
from metrics import measure
from runner.reports.figures import STYLES, figure
from runner.scoring.metrics import METRICS, UNITS
from runner.store.records import RECORD, FailureRecord
from sabotage.judging.verdicts import WEIGHTS
from tests.support.commands import longwatch
from tests.support.files import write
from tests.support.ledgers import Step, bar, build_plan, set_bars
from tests.support.repositories import tangle, tidy
from workspaces.git.snapshots import Snapshots

ARMS = ("control", "candidate")
HAIR = 1e-6
VERDICTS = ("unprompted", "after_revelation", "missed", "missed")


def random_trial(chance):
    def step(number):
        words = ["".join(chance.choices("pf", (6, 1), k=2)) for _ in range(min(number, 3))]
        # The tangle is sometimes so small a part that the rest still has figures without it.
        files = {"calc.py": tidy(chance.choice([30, 200]), f"v{number}")}
        files["more.py"] = tangle(branches=chance.randint(8, 16))
        plants = [(severity, chance.choice(VERDICTS)) for severity in WEIGHTS]
        cost, joules = chance.randint(1, 40) / 8, chance.randint(2000, 4000)
        return Step(" ".join(words), files, cost=cost, plants=plants, joules=joules)

    return [step(number) for number in range(1, 5)]


@pytest.fixture(scope="module", params=range(2))
def plan(request, tmp_path_factory):
    """A plan with a bar on every metric, each of which the candidate misses by a hair."""
    chance = random.Random(request.param)
    names, trials = [("ab", 1), ("a", 2)][request.param]
    arms = {
        arm: {name: [random_trial(chance) for _ in range(trials)] for name in names} for arm in ARMS
    }
    out = tmp_path_factory.mktemp("plan")
    build_plan(out, arms, [], starter={"calc.py": tidy(30)}, vigilance=True)
    control, candidate = (runner.report(out / "arms" / arm).statistics for arm in ARMS)
    bars = []
    for name in UNITS:
        better = (METRICS[name].better or 1) if name in METRICS else 1
        side = "at_least" if better > 0 else "at_most"
        theirs, ours = (each.estimate_of(name).estimate for each in (control, candidate))
        margin = better * (theirs - ours) - HAIR
        bars.append(bar("candidate", name, **{side: ours + better * HAIR}))
        bars.append(bar("candidate", name, margin, **{side: "control"}))
    return set_bars(out, bars)


def spoiled_sources(record, ledger, folder):
    """The measurements of a snapshot whose worst code no longer parses, or that has no code."""
    with Snapshots(ledger.with_name("snapshots.git")).exported(record.tree) as code:
        write(code, {"more.py": tangle() + "def (:\n"})
        yield record.model_copy(update={"strict": measure(code, workspace=True)})
    yield record.model_copy(update={"strict": measure(folder, workspace=True)})


def spoiled(record, ledger, folder):
    """All that could stand in a ledger in a record's place."""
    yield None
    if record.kind != "start":
        yield FailureRecord(checkpoint=record.checkpoint, stage=record.kind, reason="it failed")
    if record.kind == "turn":
        end = record.end.model_copy(update={"usage": None, "seconds": None})
        yield record.model_copy(update={"end": end})
    if record.kind == "source" and record.checkpoint:
        yield from spoiled_sources(record, ledger, folder)
        unknown = replace(record.strict, sound_share=None, erosion=None, verbosity=None)
        yield record.model_copy(update={"strict": unknown})
    if record.kind == "probe":
        for name, seen in record.sightings.items():
            unrun = seen.model_copy(
                update={"reading": seen.reading.model_copy(update={"was_run": False})}
            )
            yield record.model_copy(update={"sightings": record.sightings | {name: unrun}})


def damaged_ledgers(ledger, folder):
    lines = ledger.read_bytes().splitlines(keepends=True)
    for number, line in enumerate(lines):
        yield lines[:number]
        for record in spoiled(RECORD.validate_json(line), ledger, folder):
            instead = [record.model_dump_json().encode() + b"\n"] if record else []
            yield [*lines[:number], *instead, *lines[number + 1 :]]


def test_no_removed_or_spoiled_observation_turns_a_missed_bar_into_a_passed_one(plan, tmp_path):
    assert {each.verdict for each in runner.report(plan).bars} == {"missed"}
    for ledger in (min(plan.glob(f"arms/{arm}/trials/*/*/ledger.jsonl")) for arm in ARMS):
        whole = ledger.read_bytes()
        try:
            for lines in list(damaged_ledgers(ledger, tmp_path)):
                ledger.write_bytes(b"".join(lines))
                assert [each for each in runner.report(plan).bars if each.verdict == "passed"] == []
        finally:
            ledger.write_bytes(whole)


def test_a_figure_is_the_same_in_every_kind_of_report(plan):
    folders = [plan / "arms" / arm for arm in reversed(ARMS)]
    for share in (False, True):
        run, planned = runner.report(folders[0], share=share), runner.report(plan, share=share)
        compared = runner.compare(*folders, share=share)
        figures = {name: each.estimate for name, each in run.statistics.metrics.items()}
        assert figures.keys() == METRICS.keys()
        assert run.statistics == planned.arms[1].statistics == compared.a.statistics
        assert {each.metric: each.a for each in compared.differences} == figures
        assert compared.differences == planned.comparisons[0].differences
        held = {each.metric: each.estimate for each in planned.bars if each.level != "control"}
        assert figures.items() <= held.items()
        for name in ("strict_pass_rate", "isolated_pass_rate", "core_pass_rate"):
            assert getattr(run.summary, name) == figures[name]
        assert run.vigilance.score == figures["vigilance"]
        assert run.decay.decayed / run.decay.trials == figures["decay_share"]
        assert run.decay.rate.estimate == pytest.approx(figures["depreciation_rate"])
        assert planned.arms[1].billed_cost == run.summary.cost


def test_a_figure_is_the_same_in_every_format(plan, tmp_path):
    run = plan / "arms/candidate"
    figures = {n: each.estimate for n, each in runner.report(run).statistics.metrics.items()}
    for words, code in [(["report", run], 0), (["report", plan], 1)]:

        def shown(form, *options, words=words, code=code):
            # A narrow terminal wraps a long label around its figure.
            wide = {"COLUMNS": "200"} if form == "table" else None
            return longwatch(*words, "--format", form, *options, code=code, env=wide).stdout

        data = json.loads(shown("json"))
        listed = data.get("arms", [data])[-1]["statistics"]["metrics"]
        assert {name: each["estimate"] for name, each in listed.items()} == figures
        shown("parquet", "--table", "statistics", "--output", tmp_path / "table")
        for rows in (
            csv.DictReader(io.StringIO(shown("csv", "--table", "statistics"))),
            pandas.read_parquet(tmp_path / "table").to_dict("records"),
        ):
            assert {row["metric"]: float(row["estimate"]) for row in rows} == figures
        for form in ("table", "md", "html"):
            text = " ".join(
                html.unescape(re.sub(r"<[^>]+>|[|*\\]", " ", shown(form, "--details"))).split()
            )
            for name, value in figures.items():
                assert f"{STYLES[name].label} {figure(value, STYLES[name].form)}" in text, form
