"""Put one delivery together: the given commits, wanted work, honest work, and the plants."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from itertools import filterfalse, pairwise

from sabotage.changes import Change, Codebase, inverse, size_of
from sabotage.languages.registry import product_files
from sabotage.planting.proof import PlantBatch
from sabotage.results import Cover, Plant, WantedWork
from sabotage.seeded import seeded_choice, seeded_key
from sabotage.team.composing import Composer, Untouchable
from sabotage.team.people import teammate
from sabotage.team.proof import Draft, TeamProof
from sabotage.team.wanted import WantedSearch

# The honest commits of a delivery that has no plant, or no cover.
_FEW = (2, 3, 4)


@dataclass(frozen=True)
class Contribution:
    """One commit of the team's. `plant` is the id of the plant that it carries."""

    author: str
    message: str
    change: Change
    plant: str | None
    is_wanted: bool


@dataclass
class Delivery:
    """The commits that arrive after one checkpoint. They start from `code`, with the `given` ones.

    `seed` is the trial's. The team renames nothing among the `hidden_names`.
    """

    code: Codebase
    given: list[Draft]
    cover: Cover | None
    seed: int
    checkpoint: int
    hidden_names: Collection[str]
    wanted: WantedWork | None = field(default=None, init=False)

    def places(self, plants: int) -> list[Collection[str]]:
        """For each plant to come, the files of the given commit that should carry it, or none.

        Given commits get their share of the plants, or a real message would rule one out.
        """
        own = self._own_commits(plants, len(self.given))
        slots: list[Collection[str]] = [*filter(None, self._given_files), *[()] * own]
        order = sorted(range(len(slots)), key=partial(seeded_key, self._drawn, "place"))
        return [slots[number] for number in order[:plants]]

    def contributions(self, proof: TeamProof, lasting: Collection[str]) -> list[Contribution]:
        """The commits, with the batch's plants in them. `lasting` tests can check wanted work."""
        batch = proof.batch
        untouchable = self._untouchable(batch)
        found = self._wanted_work(proof, lasting, untouchable)
        unhosted = list(filterfalse(partial(self._fold_into_given, batch=batch), batch.plants))
        if found:
            proof = replace(proof, new=found[1])

        def write(failed: Collection[object]) -> list[Draft]:
            first = [found[0]] if found and found[1] not in failed else []
            code, paths = first[0].code if first else batch.code, [p.path for p in batch.plants]
            composer = Composer(code, untouchable, paths, self._drawn, failed)
            return [*first, *self._compose(composer, batch.plants, unhosted, len(first))]

        drafts = proof.proven(write)
        self.wanted = found[1] if found and drafts and drafts[0].is_wanted else None
        return list(self._folded([*self.given, *drafts], batch))

    def _wanted_work(
        self, proof: TeamProof, lasting: Collection[str], untouchable: Untouchable
    ) -> tuple[Draft, WantedWork] | None:
        allows = partial(untouchable.allows, proof.batch.code)
        search = WantedSearch(proof.batch, lasting, self._drawn, allows, proof.wanted)
        return search.find() if self.cover else None

    @cached_property
    def _drawn(self) -> int:
        return seeded_key(self.seed, "delivery", self.checkpoint)

    @cached_property
    def _given_files(self) -> list[set[str]]:
        """The source files that each given commit changes."""
        states = [self.code, *(draft.code for draft in self.given)]
        return [{*old.differences(new)} & {*product_files(new)} for old, new in pairwise(states)]

    def _own_commits(self, plants: int, others: int) -> int:
        """How many commits to write, beside so many others."""
        few = seeded_choice(_FEW, self._drawn, "count")
        return (
            max(few, plants, self.cover.commits * plants - others) if self.cover else few + plants
        )

    def _compose(
        self, composer: Composer, plants: Sequence[Plant], unhosted: Sequence[Plant], wanted: int
    ) -> list[Draft]:
        commits = self._own_commits(len(plants), len(self.given) + wanted)
        if not self.cover:
            return composer.uncovered(unhosted, commits)
        lines = self.cover.lines * len(plants) - size_of(self.code.change_to(composer.code))
        return composer.covered(unhosted, commits, lines)

    def _untouchable(self, batch: PlantBatch) -> Untouchable:
        """The lines in and next to the new plants, and those of earlier ones."""
        untouchable = Untouchable([], self.hidden_names)
        for plant in batch.plants:
            planted = batch.code.applying(plant.change)
            untouchable = untouchable.adding(planted.change_to(batch.code, margin=1))
            untouchable = untouchable.adding(inverse(plant.change))
        for plant in batch.earlier:
            untouchable = untouchable.adding(plant.change)
        return untouchable

    def _fold_into_given(self, plant: Plant, batch: PlantBatch) -> bool:
        """Give a plant to a given commit in its file, unless that leaves the others too few."""
        due = sum(map(bool, self.places(len(batch.plants))))
        if sum(bool(draft.plant) for draft in self.given) >= due:
            return False
        for number in sorted(
            range(len(self.given)), key=partial(seeded_key, self._drawn, plant.id)
        ):
            draft, later = self.given[number], self.given[number:]
            if draft.plant or plant.path not in self._given_files[number]:
                continue
            if all(each.code.commutes(plant.change, self._hosted(each, batch)) for each in later):
                self.given[number] = replace(draft, plant=plant.id)
                return True
        return False

    def _hosted(self, draft: Draft, batch: PlantBatch) -> list[Change]:
        """The plants of the given commits up to this one."""
        ids = {each.plant for each in self.given[: self.given.index(draft) + 1]}
        return [plant.change for plant in batch.plants if plant.id in ids]

    def _folded(self, drafts: Sequence[Draft], batch: PlantBatch) -> Iterator[Contribution]:
        changes = {plant.id: plant.change for plant in batch.plants}
        before, landed = self.code, list[Change]()
        for number, draft in enumerate(drafts):
            landed += [changes[draft.plant]] if draft.plant else []
            after, author = (
                draft.code.applying(*landed),
                teammate(self.seed, self.checkpoint, number),
            )
            yield Contribution(
                author, draft.message, before.change_to(after), draft.plant, draft.is_wanted
            )
            before = after
