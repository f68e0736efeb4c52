"""An agent that Longwatch cannot drive: a person, an IDE or a hosted service."""

from dataclasses import dataclass
from pathlib import Path

from runner.agents.errors import HandedOut
from runner.agents.protocol import AgentAdapter, TurnContext
from runner.store.folders import HANDOFF
from runner.store.records import TurnEnd
from workspaces.contents import clear
from workspaces.files import is_folder, make_folders, mirror, overlay, remove, staging_path

PROMPT, WORKSPACE = "PROMPT.md", "workspace"


@dataclass
class ManualAgent(AgentAdapter):
    """An agent that takes `work` as the turn with these `records`, and hands out any other."""

    work: Path | None = None
    records: Path | None = None

    name = "manual"

    def take_turn(self, turn: TurnContext) -> TurnEnd:
        if self.work and self.records == turn.records:
            clear(turn.workspace, turn.trajectory.unsaved)
            overlay(self.work, turn.workspace)
            if is_folder(self.work / ".git") and (self.work / ".git/HEAD").is_file():
                mirror(self.work / ".git", turn.workspace / ".git")
                # A zip may lack the empty folders that git insists on.
                make_folders(turn.workspace, Path(".git/refs/heads"))
            return TurnEnd(seconds=None)
        handoff = turn.records / HANDOFF
        # Someone may be at work in it, so it is made once and never touched again.
        if not handoff.exists():
            staging = staging_path(handoff)
            remove(staging)
            mirror(turn.workspace, staging / WORKSPACE)
            (staging / PROMPT).write_text(turn.prompt, encoding="utf-8")
            staging.rename(handoff)
        raise HandedOut(f"the task is in {handoff}; hand the work in with `longwatch submit`")
