"""Functions that move to where they are used, or into order."""

import ast
import re
from collections.abc import Iterator
from itertools import groupby

from sabotage.languages.python.refactoring.helpers import HELPER_NAME
from sabotage.languages.python.refactoring.modules import Def, Module, Splice, within
from sabotage.languages.python.refactoring.offers import Offer, Target

_WORDINGS = ("Move {} next to {}", "Keep {} with {}, which uses it", "Put {} below {}")
_SORTING = (
    *("Move {} above {}", "Define {} before {}", "Reorder {} and {}"),
    "Put {} ahead of {}, in alphabetical order",
)
_MOST_LINES = 16


def moved_functions(target: Target) -> Iterator[Offer]:
    """Each helper that stands far above its one user, moved below it. None ever moves up."""
    module, tops = target.module, target.module.tree.body
    for index in target.shuffled(range(1, len(tops)), str):
        helper = tops[index]
        if not isinstance(helper, ast.FunctionDef) or not _can_move(helper):
            continue
        user = _only_user(module, helper)
        passed = tops[index + 1 : tops.index(user)] if user else []
        if user and len(passed) > 1 and all(_is_unrelated(module, top, user) for top in passed):
            text = module.text[module.above(helper) : module.below(helper)]
            removal = Splice(module.above(helper), _next_text(module, helper), "")
            insertion = Splice(module.below(user), module.below(user), f"\n\n{text}")
            summary = target.choice(_WORDINGS, helper.name).format(helper.name, user.name)
            yield Offer(summary, [removal, insertion])


def sorted_functions(target: Target) -> Iterator[Offer]:
    """Each short function, moved above the first of its neighbours that has a later name.

    Other kinds of work run out in a small program. This one lasts.
    """
    module = target.module
    pairs = [pair for run in _runs(module) for pair in _out_of_order(module, run)]
    for mover, first, last in target.shuffled(pairs, lambda pair: pair[0].name):
        start = module.above(mover)
        gap = module.text[module.below(last) : start]
        if gap.isspace():
            text = module.text[start : module.below(mover)] + gap
            insertion = Splice(module.above(first), module.above(first), text)
            removal = Splice(module.below(last), module.below(mover), "")
            summary = target.choice(_SORTING, mover.name).format(mover.name, first.name)
            yield Offer(summary, [insertion, removal])


def _runs(module: Module) -> Iterator[list[Def]]:
    """The plain functions, and the plain methods, that stand together."""
    bodies = (top.body for top in module.tree.body if isinstance(top, ast.ClassDef))
    for block in (module.tree.body, *bodies):
        for is_plain, run in groupby(block, _is_plain):
            functions = [each for each in run if isinstance(each, Def)]
            if is_plain and len({each.name for each in functions}) == len(functions):
                yield functions


def _is_plain(node: ast.stmt) -> bool:
    return isinstance(node, Def) and not node.decorator_list and not node.name.startswith("__")


def _out_of_order(module: Module, run: list[Def]) -> Iterator[tuple[Def, Def, Def]]:
    """Each function that can move up, the one to put it above, and the one that it follows now."""
    names = {each.name for each in run}
    for index, mover in enumerate(run):
        first = next((each for each in run[:index] if each.name > mover.name), None)
        is_short = module.code(mover).count("\n") < _MOST_LINES
        needs_another = any(name.id in names for name in within([mover.args], ast.Name))
        if first and is_short and not needs_another and not _only_user(module, mover):
            yield mover, first, run[index - 1]


def _can_move(helper: ast.FunctionDef) -> bool:
    return not helper.decorator_list and not HELPER_NAME.match(helper.name)


def _is_unrelated(module: Module, top: ast.stmt, user: Def) -> bool:
    """Whether it is a function that the user does not call. Other code might call the helper."""
    return isinstance(top, Def) and top.name not in module.code(user)


def _only_user(module: Module, helper: Def) -> Def | None:
    mentions = len(re.findall(rf"\b{helper.name}\b", module.text))
    for top in module.tree.body:
        if isinstance(top, Def) and top is not helper and helper.name in module.code(top):
            uses = sum(name.id == helper.name for name in within(top.body, ast.Name))
            return top if uses and uses == mentions - 1 else None
    return None


def _next_text(module: Module, node: ast.stmt) -> int:
    rest = module.text[module.below(node) :]
    return len(module.text) - len(rest.lstrip("\n"))
