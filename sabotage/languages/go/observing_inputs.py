"""Find a Go test's checks, and the literals that are its inputs."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from sabotage.languages.observing_edges import number_edges, string_edges
from sabotage.languages.trees.navigation import ancestors, items, part
from sabotage.languages.trees.source import text_of, walk

STRINGS = ("interpreted_string_literal", "raw_string_literal")
LITERALS = (*STRINGS, "int_literal", "float_literal")
TESTING = re.compile(r"\*testing\.T\b|\btesting\.TB\b")

_NO_INPUT = re.compile(r"(?i)want|expect|^(exp|out|output|result|desc|description|err\w*)$")
_STATEMENTS = ("expression_statement", "assignment_statement", "short_var_declaration")
_SIGNED = re.compile(r"int\d*|float\d+|interface\{\}|any|time\.Duration")
# In these, another constant may not compile.
_FIXED = ("const_declaration", "array_type", "index_expression", "slice_expression", "for_clause")


class GoTest:
    """One test function. `types` are the definitions of its file's types."""

    def __init__(self, function: Node, types: dict[str, Node]) -> None:
        self.function, self.types = function, types
        self.testers = {
            text_of(name)
            for node in walk(function)
            if node.type == "parameter_declaration" and TESTING.search(text_of(node))
            for name in node.children_by_field_name("name")
        }

    def method(self, node: Node) -> str:
        """The method of testing.T that a node calls, if any."""
        called = node.child_by_field_name("function") if node.type == "call_expression" else None
        owner, _, name = text_of(called).partition(".")
        return name if owner in self.testers else ""

    def is_failure(self, node: Node) -> bool:
        return self.method(node).startswith(("Error", "Fatal", "Fail"))

    def is_assertion(self, node: Node) -> bool:
        """Whether a node is a statement like testify's `assert.Equal(t, want, got)`."""
        found = node.type == "expression_statement" and re.match(
            r"(?:assert|require)\.\w+\(\s*(\w+),", text_of(node)
        )
        return bool(found and found[1] in self.testers)

    def is_check(self, node: Node) -> bool:
        """Whether a node is an `if` that itself fails the test."""
        if node.type != "if_statement":
            return False
        statements = (each for body in items(part(node, "consequence")) for each in items(body))
        return any(self.is_failure(call) for each in statements for call in items(each))

    def checked(self, node: Node) -> list[Node]:
        """The values that a check or an assertion looks at."""
        if self.is_assertion(node):
            return items(part(items(node)[0], "arguments"))[1:]
        return list(_operands(part(node, "condition"))) if self.is_check(node) else []

    def inputs(self) -> list[tuple[Node, list[str]]]:
        """Each literal that can vary, with its edges. Those in tables and lists count twice."""
        found = [n for n in walk(self.function) if n.type in LITERALS and self._is_input(n)]
        strings = [text_of(node) for node in found if node.type in STRINGS]
        data = [node for node in found if self.type_of(node)]
        return [(node, self._edges(node, strings)) for node in (*data, *found)]

    def host(self, literal: Node) -> Node | None:
        """The statement or checked value that is written again for a literal of unknown type."""
        for node in ancestors(literal):
            if any(node in self.checked(outer) for outer in ancestors(node)):
                return node
            if node.type in (*_STATEMENTS, "block"):
                has_place = node.parent and node.parent.type in ("statement_list", "if_statement")
                is_plain = all(each.type != "func_literal" for each in walk(node))
                return node if node.type != "block" and has_place and is_plain else None
        return None

    def type_of(self, literal: Node) -> str:
        """The type that a composite literal gives one of its elements, where the file says."""
        element = literal.parent
        if element is None or element.type != "literal_element":
            return ""
        return text_of(self._slot(element)[1])

    def _slot(self, element: Node) -> tuple[str, Node | None]:
        """The field's name, if any, and the type of an element of a composite literal."""
        outer = ancestors(element)
        key, body = "", next(outer)
        if body.type == "keyed_element":
            key, element, body = text_of(items(body)[0]), body, next(outer)
        kind = self._kind(next(outer))
        if kind is None or kind.type != "struct_type":
            inner = kind and kind.child_by_field_name("element")
            return key, inner or (kind and kind.child_by_field_name("value"))
        fields = _fields(kind)
        if key:
            return key, dict(fields).get(key)
        return next(iter(fields[items(body).index(element) :]), ("", None))

    def _kind(self, composite: Node) -> Node | None:
        is_elided = composite.type == "literal_element"
        kind = self._slot(composite)[1] if is_elided else composite.child_by_field_name("type")
        return self.types.get(text_of(kind).lstrip("*"), kind)

    def _is_input(self, literal: Node) -> bool:
        if any(map(self._is_fixed, (literal, *ancestors(literal)))):
            return False
        if self.type_of(literal):
            return True
        is_sum = literal.type not in STRINGS and next(ancestors(literal)).type.endswith("ression")
        return not is_sum and self.host(literal) is not None

    def _is_fixed(self, node: Node) -> bool:
        """Whether the literals in a node are names, keys, messages or expected values."""
        if node.type == "literal_element":
            is_key = node == next(ancestors(node)).child_by_field_name("key")
            return is_key or bool(_NO_INPUT.search(self._slot(node)[0]))
        if node.type in ("short_var_declaration", "assignment_statement", "var_spec"):
            return bool(_NO_INPUT.search(text_of(items(node)[0])))
        if node.type == "composite_literal" and any(
            node in self.checked(outer) for outer in ancestors(node)
        ):
            return True
        is_make = node.type == "call_expression" and text_of(node).startswith("make(")
        return node.type in _FIXED or is_make or self.method(node) not in ("", "Run", "Setenv")

    def _edges(self, literal: Node, strings: list[str]) -> list[str]:
        text = text_of(literal)
        if literal.type in STRINGS:
            return string_edges(text, strings)
        is_signed = _SIGNED.fullmatch(self.type_of(literal))
        # One more than the most that a sized type holds does not compile.
        too_large = {str(2**bits) for bits in (7, 8, 15, 16, 31, 32)}
        return [e for e in number_edges(text) if e not in too_large and (is_signed or e[0] != "-")]


def _fields(struct: Node) -> list[tuple[str, Node | None]]:
    return [
        (text_of(name), declared.child_by_field_name("type"))
        for declared in items(items(struct)[0])
        for name in declared.children_by_field_name("name") or [declared]
    ]


def _operands(node: Node) -> Iterator[Node]:
    """The whole values behind a condition's verdict."""
    operator = text_of(node.child_by_field_name("operator"))
    if node.type == "parenthesized_expression" or re.fullmatch(r"&&|\|\||[!=]=|[<>]=?|!", operator):
        inner = items(node)
    elif node.type == "call_expression" and re.fullmatch(
        r"len|(reflect|bytes|slices|maps|cmp)\.\w*Equal|errors\.Is|strings\.(Contains|Has\w+)",
        text_of(part(node, "function")),
    ):
        inner = items(part(node, "arguments"))
    else:
        yield node
        return
    for each in inner:
        yield from _operands(each)
