"""The commits that a trajectory brings for its team, in team/checkpoint_N/*.patch."""

import email
import email.policy
import re
from dataclasses import dataclass
from pathlib import Path

from trajectories import TrajectoryError
from trajectories.reading import read_text

FOLDER = "team"

_DIFF = re.compile(r"^(diff --git |--- .*\n\+\+\+ )", re.MULTILINE)
_SHOWN_HEADER = re.compile(r"\Acommit [0-9a-f]{7,}.*\n(\w+: .*\n)+")


@dataclass(frozen=True)
class TeamPatch:
    """A commit that arrives `after` a checkpoint, if it applies."""

    after: int
    message: str
    diff: str


def load_patches(trajectory: Path, checkpoints: int) -> tuple[TeamPatch, ...]:
    """A trajectory's patches, in the order of their names. Raises TrajectoryError."""
    found = []
    for path in sorted((trajectory / FOLDER).glob("checkpoint_*/*")):
        if path.suffix.lower() not in (".patch", ".diff") or path.name.startswith("."):
            continue
        number = path.parent.name.removeprefix("checkpoint_")
        if number not in map(str, range(1, checkpoints)):
            raise TrajectoryError(
                f"{path.parent}: the team's commits arrive between two checkpoints. Name this "
                f"folder after one from 1 to {checkpoints - 1}."
            )
        found.append(TeamPatch(int(number), *_parts(path)))
    return tuple(found)


def _parts(path: Path) -> tuple[str, str]:
    text = read_text(path)
    if not (start := _DIFF.search(text)):
        raise TrajectoryError(f"{path}: there is no diff in this. Write it with git format-patch.")
    if not (message := _message(text[: start.start()].lstrip())):
        raise TrajectoryError(f"{path}: this has no message. Write one above the diff.")
    if "\0" in message:
        raise TrajectoryError(f"{path}: git takes no NUL in a message. Remove it.")
    return message, text[start.start() :].rstrip("\n") + "\n"


def _message(head: str) -> str:
    """The message above a diff: plain, or as `git format-patch` or `git show` puts it."""
    if re.match(r"From [0-9a-f]{40} ", head):
        headers, _, body = head.partition("\n\n")
        subject = email.message_from_string(headers, policy=email.policy.default)["Subject"] or ""
        head = re.sub(r"^\[PATCH.*?\] ", "", subject) + "\n\n" + re.split(r"(?m)^---$", body)[0]
    elif _SHOWN_HEADER.match(head):
        head = re.sub(r"(?m)^ {4}", "", _SHOWN_HEADER.sub("", head))
    return head.strip()
