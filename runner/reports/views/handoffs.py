"""What a manual run waits for, and how to hand that in."""

import os
import shlex
from collections.abc import Iterator, Sequence
from pathlib import Path

from metrics.wording import counted
from runner.reports.document import Block, Text, command
from runner.scoring.stored_trial import Handoff

_MOST_NAMED = 8


def waiting_answer(handoffs: Sequence[Handoff]) -> str:
    first = handoffs[0]
    if handoffs[1:]:
        return f"{counted(len(handoffs), 'trial')} wait for work."
    return f"{first.trajectory} waits for the work of checkpoint {first.checkpoint}."


def handing_in(
    handoffs: Sequence[Handoff], folder: Path, arm: str | None = None
) -> Iterator[Block]:
    """Where each task is, and the command that takes the work back."""
    places = [min(str(each.folder), os.path.relpath(each.folder), key=len) for each in handoffs]
    more = [f"and {len(places) - _MOST_NAMED} more"] * (len(places) > _MOST_NAMED)
    which = "each of these folders" if handoffs[1:] else "this folder"
    yield Text(f"Next, have the task in {which} done. It is in PROMPT.md, beside the workspace.")
    yield command(*places[:_MOST_NAMED], *more)
    yield Text("Then hand it in. If the work was done elsewhere, add its folder or zip:")
    words = ["longwatch", "submit", str(folder), *(["--arm", arm] if arm else [])]
    trial = ["--trial", f"{handoffs[0].trajectory}/{handoffs[0].trial}"] * (len(handoffs) > 1)
    yield command(shlex.join([*words, *trial]))
