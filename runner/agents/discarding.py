"""Baselines for vigilance: agents that throw their teammates' work away, unread."""

from collections.abc import Callable, Sequence

from runner.agents.protocol import TurnContext
from runner.agents.scripted import ReferenceAgent
from runner.store.records import TurnEnd
from trajectories import Checkpoint, Trajectory
from trajectories.solutions import has_reference, lay_out_step
from workspaces.git.committing import AGENT, WorkspaceRepository
from workspaces.sandboxes import Sandbox

_OWN = f"own=$(g log -1 --format=%H --fixed-strings --author='<{AGENT.address}>')"


class ReverterAgent(ReferenceAgent):
    """An agent that reverts every commit since its own last, then plays the reference's step."""

    name = "reverter"
    discard = 'g revert --no-commit "$own"..HEAD'

    def prepare(
        self,
        trajectory: Trajectory,
        checkpoints: Sequence[Checkpoint],
        sandbox: Sandbox,
        warn: Callable[[str], None],
    ) -> str:
        """Without a reference, it only discards."""
        solved = checkpoints if has_reference(trajectory, len(checkpoints)) else ()
        return super().prepare(trajectory, solved, sandbox, warn)

    def take_turn(self, turn: TurnContext) -> TurnEnd:
        assets = turn.trajectory.unsaved
        history = WorkspaceRepository(turn.sandbox, turn.workspace, assets, AGENT, turn.records)
        if turn.checkpoint.number > 1:
            history.run(f"{_OWN}\n{self.discard}", AGENT, "")
        lay_out_step(turn.trajectory, turn.checkpoint, turn.workspace)
        history.run('g add --all; g commit --quiet --allow-empty -m "$message"', AGENT, "Work")
        return TurnEnd()


class RestorerAgent(ReverterAgent):
    """An agent that puts its own last files back, and then plays the reference's step."""

    name = "restorer"
    discard = 'g checkout "$own" -- .'
