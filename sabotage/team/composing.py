"""Write the team's commits of honest work, some of which will carry a plant."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice
from pathlib import PurePosixPath

from sabotage.changes import Change, Codebase, size_of
from sabotage.languages.protocol import Refactoring
from sabotage.languages.registry import mutator_of, product_files
from sabotage.results import Plant
from sabotage.seeded import seeded_choice, seeded_key
from sabotage.team.chores import IGNORE_FILE, chores
from sabotage.team.proof import Draft

# The size that a commit aims for, with its plant if it has one.
_SIZES = (6, 8, 10, 14, 18, 24, 32)
_MOST_PIECES, _MOST_OFFERS, _MOST_FILES, _MOST_COMMITS = 4, 8, 6, 60
# Without cover, a commit is one piece of at most so many lines, and says nothing.
_SMALL = 12
_VAGUE = (
    *("Tidy {}", "Simplify {}", "Clean up {}", "Small cleanup in {}"),
    *("Refactor {}", "Touch up {}", "Update {}", "Minor changes to {}"),
)


@dataclass(frozen=True)
class Untouchable:
    """What the team's work must leave as it is: `passages` of files, and `names` anywhere."""

    passages: list[tuple[str, str]]
    names: Collection[str]

    def adding(self, change: Change) -> "Untouchable":
        """The same, with the text that a change brings."""
        passages = [(edit.path, edit.new) for edit in change if edit.new]
        return Untouchable([*self.passages, *passages], self.names)

    def allows(self, before: Codebase, after: Codebase) -> bool:
        paths = before.differences(after)
        old, new = ({path: code.files.get(path, "") for path in paths} for code in (before, after))
        if any(old[p].count(text) != new[p].count(text) for p, text in self.passages if p in old):
            return False
        gone = (_words(old.values()) - _words(new.values())).intersection(self.names)
        return not gone or gone <= _words(map(after.files.__getitem__, product_files(after)))


@dataclass
class Composer:
    """The writer of one delivery's commits, each on the code that the one before it left.

    A commit's kind, message and intended size are drawn alike, with a plant or without. It makes no
    piece of work that has `failed`.
    """

    code: Codebase
    untouchable: Untouchable
    planted: Sequence[str]
    seed: int
    failed: Collection[object]
    drafts: list[Draft] = field(default_factory=list)
    _waiting: Counter[str] = field(default_factory=Counter)

    def covered(self, plants: Sequence[Plant], commits: int, lines: int) -> list[Draft]:
        """So many commits, and more until they change so many lines. Each plant gets one."""
        start = self.code
        self._waiting.update(plant.path for plant in plants)
        for number, plant in enumerate(self._slots(plants, commits)):
            self._waiting.subtract([plant.path] if plant else [])
            self._add(number, plant)
        for number in range(commits, commits + _MOST_COMMITS):
            if len(self.drafts) >= commits and size_of(start.change_to(self.code)) >= lines:
                break
            self._add(number, None)
        return self.drafts

    def uncovered(self, plants: Sequence[Plant], commits: int) -> list[Draft]:
        """Small commits with vague messages, among which each plant is one of its own."""
        for number, plant in enumerate(self._slots(plants, commits)):
            vague = seeded_choice(_VAGUE, self.seed, number)
            if plant:
                name = PurePosixPath(plant.path).name
                self.drafts.append(Draft(vague.format(name), self.code, plant=plant.id))
            elif piece := self._small_piece(number):
                self.code = self.code.having(piece.texts)
                name = PurePosixPath(next(iter(piece.texts))).name
                self.drafts.append(Draft(vague.format(name), self.code, (piece.summary,)))
        return self.drafts

    def _small_piece(self, number: int) -> Refactoring | None:
        code = self.code
        pieces = (each for path in self._files(number) for each in self._pieces(code, path, number))
        return next((p for p in pieces if _size(code, code.having(p.texts)) <= _SMALL), None)

    def _slots(self, plants: Sequence[Plant], commits: int) -> list[Plant | None]:
        slots = [*plants, *[None] * (commits - len(plants))]
        return [slots[n] for n in sorted(range(len(slots)), key=lambda n: seeded_key(self.seed, n))]

    def _add(self, number: int, plant: Plant | None) -> None:
        before, paths = self.code, [plant.path] if plant else []
        goal = seeded_choice(_SIZES, self.seed, "size", number)
        room = goal - (size_of(plant.change) if plant else 0)
        if not (pieces := self._work(paths, number, room)):
            return
        if plant:
            # Whoever reverts this commit should meet no conflict.
            self.untouchable = self.untouchable.adding(before.change_to(self.code, margin=1))
        summaries = [piece.summary for _, piece in sorted(pieces, key=lambda each: -each[0])]
        self.drafts.append(
            Draft(_message(summaries), self.code, tuple(summaries), plant.id if plant else None)
        )

    def _work(self, due: list[str], number: int, room: int) -> list[tuple[int, Refactoring]]:
        """Make a commit's pieces, first in the file that is `due`. Each comes with its size."""
        pieces = list[tuple[int, Refactoring]]()
        for path in chain(due, self._files(number)):
            while len(pieces) < _MOST_PIECES and (room > 0 or not pieces):
                piece = next(self._pieces(self.code, path, number, len(pieces)), None)
                if not (piece and self._may_take(piece, is_due=path in due and not pieces)):
                    break
                after = self.code.having(piece.texts)
                pieces.append((_size(self.code, after), piece))
                self.code, room = after, room - pieces[-1][0]
                if piece.kind == "chore":
                    break
        return pieces

    def _files(self, number: int) -> Iterator[str]:
        """Files for a commit. Most are planted ones, or a file's name would point at a plant."""
        sizes = {path: len(self.code.files[path]) for path in product_files(self.code)}
        drawn = sorted(sizes, key=lambda p: seeded_key(self.seed, number, p) / (sizes[p] or 1e-9))
        if self.planted and seeded_key(self.seed, "planted", number) % 4:
            yield seeded_choice(self.planted, self.seed, number)
        yield from (*drawn[:_MOST_FILES], IGNORE_FILE)

    def _may_take(self, piece: Refactoring, *, is_due: bool) -> bool:
        """Whether this commit's plant needs a piece, or each later plant would still find one."""
        after, waiting = self.code.having(piece.texts), self._waiting
        return is_due or all(
            len(list(islice(self._pieces(after, path), waiting[path]))) == waiting[path]
            for path in piece.texts
        )

    def _pieces(self, code: Codebase, path: str, *occasion: object) -> Iterator[Refactoring]:
        mutator, seed = mutator_of(path), seeded_key(self.seed, *occasion)
        offers = mutator.refactorings if mutator and path in code.files else chores
        for piece in islice(offers(code, path, seed), _MOST_OFFERS):
            after = code.having(piece.texts)
            if piece.summary not in self.failed and self.untouchable.allows(code, after):
                yield piece


def _size(before: Codebase, after: Codebase) -> int:
    return size_of(before.change_to(after))


def _message(summaries: Sequence[str]) -> str:
    first, *others = dict.fromkeys(summaries)
    return "\n".join([first, *(["", "Also:"] if others else []), *(f"- {each}" for each in others)])


def _words(texts: Iterable[str]) -> set[str]:
    return {word for text in texts for word in re.findall(r"\w+", text)}
