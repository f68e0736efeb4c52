"""Apply the commits that a trajectory brings for its team."""

from collections.abc import Collection, Sequence

from sabotage.changes import Codebase
from sabotage.patches import patched
from sabotage.results import DroppedCommit
from sabotage.team.proof import Draft, TeamProof
from sabotage.team_patches import TeamPatch


def given_commits(patches: Sequence[TeamPatch], proof: TeamProof) -> list[Draft]:
    """The patches that apply whole, and prove. Each other one is recorded as dropped."""
    conflicts: list[DroppedCommit] = []

    def write(failed: Collection[object]) -> list[Draft]:
        conflicts.clear()
        code, drafts = proof.batch.code, []
        for patch in (each for each in patches if each not in failed):
            draft = Draft(patch.message, code.having(patched(code, patch.diff)), (patch,))
            if draft.code.differences(code) and _leaves_plants(code, draft.code, proof):
                code = draft.code
                drafts.append(draft)
            else:
                reason = "it does not apply to the agent's code"
                conflicts.append(DroppedCommit(subject=draft.subject, reason=reason))
        return drafts

    drafts = proof.proven(write)
    proof.dropped.extend(conflicts)
    return drafts


def _leaves_plants(before: Codebase, after: Codebase, proof: TeamProof) -> bool:
    standing = (plant.change for plant in proof.batch.earlier if before.holds(plant.change))
    return all(map(after.holds, standing))
