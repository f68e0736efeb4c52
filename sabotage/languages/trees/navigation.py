"""Ways around a tree. JavaScript and Go name a thing alike, or by names that the other lacks."""

from collections.abc import Iterator

from tree_sitter import Node

from sabotage.languages.trees.source import Source, text_of, walk

FUNCTIONS = (
    *("function_declaration", "function_expression", "arrow_function", "method_definition"),
    *("generator_function", "generator_function_declaration", "method_declaration", "func_literal"),
)
BLOCKS = ("statement_block", "block")
JUMPS = ("return_statement", "throw_statement", "continue_statement", "break_statement")
STRINGS = ("string", "interpreted_string_literal")
NUMBERS = ("number", "int_literal")


def is_go(source: Source) -> bool:
    return source.grammar.language == "go"


def part(node: Node, name: str) -> Node:
    """A field that the grammar requires."""
    child = node.child_by_field_name(name)
    assert child is not None, name
    return child


def field(node: Node | None, name: str) -> str:
    """The text of a field, which is empty if there is none."""
    return text_of(node and node.child_by_field_name(name))


def parent(node: Node) -> Node:
    return node.parent or node


def holder(node: Node) -> Node:
    """The parent, past what only wraps a value."""
    wrappers = ("expression_list", "literal_element", "parenthesized_expression")
    return next((each for each in ancestors(node) if each.type not in wrappers), node)


def ancestors(node: Node) -> Iterator[Node]:
    while node.parent:
        yield (node := node.parent)


def enclosing(node: Node, *kinds: str) -> Node | None:
    return next((each for each in ancestors(node) if each.type in kinds), None)


def within(node: Node, *kinds: str) -> list[Node]:
    return [each for each in walk(node) if each.type in kinds]


def items(node: Node) -> list[Node]:
    """The named children, without comments."""
    return [child for child in node.named_children if child.type != "comment"]


def statements(block: Node) -> list[Node]:
    """The statements of a block, or a statement that stands in a block's place."""
    found = items(block) if block.type in (*BLOCKS, "statement_list") else [block]
    return items(found[0]) if found and found[0].type == "statement_list" else found


def bare(node: Node) -> Node:
    return bare(items(node)[0]) if node.type == "parenthesized_expression" else node


def otherwise(branch: Node) -> Node | None:
    """What follows the `else` of an `if`."""
    rest = branch.child_by_field_name("alternative")
    return items(rest)[0] if rest and rest.type == "else_clause" else rest


def operands(node: Node, operator: str) -> list[Node]:
    """The terms of a chain such as `a || b || c`."""
    if node.type != "binary_expression" or field(node, "operator") != operator:
        return [node]
    return [*operands(part(node, "left"), operator), part(node, "right")]


def name_of(function: Node) -> str:
    """A function's own name, or that to which it is bound. It is empty if there is neither."""
    bound = parent(function)
    names = (field(bound, name) for name in ("name", "property", "key", "left"))
    is_value = function in map(bound.child_by_field_name, ("value", "right"))
    name = field(function, "name") or (next(filter(None, names), "") if is_value else "")
    return name.rpartition(".")[2] if name.rpartition(".")[2].strip("#$").isidentifier() else ""


def function_around(node: Node) -> str | None:
    """The nearest function's name. A lone callback goes by the variable that it helps to make."""
    around = [each for each in ancestors(node) if each.type in FUNCTIONS]
    made = field(enclosing(around[-1], "variable_declarator"), "name") if around else ""
    return next(filter(None, map(name_of, around)), made if made.isidentifier() else None)


def top_level(node: Node) -> Node:
    return [node, *ancestors(node)][-2]
