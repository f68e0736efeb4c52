"""Infer types and find mismatches, without evaluating anything."""

from tarifflib.faults import Fault, Place
from tarifflib.kinds import ANY, BOOLEAN, GIVEN, KINDS, LIST_OF, common_type, item_type, type_fits
from tarifflib.names import Program
from tarifflib.operations import ITEMS, OPERATORS, TRUTH, Operation
from tarifflib.syntax import (
    Apply,
    Comprehension,
    Definition,
    Listing,
    Literal,
    Node,
    Statement,
    Use,
)

Scope = dict[str, str]


class Inference:
    """The `faults` of a whole program, and the `types` of its named values."""

    def __init__(self, program: Program) -> None:
        self.faults = set(program.faults)
        self._program = program
        self._results: dict[tuple[Place, tuple[str, ...]], str] = {}
        for statement in program.statements:
            self._result(statement, (ANY,) * len(statement.parameters))
        values = (each for each in program.definitions.values() if not each.parameters)
        self.types = {value.name: self._result(value, ()) for value in values}

    def _result(self, statement: Statement, arguments: tuple[str, ...]) -> str:
        key = (statement.place, arguments)
        if key not in self._results:
            names = (parameter.text for parameter in statement.parameters)
            scope = GIVEN | dict(zip(names, arguments, strict=True))
            self._results[key] = self._infer(statement.body, scope)
        return self._results[key]

    def _infer(self, node: Node, scope: Scope) -> str:
        if isinstance(node, Literal):
            return KINDS[type(node.value)]
        if isinstance(node, Comprehension):
            return self._comprehension(node, scope)
        operands = tuple(self._infer(operand, scope) for operand in node.operands)
        if isinstance(node, Listing):
            return LIST_OF + common_type(operands)
        if isinstance(node, Use):
            return self._use(node, operands, scope)
        return self._operator(node, operands)

    def _comprehension(self, node: Comprehension, scope: Scope) -> str:
        source = self._infer(node.loop.source, scope)
        self._demand(ITEMS, node.loop.place, source)
        inner = scope | {node.loop.variable: item_type(source)}
        self._infer(node.condition, inner)
        return LIST_OF + self._infer(node.item, inner)

    def _use(self, node: Use, arguments: tuple[str, ...], scope: Scope) -> str:
        match self._program.targets.get(node.place):
            case Operation() as function:
                return self._demand(function, node.place, *arguments)
            case Definition() as definition if definition.place not in self._program.circular:
                return self._result(definition, arguments)
        return ANY if arguments else scope.get(node.name, ANY)

    def _operator(self, node: Apply, operands: tuple[str, ...]) -> str:
        match node.name:
            case "if":
                test, *branches = operands
                self._demand(TRUTH, node.place, test)
                return common_type(branches)
            case "and" | "or":
                for side in operands:
                    self._demand(TRUTH, node.place, side)
                return BOOLEAN
            case "??":
                return common_type(operands)
        return self._demand(OPERATORS[node.name], node.place, *operands)

    def _demand(self, operation: Operation, place: Place, *operands: str) -> str:
        if not operation.accepts(operands, type_fits):
            self.faults.add(Fault(place, "type-mismatch"))
        return operation.result
