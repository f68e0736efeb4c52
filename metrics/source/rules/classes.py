"""Classes that spell out what needs no class, or no code."""

from tree_sitter import Node

from metrics.source.rules.rule import Flagged, rule
from metrics.source.rules.shapes import body, expression_of
from metrics.source.syntax import field, text

_MIN_FIELDS = 3


def _sole_member(node: Node) -> Node | None:
    """The one statement of a class that has no base and no decorator."""
    if node.child_by_field_name("superclasses") or len(members := body(node)) != 1:
        return None
    return None if node.parent and node.parent.type == "decorated_definition" else members[0]


def _stores_a_parameter(statement: Node) -> bool:
    store = expression_of(statement)
    value = store.child_by_field_name("right") if store.type == "assignment" else None
    return value is not None and text(field(store, "left")) == f"self.{text(value)}"


@rule(
    "class_definition",
    example="class P:\n def __init__(self, x, y, z):\n  self.x = x\n  self.y = y\n  self.z = z",
    near_miss="class P:\n def __init__(self, x, y, z):\n  self.x = x\n  self.y = y\n  self.z = 0",
)
def record_by_hand(node: Node) -> Flagged:
    """A class that only stores its arguments is a dataclass, which names each of them once."""
    member = _sole_member(node)
    if not member or member.type != "function_definition":
        return ()
    stores = body(member) if text(field(member, "name")) == "__init__" else []
    return stores if len(stores) >= _MIN_FIELDS and all(map(_stores_a_parameter, stores)) else ()


@rule(
    "class_definition",
    example="class Maths:\n    @staticmethod\n    def twice(n):\n        return 2 * n",
    near_miss="class Maths:\n    def twice(self, n):\n        return 2 * n",
    needs="@staticmethod",
)
def class_around_function(node: Node) -> Flagged:
    """A class that holds one static method, and nothing else, is that function."""
    member = _sole_member(node)
    is_static = member is not None and text(member).split()[:2] == ["@staticmethod", "def"]
    return [node, member.children[0]] if member and is_static else ()
