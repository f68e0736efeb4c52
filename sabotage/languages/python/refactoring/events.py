"""Events that a function raises at each call.

They are debug messages where the project uses logging, and otherwise audit events: some libraries
take care not to import logging.
"""

import ast
import re
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial

from sabotage.changes import Codebase
from sabotage.languages.protocol import EVENT_COMMENT, LogEvent
from sabotage.languages.python.refactoring.modules import (
    Function,
    Module,
    Splice,
    last_name,
    parse,
    within,
)
from sabotage.languages.python.refactoring.offers import Target

_NOT_PLAIN = re.compile(r"\w*property|setter|getter|deleter|overload|abstractmethod|\w*cache")
_STANDARD_LOGGER = re.compile(r"(\w+)(?:: [\w.]+)? = (?:logging\.)?getLogger\(.+\)")
_IMPORTS_LOGGING = re.compile(r"^(import|from) logging\b", re.MULTILINE)
_Emitter = Callable[[Module, Function], tuple[str, list[Splice]]]
_LOGGER_NAMES = ("logger", "_logger", "_log", "_LOGGER")


def log_events(code: Codebase, path: str) -> Iterator[LogEvent]:
    """For each plain function that logs no event yet, the edit that makes it."""
    if not (module := parse(code.files.get(path, ""))):
        return
    stem = Target(code, path, module, 0).stem
    kind, emitter = _way_to_log(code)
    names = Counter(function.name for function in module.functions)
    titles = Counter(function.title for function in module.functions if not function.is_stub)
    for function in filter(_is_plain, module.functions):
        event = f"{stem}.{function.name if names[function.name] == 1 else function.title}"
        is_logged = re.search(rf"\.{kind}\(\s*[\"']{re.escape(stem)}\.[\w.]+[\"']", function.text)
        if titles[function.title] == 1 and not is_logged:
            make = partial(
                _logging, module, function, emitter, f"{kind}({module.quote}{event}{module.quote})"
            )
            yield LogEvent(function.name, _opening_lines(function.body[0]), event, make, kind=kind)


def _way_to_log(code: Codebase) -> tuple[str, _Emitter]:
    uses_logging = any(_IMPORTS_LOGGING.search(code.files[each]) for each in code.source)
    return ("debug", _logger) if uses_logging else ("audit", _auditor)


def _is_plain(function: Function) -> bool:
    is_special = any(_NOT_PLAIN.fullmatch(last_name(each)) for each in function.node.decorator_list)
    return not (is_special or function.is_stub or function.name.endswith("__"))


def _opening_lines(node: ast.stmt) -> range:
    """A statement's lines, or those of its header if it holds others."""
    inner = [each.pattern for each in node.cases] if isinstance(node, ast.Match) else []
    if held := inner or getattr(node, "body", []):
        return range(node.lineno, max(held[0].lineno, node.lineno + 1))
    return range(node.lineno, (node.end_lineno or node.lineno) + 1)


def _logging(module: Module, function: Function, emitter: _Emitter, call: str) -> str | None:
    first = function.body[0]
    name, setup = emitter(module, function)
    if not name or not module.margin(first).isspace():
        return None
    margin = module.margin(first)
    lines = f"{margin}# {EVENT_COMMENT}\n{margin}{name}.{call}\n"
    splices = [Splice(module.above(first), module.above(first), lines), *setup]
    return text if parse(text := module.edited(splices)) else None


def _auditor(module: Module, function: Function) -> tuple[str, list[Splice]]:
    if "import sys" in map(module.code, module.header):
        return "" if "sys" in {*function.parameters, *function.stored} else "sys", []
    return ("", []) if "sys" in _variables(module) else ("sys", [module.importing("import sys")])


def _logger(module: Module, function: Function) -> tuple[str, list[Splice]]:
    """The name of a logger that the function can see, and the edits that make one if need be."""
    hidden = {*function.parameters, *function.stored}
    for top in module.tree.body:
        found = _STANDARD_LOGGER.fullmatch(module.code(top))
        if found and found[1] not in hidden and top.lineno < function.node.lineno:
            return found[1], []
    return _new_logger(module)


def _variables(module: Module) -> set[str]:
    """Every name that the module binds or reads, in any scope."""
    nodes = within([module.tree], ast.AST)
    parts = ("id", "name", "asname", "arg")
    return {getattr(node, part, "") for node in nodes for part in parts}


def _new_logger(module: Module) -> tuple[str, list[Splice]]:
    variables = _variables(module)
    name = next((each for each in _LOGGER_NAMES if each not in variables), "")
    declaration = module.declaring(f"{name} = logging.getLogger(__name__)\n")
    if "import logging" in map(module.code, module.header):
        return name, [declaration]
    if "logging" in variables:
        return "", []
    imported = module.importing("import logging")
    if imported.start == declaration.start:
        return name, [imported._replace(text=imported.text + declaration.text)]
    return name, [imported, declaration]
