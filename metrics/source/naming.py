"""What to call a function or a class, in any language, even if it has no name of its own."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from metrics.source.syntax import text

ANONYMOUS = "<anonymous>"

# By kind of node, the field that names what the node holds.
_BINDINGS = {
    **dict.fromkeys(("variable_declarator", "public_field_definition", "var_spec"), "name"),
    **dict.fromkeys(("static_item", "const_item", "enum_constant"), "name"),
    **dict.fromkeys(("pair", "keyed_element"), "key"),
    "field_definition": "property",
    "assignment_expression": "left",
}
_FARTHEST_BINDING = 12
_RECEIVER = re.compile(r"(\w+)(?:\[[^\]]*\])?\s*\)$")


def name_of(node: Node, scope: Node | None) -> str:
    """A definition's name within its `scope`.

    A Go method goes by its type too, and a Rust `impl` by its type alone. A function with no name
    goes by that to which it is bound, as in `rootCmd.Run`, or else by the call that takes it.
    """
    if name := node.child_by_field_name("name") or node.child_by_field_name("type"):
        receiver = node.child_by_field_name("receiver")
        owner = _RECEIVER.search(text(receiver)[-200:]) if receiver else None
        return f"{owner[1]}.{text(name)}" if owner else text(name).partition("<")[0]
    if node.type == "static_initializer":
        return "<static>"
    names = list(_bindings(node, scope))[::-1]
    return ".".join([*names, *_callback(node)]) or ANONYMOUS


def _bindings(node: Node, scope: Node | None) -> Iterator[str]:
    for _ in range(_FARTHEST_BINDING):
        if (parent := node.parent) is None or parent == scope:
            return
        node = parent
        if node.type in _BINDINGS and (name := node.child_by_field_name(_BINDINGS[node.type])):
            yield " ".join(text(name).split())


def _callback(node: Node) -> Iterator[str]:
    """For an argument, a name such as `<map callback>`."""
    call = node.parent and node.parent.parent
    if call and call.child_by_field_name("arguments") == node.parent:
        callee = call.child_by_field_name("function") or call.child_by_field_name("name")
        member = callee and (callee.named_children or [callee])[-1]
        if member and member.type.endswith("identifier"):
            yield f"<{text(member)} callback>"
