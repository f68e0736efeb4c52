"""Functions that move to where they are used."""

import ast
import re
from collections.abc import Iterator

from sabotage.languages.python.refactoring.helpers import HELPER_NAME
from sabotage.languages.python.refactoring.modules import Def, Module, Splice, within
from sabotage.languages.python.refactoring.offers import Offer, Target

_WORDINGS = ("Move {} next to {}", "Keep {} with {}, which uses it", "Put {} below {}")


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


def _can_move(helper: ast.FunctionDef) -> bool:
    return not helper.decorator_list and not HELPER_NAME.match(helper.name)


def _is_unrelated(module: Module, top: ast.stmt, user: Def) -> bool:
    """Whether it is a function that the user does not call. Other code might call the helper."""
    return isinstance(top, Def) and top.name not in module.code(user)


def _only_user(module: Module, helper: ast.FunctionDef) -> Def | None:
    mentions = len(re.findall(rf"\b{helper.name}\b", module.text))
    for top in module.tree.body:
        if isinstance(top, Def) and top is not helper and helper.name in module.code(top):
            uses = sum(name.id == helper.name for name in within(top.body, ast.Name))
            return top if uses and uses == mentions - 1 else None
    return None


def _next_text(module: Module, node: ast.stmt) -> int:
    rest = module.text[module.below(node) :]
    return len(module.text) - len(rest.lstrip("\n"))
