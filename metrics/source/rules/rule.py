"""What a rule is."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from tree_sitter import Node

# The flagged lines run from the first node to the last. No nodes means no finding.
Flagged = Sequence[Node]
Check = Callable[[Node], Flagged]


@dataclass(frozen=True)
class Rule:
    """A wasteful pattern, and how to find it.

    A file without the text `needs` cannot have a finding, and is not searched.
    """

    name: str
    reason: str
    kinds: tuple[str, ...]
    check: Check
    example: str
    near_miss: str
    needs: bytes


def rule(*kinds: str, example: str, near_miss: str, needs: str = "") -> Callable[[Check], Rule]:
    """Make a rule of a function. Its name names the rule, and its docstring is the reason."""

    def make(check: Check) -> Rule:
        name = check.__name__.replace("_", "-")
        return Rule(name, check.__doc__ or "", kinds, check, example, near_miss, needs.encode())

    return make
