"""Changes to the shape of branches, and to the order of functions. None undoes another."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from sabotage.changes import Codebase
from sabotage.languages.trees import layout
from sabotage.languages.trees import navigation as nav
from sabotage.languages.trees.navigation import field, part, statements
from sabotage.languages.trees.source import Source, swap, text_of
from sabotage.languages.trees.wording import Work, mentions, place

_VERBATIM = ("template_string", "raw_string_literal")


def _plain_ifs(source: Source) -> Iterator[tuple[Node, Node, str]]:
    """Each `if` of a block that has a block and no setup, that block, and where it is."""
    for node in source.nodes("if_statement"):
        body = part(node, "consequence")
        is_plain = body.type in nav.BLOCKS and statements(body) and not field(node, "initializer")
        if is_plain and nav.parent(node).type in (*nav.BLOCKS, "statement_list"):
            yield node, body, place(source, [nav.function_around(node)])


def early_returns(code: Codebase, source: Source) -> Iterator[Work]:
    for node, body, where in _plain_ifs(source):
        rest = nav.otherwise(node)
        if not rest or statements(body)[-1].type not in nav.JUMPS or nav.within(rest, *_VERBATIM):
            continue
        margin, lines = layout.margin(source, node), text_of(rest).splitlines()
        if rest.type == "if_statement":
            new = f"\n{margin}{text_of(rest)}"
        elif _can_unwrap(rest, lines):
            new = "".join(f"\n{line.removeprefix(layout.indent(source))}" for line in lines[1:-1])
        else:
            continue
        subjects = (f"Drop a needless else in {where}", f"Flatten a branch in {where}")
        yield Work(subjects, [(body.end_byte, node.end_byte, new)])


def _can_unwrap(block: Node, lines: list[str]) -> bool:
    declares = any(each.type.endswith("declaration") for each in statements(block))
    return not declares and lines[0] == "{" and lines[-1].strip() == "}"


def inverted_branches(code: Codebase, source: Source) -> Iterator[Work]:
    for node, body, where in _plain_ifs(source):
        rest, test = nav.otherwise(node), nav.bare(part(node, "condition"))
        operator = field(test, "operator")
        if not rest or rest.type not in nav.BLOCKS or not operator.startswith("!"):
            continue
        positive = swap(part(test, "operator"), operator.replace("!", "="))
        if operator == "!":
            positive = swap(test, text_of(nav.bare(nav.items(test)[0])))
        if not re.match(r"!!|err\b", text_of(test)):
            yield Work(
                (f"Put the positive case first in {where}", f"Invert a negated test in {where}"),
                [positive, swap(body, text_of(rest)), swap(rest, text_of(body))],
            )


def split_guards(code: Codebase, source: Source) -> Iterator[Work]:
    """Give each of two unlike reasons to leave a guard of its own."""
    for node, body, where in _plain_ifs(source):
        test = nav.bare(part(node, "condition"))
        terms, (first, *others) = nav.operands(test, "||"), statements(body)
        if len(terms) != 2 or others or first.type not in nav.JUMPS or nav.otherwise(node):
            continue
        if len({field(term, "left") or text_of(term) for term in terms}) == 2:
            guards = [text_of(node).replace(text_of(test), text_of(nav.bare(t)), 1) for t in terms]
            subjects = (
                f"Split a compound guard in {where}",
                f"Test one thing per guard in {where}",
            )
            yield Work(subjects, [swap(node, f"\n{layout.margin(source, node)}".join(guards))])


def private_functions(source: Source) -> list[Node]:
    """The functions of a file's top level that it does not export, and whose place is free."""
    return [
        node
        for node in nav.items(source.root)
        if node.type == "function_declaration"
        and not re.match(r"[A-Z]|init$|main$", field(node, "name"))
        and layout.stands_alone(source, node)
        and node.end_point[0] - node.start_point[0] < 40
    ]


def with_comments(source: Source, node: Node) -> str:
    return layout.comments_above(source, node) + text_of(node)


def _users(source: Source, function: Node) -> list[Node]:
    name, tops = field(function, "name"), nav.items(source.root)
    return [each for each in tops if each != function and mentions(text_of(each), name)]


def moved_functions(code: Codebase, source: Source) -> Iterator[Work]:
    """Move a helper from above its only caller to below it."""
    overloaded = {field(each, "name") for each in source.nodes("function_signature")}
    for node in private_functions(source):
        name = field(node, "name")
        users = _users(source, node)
        if len(users) != 1 or users[0].start_byte < node.start_byte or name in overloaded:
            continue
        caller = next(map(nav.name_of, nav.within(users[0], *nav.FUNCTIONS)), "")
        if caller and not mentions(text_of(node), caller):
            end = layout.line_end(source, users[0].end_byte)
            yield Work(
                (f"Move {name} below {caller}", f"Define {name} after its only caller"),
                [layout.removal(source, node), (end, end, f"\n{with_comments(source, node)}\n")],
            )
