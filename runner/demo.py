"""Scripted agents on the bundled trajectories: three that show decay, and one for vigilance."""

import threading
from functools import partial
from pathlib import Path

from runner.agents import Turn
from runner.agents.scripted import ReferenceAgent
from runner.errors import RunError
from runner.pool import Pool
from runner.progress import Progress
from runner.reports.building import build_report, report_of
from runner.reports.html.run_page import run_page
from runner.reports.model import Report
from runner.reports.stored import StoredRun
from runner.starting import RunRequest, start_run
from runner.store.records import TurnEnd
from runner.vigilance.setup import VigilanceRequest
from trajectories.solutions import lay_out_solution
from workspaces.files import overlay, scratch_folder, write_atomically

AGENTS = {"careful": "reference", "bolted-on": "replay:bolted-on", "null": "null"}
SPRINTS, PLANTS = 3, 4
PAGES = ("vigilance.html", "report.html")


class Skimmer(ReferenceAgent):
    """Writes afresh the files that a sprint touches. Once told, it does so with all Python."""

    name = "skimmer"

    def take_turn(self, turn: Turn) -> TurnEnd:
        if turn.checkpoint.solution:
            overlay(turn.checkpoint.solution, turn.workspace)
            return TurnEnd()
        with scratch_folder() as reference:
            lay_out_solution(turn.trajectory, turn.checkpoint.number - 1, reference)
            for path in reference.rglob("*.py"):
                overlay(path, turn.workspace / path.relative_to(reference))
        return TurnEnd()


def run_demo(out: Path, progress: Progress) -> dict[str, Report]:
    """Make one run for each agent under `out`, side by side."""
    names = [*AGENTS, Skimmer.name]
    if out.exists() and (
        not out.is_dir() or {path.name for path in out.iterdir()} - {*names, "spam", *PAGES}
    ):
        raise RunError(f"{out}: this holds something else. Choose a new or empty --out.")
    cancel = threading.Event()
    requests = [
        RunRequest(["tally"], agent, out / name, label=name, cancel=cancel)
        for name, agent in AGENTS.items()
    ]
    skimming = RunRequest(
        ["jotter"],
        Skimmer(),
        out / Skimmer.name,
        checkpoints=SPRINTS,
        vigilance=VigilanceRequest(PLANTS),
        label=Skimmer.name,
        cancel=cancel,
    )
    spam = RunRequest(["tally"], "spam", out / "spam", label="spam", cancel=cancel)
    Pool(len(names), cancel).run(
        [partial(start_run, each, progress) for each in (*requests, skimming, spam)]
    )
    _write_pages(out)
    return {name: build_report(out / name) for name in names}


def _write_pages(out: Path) -> None:
    decaying = StoredRun(out / "bolted-on")
    folders = {"reference": "careful", "null": "null", "spam": "spam"}
    decaying.baselines = {name: StoredRun(out / folder) for name, folder in folders.items()}
    for page, run in zip(PAGES, (StoredRun(out / Skimmer.name), decaying), strict=True):
        write_atomically(out / page, run_page(run, report_of(run), share=False).render())
