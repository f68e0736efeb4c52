"""What each language calls the things that the analyser counts."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace

from tree_sitter import Node

_GO_ERROR = re.compile(rb"(\w*[eE]rr\w*|e)\s*!=\s*nil")
_SHORT_HANDLING = 3


def _is_logical(operation: Node) -> int:
    operator = operation.child_by_field_name("operator")
    return operator is not None and operator.type in ("&&", "||", "??", "&&=", "||=", "??=")


def _is_for_type_checkers(statement: Node) -> bool:
    condition = statement.child_by_field_name("condition")
    return condition is not None and condition.text in (b"TYPE_CHECKING", b"typing.TYPE_CHECKING")


def _rust_arm(pattern: Node) -> int:
    """The branches of a `match` arm. A pattern that can fail is a branch, and so is a guard."""
    first = pattern.children[0]
    catches_all = first.type in ("_", "identifier") and not (first.text or b"")[:1].isupper()
    return (not catches_all) + (pattern.child_by_field_name("condition") is not None)


def _go_error_handling(node: Node) -> list[Node]:
    """The statements of an `if err != nil` that has no `else`. Empty for any other node."""
    condition = node.child_by_field_name("condition")
    is_check = condition is not None and _GO_ERROR.fullmatch(condition.text or b"")
    if not is_check or node.child_by_field_name("alternative"):
        return []
    # The block holds comments, which have no parts, and one list of statements.
    held = node.named_children[-1].named_children
    return [each for part in held for each in part.named_children if not each.is_extra]


def _go_if(statement: Node) -> int:
    """Passing an error up is no branch, as an exception that rises or Rust's `?` is none."""
    return [each.type for each in _go_error_handling(statement)] != ["return_statement"]


def _is_go_error_check(statement: Node) -> bool:
    return 0 < len(_go_error_handling(statement)) <= _SHORT_HANDLING


@dataclass(frozen=True, eq=False)
class Grammar:
    """One language's names for what is counted.

    `entry` names the grammar's module and function. The tuples hold kinds of node. Each of the
    `branches` adds one to complexity, and `weighed` says what other kinds add. With `nested_apart`,
    a function inside another is no part of the outer one. One of the `closures` is a function only
    where it stands in none. A statement that `is_idiom` is no clone by itself. `branch_words` finds
    the branches of text that does not parse.
    """

    language: str
    entry: str
    functions: tuple[str, ...]
    scopes: tuple[str, ...]
    branches: tuple[str, ...]
    compounds: tuple[str, ...]
    names: tuple[str, ...]
    strings: tuple[str, ...]
    comments: tuple[str, ...]
    weighed: Mapping[str, Callable[[Node], int]] = field(default_factory=dict)
    nested_apart: bool = False
    closures: tuple[str, ...] = ()
    is_idiom: Callable[[Node], bool] = lambda statement: False
    branch_words: bytes = rb"\b(?:if|for|while|catch|case|assert)\b|&&|\|\||\?\?|\s\?\s"


PYTHON = Grammar(
    language="python",
    entry="tree_sitter_python.language",
    functions=("function_definition",),
    scopes=("class_definition",),
    branches=(
        *("if_statement", "elif_clause", "conditional_expression", "for_statement"),
        *("while_statement", "except_clause", "boolean_operator", "if_clause", "assert_statement"),
        *("generator_expression", "list_comprehension", "set_comprehension"),
        "dictionary_comprehension",
    ),
    compounds=(
        *("if_statement", "for_statement", "while_statement"),
        *("with_statement", "try_statement", "match_statement"),
    ),
    names=("identifier",),
    strings=("string",),
    comments=("comment", "line_continuation"),
    is_idiom=_is_for_type_checkers,
    branch_words=rb"\b(?:if|elif|for|while|except|case|assert|and|or)\b",
)
_JS_LOOPS = ("for_statement", "for_in_statement", "while_statement", "do_statement")
_JAVASCRIPT = Grammar(
    language="javascript",
    entry="tree_sitter_javascript.language",
    functions=(
        *("function_declaration", "function_expression", "arrow_function", "method_definition"),
        *("generator_function", "generator_function_declaration"),
    ),
    scopes=("class_declaration", "abstract_class_declaration"),
    branches=("if_statement", *_JS_LOOPS, "catch_clause", "ternary_expression", "switch_case"),
    weighed={"binary_expression": _is_logical, "augmented_assignment_expression": _is_logical},
    compounds=("if_statement", *_JS_LOOPS, "try_statement", "switch_statement"),
    names=(
        *("identifier", "property_identifier", "private_property_identifier", "type_identifier"),
        *("shorthand_property_identifier", "shorthand_property_identifier_pattern"),
    ),
    strings=("string", "template_string", "regex"),
    comments=("comment", "html_comment", "hash_bang_line"),
    # A whole module often stands inside one function, which would make all of it eroded.
    nested_apart=True,
)
_TYPESCRIPT = replace(
    _JAVASCRIPT, language="typescript", entry="tree_sitter_typescript.language_typescript"
)
_GO = Grammar(
    language="go",
    entry="tree_sitter_go.language",
    functions=("function_declaration", "method_declaration"),
    scopes=(),
    closures=("func_literal",),
    branches=("for_statement", "expression_case", "type_case", "communication_case"),
    weighed={"binary_expression": _is_logical, "if_statement": _go_if},
    is_idiom=_is_go_error_check,
    compounds=(
        *("if_statement", "for_statement", "select_statement"),
        *("expression_switch_statement", "type_switch_statement"),
    ),
    names=("identifier", "field_identifier", "type_identifier", "package_identifier"),
    strings=("interpreted_string_literal", "raw_string_literal"),
    comments=("comment",),
)
_RUST_BRANCHES = ("if_expression", "for_expression", "while_expression", "loop_expression")
_RUST = Grammar(
    language="rust",
    entry="tree_sitter_rust.language",
    functions=("function_item",),
    closures=("closure_expression",),
    branch_words=rb"\b(?:if|for|while|loop)\b|&&|\|\||=>",
    scopes=("impl_item", "trait_item", "mod_item"),
    branches=_RUST_BRANCHES,
    weighed={
        "binary_expression": _is_logical,
        "match_pattern": _rust_arm,
        "let_chain": lambda chain: sum(child.type == "&&" for child in chain.children),
        "let_declaration": lambda let: let.child_by_field_name("alternative") is not None,
    },
    compounds=(*_RUST_BRANCHES, "match_expression"),
    names=("identifier", "field_identifier", "type_identifier", "shorthand_field_identifier"),
    strings=("string_literal", "raw_string_literal"),
    comments=("line_comment", "block_comment", "shebang"),
)
_JAVA_BRANCHES = (
    *("if_statement", "for_statement", "enhanced_for_statement"),
    *("while_statement", "do_statement"),
)
_JAVA = Grammar(
    language="java",
    entry="tree_sitter_java.language",
    functions=("method_declaration", "constructor_declaration", "compact_constructor_declaration"),
    closures=("lambda_expression", "static_initializer"),
    scopes=("class_declaration", "interface_declaration", "enum_declaration", "record_declaration"),
    branches=(*_JAVA_BRANCHES, "catch_clause", "ternary_expression", "assert_statement", "guard"),
    weighed={
        "binary_expression": _is_logical,
        "switch_label": lambda label: label.children[0].type == "case",
    },
    compounds=(
        *_JAVA_BRANCHES,
        "try_statement",
        "try_with_resources_statement",
        "switch_expression",
    ),
    names=("identifier", "type_identifier"),
    strings=("string_literal",),
    comments=("line_comment", "block_comment"),
)

BY_SUFFIX = {
    **dict.fromkeys((".py", ".pyw"), PYTHON),
    **dict.fromkeys((".js", ".jsx", ".mjs", ".cjs"), _JAVASCRIPT),
    **dict.fromkeys((".ts", ".mts", ".cts"), _TYPESCRIPT),
    ".tsx": replace(_TYPESCRIPT, entry="tree_sitter_typescript.language_tsx"),
    ".go": _GO,
    ".rs": _RUST,
    ".java": _JAVA,
}
