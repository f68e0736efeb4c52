"""Exception handlers that handle nothing."""

from tree_sitter import Node

from metrics.source.rules.rule import Flagged, rule
from metrics.source.rules.shapes import EXITS, body, ends_with, following, only, returned, same_body
from metrics.source.syntax import parts, text

_EMPTY_VALUES = ("None", "False", "0", "[]", "{}", "()", '""', "''")


def _catches_everything(handler: Node) -> bool:
    caught = parts(handler)[0]
    return caught.type == "block" or text(caught).split()[0] in ("Exception", "BaseException")


def _gives_up(statement: Node) -> bool:
    if statement.type != "return_statement":
        return statement.type in ("pass_statement", "continue_statement")
    value = returned(statement)
    return value is None or text(value) in _EMPTY_VALUES


@rule(
    "except_clause",
    example="try:\n    save()\nexcept Exception:\n    pass",
    near_miss="try:\n    save()\nexcept FileExistsError:\n    pass",
)
def swallowed_error(node: Node) -> Flagged:
    """Catching every error only to drop it, or to return an empty value, hides faults."""
    return [node] if _catches_everything(node) and all(map(_gives_up, body(node))) else ()


@rule(
    "except_clause",
    example="try:\n    save()\nexcept OSError:\n    raise",
    near_miss="try:\n    save()\nexcept OSError:\n    raise\nexcept Exception:\n    retry()",
)
def handler_only_reraises(node: Node) -> Flagged:
    """An error that no later handler would catch rises by itself."""
    raised = only(node, "raise_statement")
    after = following(node)
    is_last = after is None or after.type == "finally_clause"
    return [node] if raised and is_last and not parts(raised) else ()


@rule(
    "except_clause",
    example="try:\n    go()\nexcept KeyError:\n    stop()\nexcept OSError:\n    stop()",
    near_miss="try:\n    go()\nexcept KeyError:\n    stop()\nexcept OSError:\n    retry()",
)
def twin_handlers(node: Node) -> Flagged:
    """Neighbouring handlers that do the same thing are one handler, with a tuple of errors."""
    after = following(node)
    return [after] if after and after.type == "except_clause" and same_body(node, after) else ()


def _handlers(statement: Node | None) -> list[Node]:
    is_try = statement is not None and statement.type == "try_statement"
    return parts(statement)[1:] if statement and is_try else []


@rule(
    "try_statement",
    example="try:\n    go()\nexcept OSError:\n    return 1\n" * 2,
    near_miss="try:\n    go()\nexcept OSError:\n    pass\n" * 2,
)
def repeated_handling(node: Node) -> Flagged:
    """Neighbouring `try` statements that leave through the same handlers are one statement."""
    ours = _handlers(node)
    if not all(each.type == "except_clause" and ends_with(each, *EXITS) for each in ours):
        return ()
    theirs = _handlers(following(node))
    return theirs if list(map(text, ours)) == list(map(text, theirs)) else ()
