"""Which declaration each name in a file refers to."""

from dataclasses import dataclass, field

from tree_sitter import Node

from sabotage.languages.trees.navigation import FUNCTIONS, ancestors, enclosing, is_go, parent
from sabotage.languages.trees.source import Source, text_of

_NAMES = ("identifier", "shorthand_property_identifier", "shorthand_property_identifier_pattern")
_SCOPES = (
    *FUNCTIONS,
    *("program", "source_file", "statement_block", "statement_list", "catch_clause"),
    *("if_statement", "for_statement", "for_in_statement", "switch_body", "communication_case"),
    *("expression_switch_statement", "type_switch_statement", "function_type", "method_elem"),
)
# The kinds of node that declare, and the field that holds the names. "" stands for any child.
_DECLARES = {
    **dict.fromkeys(("variable_declarator", "var_spec", "const_spec"), "name"),
    **dict.fromkeys(("parameter_declaration", "variadic_parameter_declaration"), "name"),
    **dict.fromkeys(("short_var_declaration", "range_clause", "for_in_statement"), "left"),
    **dict.fromkeys(("required_parameter", "optional_parameter"), "pattern"),
    **dict.fromkeys(("arrow_function", "catch_clause"), "parameter"),
    **dict.fromkeys(("formal_parameters", "import_clause", "import_specifier"), ""),
    "function_declaration": "name",
    "type_switch_statement": "alias",
}
_LISTS = ("expression_list", "array_pattern", "object_pattern", "rest_pattern", "pair_pattern")
_DEFAULTS = ("assignment_pattern", "object_assignment_pattern")
_ASSIGNMENTS = ("assignment_statement", "inc_statement", "dec_statement")


@dataclass
class Variable:
    """A declared name. Its `mentions` include the declaration's own."""

    name: str
    declaration: Node
    scope: Node
    mentions: list[Node] = field(default_factory=list)

    @property
    def is_local(self) -> bool:
        return self.scope.parent is not None

    @property
    def is_read(self) -> bool:
        return not all(_declaration(each) or _is_assigned(each) for each in self.mentions)


def variables(source: Source) -> list[Variable]:
    names = source.nodes(*_NAMES)
    found: dict[str, dict[Node, Variable]] = {}
    for name in names:
        if (declaration := _declaration(name)) and (scope := _scope(declaration)):
            variable = Variable(text_of(name), declaration, scope)
            found.setdefault(variable.name, {}).setdefault(scope, variable)
    for name in names:
        if meant := _resolve(name, found.get(text_of(name), {}), is_go(source)):
            meant.mentions.append(name)
    return [variable for by_scope in found.values() for variable in by_scope.values()]


def _resolve(name: Node, by_scope: dict[Node, Variable], in_order: bool) -> Variable | None:
    for scope in ancestors(name) if by_scope else ():
        if variable := by_scope.get(scope):
            declared = variable.declaration
            is_ahead = name.start_byte < declared.end_byte and declared != scope
            if not (in_order and variable.is_local and is_ahead) or _declaration(name) == declared:
                return variable
    return None


def _declaration(name: Node) -> Node | None:
    above = parent(name)
    is_left = above.type in _DEFAULTS and above.child_by_field_name("left") == name
    if above.type in _LISTS or is_left:
        return _declaration(above)
    where = _DECLARES.get(above.type)
    is_loop = above.type in ("for_in_statement", "range_clause")
    if where is None or (is_loop and not _loop_declares(above)):
        return None
    return above if not where or name in above.children_by_field_name(where) else None


def _loop_declares(loop: Node) -> bool:
    return any(child.type in (":=", "const", "let", "var") for child in loop.children)


def _scope(declaration: Node) -> Node | None:
    if parent(declaration).type == "variable_declaration":
        return enclosing(declaration, *FUNCTIONS, "program")
    is_own = declaration.type in _SCOPES and declaration.type != "function_declaration"
    return declaration if is_own else enclosing(declaration, *_SCOPES)


def _is_assigned(name: Node) -> bool:
    target = parent(name) if parent(name).type == "expression_list" else name
    return parent(target).type in _ASSIGNMENTS and parent(target).children[0] == target
