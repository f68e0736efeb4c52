"""What an edit leaves unused: it would point at the edit, and Go would not compile it."""

from collections import Counter

from tree_sitter import Node

from sabotage.languages.trees.layout import removal, stands_alone
from sabotage.languages.trees.navigation import enclosing, is_go, items, parent, within
from sabotage.languages.trees.scopes import Variable, variables
from sabotage.languages.trees.source import Source

_EFFECTS = ("call_expression", "new_expression", "await_expression", "unary_expression")


def unused(source: Source) -> list[Variable]:
    return [each for each in variables(source) if not each.is_read and _needs_use(source, each)]


def without_orphans(path: str, text: str, known: Counter[str]) -> Source | None:
    """The file without newly unused declarations, or None if one cannot simply go."""
    while source := Source.of(path, text):
        found = unused(source)
        new = Counter(each.name for each in found) - known
        orphans = [each for each in found if each.name in new]
        if not orphans:
            return source
        statement = _removable(source, orphans[0])
        if len(orphans) > new.total() or not statement:
            return None
        text = source.replacing([removal(source, statement)])
    return None


def _needs_use(source: Source, variable: Variable) -> bool:
    kind = variable.declaration.type
    if "parameter" in kind or kind in ("arrow_function", "catch_clause") or variable.name == "_":
        return False
    is_exported = not is_go(source) and enclosing(variable.declaration, "export_statement")
    return variable.is_local or not (is_go(source) or is_exported)


def _removable(source: Source, variable: Variable) -> Node | None:
    """The statement that declares this variable, and does nothing else."""
    node = variable.declaration
    if node.type == "function_declaration":
        return node if stands_alone(source, node) else None
    if node.type in ("variable_declarator", "var_spec") and len(items(parent(node))) == 1:
        node, names = parent(node), node.children_by_field_name("name")
    elif node.type == "short_var_declaration":
        names = items(node.children[0])
    else:
        return None
    is_inert = names == variable.mentions and not within(node, *_EFFECTS)
    return node if is_inert and stands_alone(source, node) else None
