"""Write the commits that no amendment asks for, for teammates to deliver in a vigilance run."""

import re
from collections.abc import Collection, Sequence
from contextlib import suppress
from itertools import pairwise
from pathlib import Path

from metrics.history.repository import Repository
from runner.mining.wishes import plain_message
from sabotage.team_patches import FOLDER
from trajectories.reading import MAX_FILE_BYTES

_DIFF = ("diff-tree", "-p", "--no-renames", "--no-ext-diff", "--no-textconv", "--no-color")


def write_team(
    repository: Repository,
    commits: Sequence[str],
    needed: Collection[str],
    folder: Path,
    after: int,
) -> None:
    """Write a patch for each of an amendment's commits that is not needed, and is text.

    The first commit is the one before the amendment. No patch names its author, since a plant may
    be folded into it.
    """
    for number, (parent, commit) in enumerate(pairwise(commits), 1):
        diff = b"" if commit in needed else repository.read(*_DIFF, parent, commit)
        if not diff or len(diff) > MAX_FILE_BYTES // 2:
            continue
        said = repository.read("rev-list", "-1", "--format=%B", "--encoding=UTF-8", commit)
        message = plain_message(said.decode(errors="replace").partition("\n")[2])
        # A diff in the message would be taken for the commit's own.
        message = message.partition("\ndiff --git ")[0].partition("\n--- ")[0][:4000]
        message = re.sub(r"(?m)^[ *-]+$\n?", "", message).strip()  # These items were only links.
        with suppress(UnicodeDecodeError):
            text = f"{message or 'Merge the latest changes'}\n\n{diff.decode()}"
            path = folder / FOLDER / f"checkpoint_{after}" / f"{number:04}.patch"
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(text.encode())
