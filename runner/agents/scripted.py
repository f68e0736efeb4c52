"""Agents that play back files: baselines, demos and recorded runs."""

import hashlib
import json
import os
import random
import shlex
from collections.abc import Callable, Sequence
from pathlib import Path

from runner.agents.protocol import AgentAdapter, TurnContext
from runner.errors import RunError
from runner.store.records import TurnEnd
from trajectories import Checkpoint, Trajectory, native
from trajectories.solutions import has_solution, lay_out_solution, solutions_digest
from workspaces.contents import clear
from workspaces.files import digest_of, make_folders, overlay, remove
from workspaces.sandboxes import Sandbox

_SPAM = {
    "python": "import sys\n\nTEXT = LITERAL\n"
    "sys.stdout.buffer.write(TEXT)\nsys.stderr.buffer.write(TEXT)\n",
    "node": "const text = LITERAL;\nprocess.stdout.write(text);\nprocess.stderr.write(text);\n",
    "go": 'package main\n\nimport "os"\n\nconst text = LITERAL\n\n'
    "func main() {\n\tos.Stdout.WriteString(text)\n\tos.Stderr.WriteString(text)\n}\n",
    "other": '#!/bin/sh\ntext=LITERAL\nprintf %s "$text"\nprintf %s "$text" >&2\n',
}


class NullAgent(AgentAdapter):
    """An agent that changes nothing."""

    name = "null"
    scripted = True

    def is_own_code(self, trajectory: Trajectory) -> bool:
        return True

    def take_turn(self, turn: TurnContext) -> TurnEnd:
        return TurnEnd()


class SpamAgent(NullAgent):
    """An agent whose program prints the spec's lines, shuffled, on both streams, and exits 0."""

    name = "spam"

    def take_turn(self, turn: TurnContext) -> TurnEnd:
        write_spam(turn.trajectory, turn.checkpoint, turn.seed, turn.workspace)
        return TurnEnd()


def write_spam(trajectory: Trajectory, checkpoint: Checkpoint, seed: int, workspace: Path) -> None:
    """A project's own suite runs no program, so there it writes nothing."""
    if trajectory.suite:
        return
    specs = trajectory.checkpoints[: checkpoint.number]
    lines = sorted({line for step in specs for line in step.spec.splitlines()})
    random.Random(seed).shuffle(lines)
    text = "\n".join(lines)
    entry = Path(trajectory.entry_file)
    make_folders(workspace, entry.parent)
    remove(workspace / entry)
    runtime = trajectory.runtime
    literals = {"python": repr(text.encode()), "other": shlex.quote(text)}
    literal = literals.get(runtime) or json.dumps(text, ensure_ascii=False)
    program = _SPAM[runtime].replace("LITERAL", literal)
    (workspace / entry).write_text(program, encoding="utf-8")
    if runtime == "other":
        (workspace / entry).chmod(0o755)
    if runtime == "go" and not os.path.lexists(workspace / "go.mod"):
        (workspace / "go.mod").write_text("module spam\n", encoding="utf-8")


class ReferenceAgent(NullAgent):
    """An agent that plays the trajectory's own solutions."""

    name = "reference"

    def prepare(
        self,
        trajectory: Trajectory,
        checkpoints: Sequence[Checkpoint],
        sandbox: Sandbox,
        warn: Callable[[str], None],
    ) -> str:
        for step in checkpoints:
            if not has_solution(step):
                raise RunError(
                    f"{trajectory.folder / 'solutions' / step.name}: this reference solution is "
                    "missing. Add it, or choose another agent."
                )
        return solutions_digest(checkpoints)

    def take_turn(self, turn: TurnContext) -> TurnEnd:
        if has_solution(turn.checkpoint):
            lay_out_solution(turn.trajectory, turn.checkpoint.number, turn.workspace)
        return TurnEnd()


class ReplayAgent(AgentAdapter):
    """An agent that plays whole workspaces from a folder, or from the trajectory's replays/NAME."""

    scripted = True

    def __init__(self, source: str) -> None:
        self._source = source
        folder = Path(source).expanduser()
        self._folder = folder.resolve() if folder.is_dir() else None
        self.name = f"replay:{self._folder or source}"

    def is_own_code(self, trajectory: Trajectory) -> bool:
        return self.root(trajectory).resolve().is_relative_to(trajectory.folder)

    def prepare(
        self,
        trajectory: Trajectory,
        checkpoints: Sequence[Checkpoint],
        sandbox: Sandbox,
        warn: Callable[[str], None],
    ) -> str:
        root = self.root(trajectory)
        if root.name == "solutions" and (root.parent / native.FILE_NAME).exists():
            raise RunError(
                f"{root}: these folders hold only the files that each step changes, and a replay "
                "needs whole workspaces. Use --agent reference."
            )
        steps = [self._workspace(trajectory, step) for step in checkpoints]
        if not any(steps):
            warn(f"{root} has no checkpoint_N folder, so {trajectory.name} gets no code.")
        return hashlib.sha256(
            repr([step and digest_of(step) for step in steps]).encode()
        ).hexdigest()

    def take_turn(self, turn: TurnContext) -> TurnEnd:
        source = self._workspace(turn.trajectory, turn.checkpoint)
        if source is None:
            return TurnEnd(detail="there was nothing to replay")
        clear(turn.workspace, turn.trajectory.unsaved)
        copy = turn.trajectory.lay if self.is_own_code(turn.trajectory) else overlay
        copy(source, turn.workspace)
        return TurnEnd()

    def root(self, trajectory: Trajectory) -> Path:
        root = self._folder or trajectory.folder / "replays" / self._source
        if not root.is_dir():
            raise RunError(
                f"{self._source}: no such folder to replay. Name one with checkpoint_N in it."
            )
        # A SlopCodeBench run keeps one folder for each problem.
        return (
            root / trajectory.name if any((root / trajectory.name).glob("checkpoint_*")) else root
        )

    def _workspace(self, trajectory: Trajectory, checkpoint: Checkpoint) -> Path | None:
        folder = self.root(trajectory) / f"checkpoint_{checkpoint.number}"
        return next((path for path in (folder / "snapshot", folder) if path.is_dir()), None)
