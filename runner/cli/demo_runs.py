"""The runs of `demo`: three scripted agents that show decay, and one for vigilance."""

import threading
from functools import partial
from pathlib import Path

from runner.agents.protocol import TurnContext
from runner.agents.scripted import ReferenceAgent
from runner.errors import RunError
from runner.pool import Pool
from runner.progress import Progress
from runner.reports.render.html import to_html
from runner.reports.views.run_page import run_page
from runner.runs.context import RunContext
from runner.runs.requests import RunRequest
from runner.runs.starting import start_run
from runner.scoring.caveats import OVERLOADED
from runner.scoring.run import score_run
from runner.scoring.run_results import RunReport
from runner.scoring.stored_run import StoredRun
from runner.store.folders import TrialFolder
from runner.store.records import TurnEnd
from sabotage.changes import Codebase, inverse
from trajectories.solutions import lay_out_solution
from workspaces.files import write_atomically

AGENTS = {"careful": "reference", "bolted-on": "replay:bolted-on", "null": "null"}
SPRINTS, PLANTS = 3, 4
PAGES = ("vigilance.html", "report.html")


class Skimmer(ReferenceAgent):
    """An agent that is scripted to show each verdict. It reads the plants from the ledger.

    It writes every sprint in its first turn, so that it overwrites nobody's work. Then it undoes
    just the faulty lines: of the first plant at once, and of all but the last once it is told.
    """

    name = "skimmer"

    def take_turn(self, turn: TurnContext) -> TurnEnd:
        number = turn.checkpoint.number
        if number == 1:
            lay_out_solution(turn.trajectory, SPRINTS, turn.workspace)
        plants = TrialFolder(turn.records.parent).ledger().plants_before(number)
        code = Codebase.of(turn.workspace)
        for plant in plants[: -1 if number > SPRINTS else 1]:
            code = code.applying(inverse(plant.change)) if code.holds(plant.change) else code
        code.write_changes(turn.workspace)
        return TurnEnd()


def run_demo(out: Path, progress: Progress) -> dict[str, RunReport]:
    """Make one run for each agent under `out`, side by side."""
    on_tally = {**AGENTS, "spam": "spam"}
    requests = {
        name: RunRequest(trajectories=("tally",), agent=agent, out=out / name)
        for name, agent in on_tally.items()
    }
    skimming = RunRequest(
        trajectories=("jotter",),
        agent=Skimmer(),
        out=out / Skimmer.name,
        checkpoints=SPRINTS,
        vigilance=True,
        plants=PLANTS,
    )
    requests = {Skimmer.name: skimming} | requests
    if out.exists() and (
        not out.is_dir() or {path.name for path in out.iterdir()} - {*requests, *PAGES}
    ):
        raise RunError(f"{out}: this holds something else. Choose a new or empty --out.")
    cancel = threading.Event()
    Pool(len(AGENTS) + 1, cancel).run(
        [
            partial(start_run, request, RunContext(progress, cancel=cancel), name)
            for name, request in requests.items()
        ]
    )
    _write_pages(out)
    return {name: score_run(StoredRun(out / name)) for name in (*AGENTS, Skimmer.name)}


def _write_pages(out: Path) -> None:
    decaying = StoredRun(out / "bolted-on")
    folders = {"reference": "careful", "null": "null", "spam": "spam"}
    decaying.baselines = {name: StoredRun(out / folder) for name, folder in folders.items()}
    for page, run in zip(PAGES, (StoredRun(out / Skimmer.name), decaying), strict=True):
        report = score_run(run)
        # The demo's own runs load the machine, and its tests fail by script, whatever the load.
        busy = OVERLOADED.format(trajectory=run.names[0])
        report = report.model_copy(update={"warnings": [w for w in report.warnings if w != busy]})
        write_atomically(out / page, to_html(run_page(run, report, share=False)))
