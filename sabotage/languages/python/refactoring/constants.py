"""Names for the messages, patterns and limits that functions spell out.

SQL stays where it is: in a constant, the operators could plant nothing in it.
"""

import ast
import re
from collections.abc import Callable, Iterator

from sabotage.languages.python.refactoring.modules import (
    Function,
    Module,
    Splice,
    failure_of,
    is_guard,
    last_name,
    spliced,
    string_of,
)
from sabotage.languages.python.refactoring.offers import Offer, Target

# A literal, the node that holds it, and a name for it.
_Found = Iterator[tuple[ast.expr, ast.expr, str]]

_FILLERS = re.compile(r"\b(a|an|the|is|are|that|this|was|there|it)\b")
_SETTINGS = re.compile(r"timeout|encoding|indent|\w*(size|limit|length|width|retries)|max\w+")
_CONSTANTS_IN_A_COMMIT = 6


def _messages(function: Function) -> _Found:
    for call in filter(None, map(failure_of, function.nodes)):
        for argument in call.args:
            text = string_of(argument).lower()
            words = _FILLERS.sub("", text).strip(".!").split()
            if re.fullmatch(r"[a-z][a-z ]+[.!]?", text) and 2 <= len(words) <= 6:
                yield argument, call, "_".join(words)


def _patterns(function: Function) -> _Found:
    for call in function.every(ast.Call):
        match call:
            case ast.Call(
                func=ast.Attribute(value=ast.Name(id="re"), attr="match" | "fullmatch"),
                args=[ast.Constant() as pattern, ast.Name(id=subject), *_],
            ) if len(subject) > 2:
                yield pattern, call, f"{subject}_pattern"


def _limits(function: Function) -> _Found:
    for guard in filter(is_guard, function.every(ast.If)):
        match guard.test:
            case ast.Compare(
                left=left,
                ops=[ast.Lt() | ast.Gt() as operator],
                comparators=[ast.Constant(value=int(number)) as limit],
            ) if number > 2 and (measure := _measure(left)):
                bound = "min" if isinstance(operator, ast.Lt) else "max"
                yield limit, guard.test, f"{bound}_{measure}"


def _measure(node: ast.expr) -> str:
    match node:
        case ast.Call(func=ast.Name(id="len"), args=[ast.Name(id=name)]):
            return f"{name}_length"
    return node.id if isinstance(node, ast.Name) else ""


def _settings(function: Function) -> _Found:
    for call in function.every(ast.Call):
        for each in call.keywords:
            is_literal = isinstance(each.value, ast.Constant) and each.value.value not in (
                None,
                0,
                1,
            )
            if is_literal and _SETTINGS.fullmatch(each.arg or "") and last_name(call).islower():
                yield each.value, call, f"{last_name(call)}_{each.arg}".strip("_")


_FAMILIES: dict[str, Callable[[Function], _Found]] = {
    "error message": _messages,
    "regular expression": _patterns,
    "limit": _limits,
    "fixed argument": _settings,
}
_WORDINGS = ("Name {} in {}", "Move {} in {} to module level", "Pull {} out of the functions in {}")


def extracted_constants(target: Target) -> Iterator[Offer]:
    for family in target.shuffled(_FAMILIES, str):
        constants = list(_constants(target, family).items())
        for first in range(0, len(constants), _CONSTANTS_IN_A_COMMIT):
            batch = dict(constants[first : first + _CONSTANTS_IN_A_COMMIT])
            splices = _extracted(target.module, batch)
            what = f"some {family}s" if len(batch) > 1 else f"one {family}"
            summary = target.choice(_WORDINGS, family).format(what, target.path.rpartition("/")[2])
            if len(batch) == 1:
                summary = f"Extract the constant {next(iter(batch))}"
            if target.module.fits(splices):
                yield Offer(summary, splices)


def _constants(target: Target, family: str) -> dict[str, list[tuple[ast.expr, ast.expr]]]:
    """For each new name, the literals that it stands for, each with its holder."""
    found: dict[str, list[tuple[ast.expr, ast.expr]]] = {}
    module = target.module
    for function in module.functions:
        for literal, holder, words in _FAMILIES[family](function):
            name = "_" * target.is_library + words.upper()
            if name not in module.words and not _is_in_f_string(function, literal):
                uses = found.setdefault(name, [])
                if not uses or ast.dump(uses[0][0]) == ast.dump(literal):
                    uses.append((literal, holder))
    return found


def _is_in_f_string(function: Function, node: ast.expr) -> bool:
    return any(node in ast.walk(each) for each in function.every(ast.JoinedStr))


def _extracted(module: Module, batch: dict[str, list[tuple[ast.expr, ast.expr]]]) -> list[Splice]:
    lines = "".join(_assignment(module, name, uses[0][0]) for name, uses in batch.items())
    splices = [module.declaring(lines)]
    for name, uses in batch.items():
        for literal, holder in uses:
            splice = module.replacing(literal, name)
            splices += [splice, *_rejoined(module, holder, splice)]
    return list(dict.fromkeys(splices))


def _assignment(module: Module, name: str, literal: ast.expr) -> str:
    code = module.code(literal)
    if re.match(r"\w?('''|\"\"\")", code) or (
        "\n" not in code and len(name + code) + 3 <= module.width
    ):
        return f"{name} = {code}\n"
    lines = "".join(f"{module.indent}{line.strip()}\n" for line in code.split("\n"))
    return f"{name} = (\n{lines})\n"


def _rejoined(module: Module, call: ast.expr, splice: Splice) -> list[Splice]:
    """The edits that put a wrapped call back on one line, as a formatter would once it fits."""
    start, end = module.line_start(call.lineno), module.text.find("\n", module.end(call))
    text = spliced(module.text[start:end], [splice], start)
    parts = re.fullmatch(r"([^#\n]*\()(\n\s*)([^#\n]*[^,\n])(\n\s*)(\)[^\n]*)", text)
    if not parts or len(parts[1] + parts[3] + parts[5]) > module.width:
        return []
    opening, closing = start + len(parts[1]), end - len(parts[5])
    return [
        Splice(opening, opening + len(parts[2]), ""),
        Splice(closing - len(parts[4]), closing, ""),
    ]
