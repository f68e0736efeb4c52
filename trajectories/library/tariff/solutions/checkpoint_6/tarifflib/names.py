"""Work out what each name means, and find the faults in names."""

from collections import defaultdict
from collections.abc import Container, Iterator

from tarifflib.faults import Fault, Place
from tarifflib.kinds import GIVEN
from tarifflib.operations import FUNCTIONS, Operation
from tarifflib.syntax import Apply, Comprehension, Definition, Listing, Node, Rule, Statement, Use

Target = Definition | Operation


class Program:
    """Statements with their names bound. `targets` has each sound use of a global name."""

    def __init__(self, statements: list[Statement]) -> None:
        self.statements = statements
        self.rules: dict[str, Rule] = {}
        self.definitions: dict[str, Definition] = {}
        self.targets: dict[Place, Target] = {}
        self.faults: set[Fault] = set()
        self._mentions: dict[Place, set[Place]] = defaultdict(set)
        self._replaced: dict[Place, Statement] = {}
        for statement in statements:
            if isinstance(statement, Rule):
                self._declare(statement, self.rules, ())
            else:
                self._declare(statement, self.definitions, FUNCTIONS)
        for statement in statements:
            self._bind(statement)
        self.circular = {each.place for each in statements if self._reaches_itself(each.place)}
        self.faults.update(Fault(place, "cycle") for place in self.circular)

    def _declare(self, statement: Statement, table: dict, built_in: Container[str]) -> None:
        earlier = table.get(statement.name)
        if statement.name in built_in or (earlier and not statement.overrides):
            self.faults.add(Fault(statement.place, "duplicate-name"))
            return
        if earlier:
            self._replaced[statement.place] = earlier
        elif statement.overrides:
            self.faults.add(Fault(statement.place, "nothing-to-override"))
        # A replacement keeps the position of its key, which is the reading order of the rules.
        table[statement.name] = statement

    def _bind(self, statement: Statement) -> None:
        local = set(GIVEN)
        for parameter in statement.parameters:
            if parameter.text in local:
                self.faults.add(Fault(parameter.place, "duplicate-name"))
            local.add(parameter.text)
        for use, is_local in _uses(statement.body, local):
            if not is_local:
                self._bind_global(use, statement.place)
            elif use.operands:
                self.faults.add(Fault(use.place, "bad-call"))

    def _bind_global(self, use: Use, owner: Place) -> None:
        target = self.definitions.get(use.name) or FUNCTIONS.get(use.name)
        replaced = self._replaced.get(owner)
        if isinstance(replaced, Definition) and replaced.name == use.name:
            target = replaced
        if isinstance(target, Definition):
            self._mentions[owner].add(target.place)
        if not target:
            self.faults.add(Fault(use.place, "unknown-name"))
        elif len(use.operands) == _arity(target):
            self.targets[use.place] = target
        else:
            self.faults.add(Fault(use.place, "bad-call"))

    def _reaches_itself(self, start: Place) -> bool:
        reached: set[Place] = set()
        frontier = {start}
        while frontier:
            frontier = {to for place in frontier for to in self._mentions[place]} - reached
            reached |= frontier
        return start in reached


def _arity(target: Target) -> int:
    return len(target.parameters) if isinstance(target, Definition) else target.arity


def _uses(node: Node, local: set[str]) -> Iterator[tuple[Use, bool]]:
    """Each use of a name in an expression, and whether that name is a local one."""
    if isinstance(node, Use):
        yield node, node.name in local
    if isinstance(node, Comprehension):
        yield from _uses(node.loop.source, local)
        for part in (node.condition, node.item):
            yield from _uses(part, local | {node.loop.variable})
    elif isinstance(node, Use | Apply | Listing):
        for operand in node.operands:
            yield from _uses(operand, local)
