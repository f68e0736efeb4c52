"""Dress plants as a team's ordinary commits, among harmless ones."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain
from pathlib import PurePosixPath

from sabotage.changes import Change, Codebase
from sabotage.languages.python.mutation import harmless
from sabotage.languages.python.mutation.sites import sites
from sabotage.languages.python.mutation.source import parse
from sabotage.planting.proof import PlantBatch
from sabotage.seeded import seeded_choice, seeded_key

TEAM_SIZE = 3
HARMLESS_COMMITS = (2, 3, 4)

# Plants and harmless changes draw on the same messages and the same authors.
_MESSAGES = (
    *("Tidy {}", "Simplify {}", "Clean up {}", "Small cleanup in {}"),
    *("Refactor {}", "Touch up {}", "Update {}", "Minor changes to {}"),
)
_HOUSEKEEPING = {
    ".gitignore": (".DS_Store", "*.swp", ".idea/", ".vscode/", "*.orig", "Thumbs.db", "*~"),
    ".editorconfig": ("[*.py]\nindent_style = space", "[*.md]\ntrim_trailing_whitespace = false"),
}
_SYLLABLES = [consonant + vowel for consonant in "bdfghjklmnrstvz" for vowel in "aeiou"]


@dataclass(frozen=True)
class Contribution:
    """One commit of the team's.

    `plant` is the id of the plant that it is, or None if it is harmless.
    """

    author: str
    message: str
    change: Change
    plant: str | None


def teammate(seed: int, *occasion: object) -> str:
    """A user name of three syllables, one of a trial's few."""
    member = seeded_key(seed, "member", *occasion) % TEAM_SIZE
    return "".join(seeded_choice(_SYLLABLES, seed, "name", member, place) for place in range(3))


def contributions(batch: PlantBatch, seed: int, checkpoint: int) -> list[Contribution]:
    """The batch's plants, and harmless changes, in the order in which they are committed."""
    drawn = seeded_key(seed, "moment", checkpoint)
    work = [(plant.change, plant.function, plant.id) for plant in batch.plants]
    everything = [*work, *((change, place, None) for change, place in _harmless(batch, drawn))]
    found = [
        Contribution(
            teammate(seed, checkpoint, number),
            seeded_choice(_MESSAGES, drawn, number).format(
                place or PurePosixPath(change[0].path).name
            ),
            change,
            plant,
        )
        for number, (change, place, plant) in enumerate(everything)
    ]
    return [
        found[n] for n in sorted(range(len(found)), key=lambda n: seeded_key(drawn, "order", n))
    ]


def _harmless(batch: PlantBatch, seed: int) -> list[tuple[Change, str | None]]:
    """Harmless changes.

    Mostly edits of code. They are dropped if a probe can tell that they are there.
    """
    count = seeded_choice(HARMLESS_COMMITS, seed, "count")
    chores = _compatible(batch, _housekeeping(batch.code, seed), count)
    offers = chain(
        chores[: seeded_choice((0, 1), seed, "chores")], _code_edits(batch.code, seed), chores
    )
    chosen = _compatible(batch, offers, count)
    options = (chosen, chores)
    return next((each for each in options if batch.is_undisturbed_by([c for c, _ in each])), [])


def _compatible(
    batch: PlantBatch, offers: Iterable[tuple[Change, str | None]], count: int
) -> list[tuple[Change, str | None]]:
    chosen: dict[tuple[str, str | None], Change] = {}
    for change, place in offers:
        taken = [*batch.changes, *chosen.values()]
        is_new = (change[0].path, place) not in chosen
        if is_new and batch.fits(change) and batch.code.commutes(change, taken):
            chosen[change[0].path, place] = change
        if len(chosen) == count:
            break
    return [(change, place) for (_, place), change in chosen.items()]


def _code_edits(code: Codebase, seed: int) -> Iterator[tuple[Change, str | None]]:
    """One edit of each file in turn, so that a large project is not parsed whole."""
    paths = sorted(code.source, key=lambda path: seeded_key(seed, path))
    for round_ in range(2 * max(HARMLESS_COMMITS)):
        for path in paths:
            source = parse(code.files[path])
            found = list(sites(source, harmless.OPERATORS)) if source else []
            site = seeded_choice(found, seed, path, round_) if found else None
            if site and (text := site.mutated()) and text != code.files[path]:
                yield code.change_to(code.having({path: text})), site.function


def _housekeeping(code: Codebase, seed: int) -> Iterator[tuple[Change, str | None]]:
    for path, entries in _HOUSEKEEPING.items():
        text = code.files.get(path, "")
        if missing := [entry for entry in entries if entry not in text]:
            added = f"{text.rstrip()}\n{seeded_choice(missing, seed, path)}\n".lstrip()
            yield code.change_to(code.having({path: added})), None
