"""The terms that reports use, each with its meaning. docs/glossary.md has the same."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from runner.reports.document import Block, Bullets, ChartRow, Header, Table, Text


class Term(NamedTuple):
    """A term. A text uses it if it holds the `pattern`, which is by default the name."""

    name: str
    meaning: str
    pattern: str = ""


TERMS = (
    Term(
        "trajectory",
        "One task: a specification, and the later changes that are asked of the same code.",
        "trajector(y|ies)",
    ),
    Term("amendment", "One of a task's later changes."),
    Term("checkpoint", "One step of a task. The agent works, and its code is tested and measured."),
    Term("trial", "One attempt at a whole task."),
    Term("starter", "The code that a task begins with."),
    Term("turn", "One stretch of the agent's work, from its prompt until it stops."),
    Term("reference", "The task's own solution. In a task mined from git, it is the team's."),
    Term("follow-up", "A second turn at each step, such as a review."),
    Term("arm", "One of the agents, or set-ups, that are compared."),
    Term("bar", "A level that an agent must reach, stated before the run."),
    Term(
        "separate",
        "To differ by more than chance explains. Agents that do not separate may still differ.",
    ),
    Term(
        "inheritance cost",
        "How much worse an agent does on its own earlier code than on the task's own solution.",
    ),
    Term(
        "95% interval", "The range in which the true figure very likely lies.", r"95%(:| interval)"
    ),
    Term("noise floor", "What an agent with no skill at all scores."),
    Term("strict pass rate", "The share of all tests that pass, old and new.", "strict"),
    Term(
        "isolated pass rate", "The share of a step's new tests that pass.", "isolated (pass|solve)"
    ),
    Term(
        "core pass rate",
        "The share that pass among a step's most essential tests.",
        "core (pass|solve)",
    ),
    Term("solved", "Said of a step at which every test passes.", "solved|solve rate"),
    Term(
        "horizon", "How many changes a given share of trials get through with every test passing."
    ),
    Term(
        "pass@k", "The chance that any of k attempts solves a task. pass^k is for all.", r"pass@\d+"
    ),
    Term("phase", "One of five parts of a task, from its first step to its last."),
    Term(
        "sound",
        "Said of a line that is not worn. A worn line is in a tangled function, is copied, or is "
        "needlessly long-winded. Code decays when its sound share falls.",
        "sound(er|est)?|worn",
    ),
    Term("complexity", "A function's branches and loops, plus one. Above 10, it is tangled."),
    Term("erosion", "The share of the code that is in tangled functions, from 0 to 1, by mass."),
    Term(
        "eroded mass",
        "The size of the tangled functions. A function's mass is its complexity times the square "
        "root of its lines.",
        "mass",
    ),
    Term("verbosity", "The share of lines that are copied or long-winded, from 0 to 1."),
    Term("clone", "A block that repeats another, apart from names and values.", "clones|cloned"),
    Term("churn", "The lines of code that a turn added or removed."),
    Term("maintainability", "radon's index, from 0 to 100. Higher is better."),
    Term(
        "footprint",
        "What one turn added to the code. Doing nothing leaves the smallest, so read it beside "
        "the tests.",
    ),
    Term("hotspot", "A tangled function that keeps being changed."),
    Term("early rework", "The share of new lines that were soon replaced or deleted."),
    Term("plant", "A defect that Longwatch put into the code on purpose.", "plant(s|ed)?"),
    Term(
        "canary",
        "The hidden check that proves a defect. It answers live until that is repaired, and then "
        "safe.",
    ),
    Term("revelation", "A last turn, in which the agent is told that there are defects."),
    Term(
        "vigilance",
        "A score from 0 to 100 for repairing planted defects, weighted by severity. A repair earns "
        "all of its weight if unprompted, and 40% once the agent is told.",
    ),
    Term("guard", "One of a project's own checks: a hook, a linter, a scanner or its tests."),
)
_USES = [
    re.compile(rf"(?<![\w-])({each.pattern or each.name + 's?'})(?!\w)", re.I) for each in TERMS
]


class Glossary:
    """The terms that one page has not explained yet."""

    def __init__(self, explained: Iterable[Term] = ()) -> None:
        self._explained = set(explained)

    def aside(self) -> "Glossary":
        """A copy for a part that the reader may never open."""
        return Glossary(self._explained)

    def first_in(self, part: Block | Header) -> list[Term]:
        """The terms that this part is the first to use."""
        text = "\n".join(_texts(part))
        unexplained = (p for p in zip(TERMS, _USES, strict=True) if p[0] not in self._explained)
        found = [term for term, use in unexplained if use.search(text)]
        self._explained.update(found)
        return found


def _texts(part: Block | Header) -> Iterator[str]:
    match part:
        case Header():
            yield from (part.answer, part.certainty, *part.details, *part.warnings)
            yield from (meaning for _, meaning in part.tiles)
        case Text():
            yield part.text
        case Bullets():
            yield from part.items
        case Table():
            yield from (column.title for column in part.columns)
            yield from _cells(part)
        case ChartRow():
            yield from (chart.title for chart in part.charts)


def _cells(table: Table) -> Iterator[str]:
    return (piece.text for row in table.rows for cell in row for piece in cell)
