"""HTTP status codes by their standard names."""

import ast
import re
from collections.abc import Iterator
from http import HTTPStatus

from sabotage.languages.python.refactoring.modules import Module, Splice, last_name, spliced
from sabotage.languages.python.refactoring.offers import Offer, Target

_TAKES_A_STATUS = re.compile(r"(?i)abort|\w*response|(api|http)\w*(error|exception)")
_NAMES = {status.value: status.name for status in HTTPStatus if status >= 200}
_IMPORT = "from http import HTTPStatus"
_WORDINGS = ("Use HTTPStatus in {}", "Name the status codes in {}", "Spell out statuses in {}")
_CALLS_IN_A_COMMIT = 20


def named_statuses(target: Target) -> Iterator[Offer]:
    module = target.module
    is_imported = _IMPORT in map(module.code, module.header)
    if "HTTPStatus" in module.words and not is_imported:
        return
    # One call on a line, so that no two edits meet.
    found = {
        call.lineno: (function.title, splice)
        for function in module.functions
        if re.search(r"\(\s*[2-5]\d\d\b", function.text)
        for call in function.every(ast.Call)
        if (splice := _named(module, call))
    }
    if batch := [found[line] for line in sorted(found)[:_CALLS_IN_A_COMMIT]]:
        titles, splices = zip(*batch, strict=True)
        imports = [] if is_imported else [module.importing(_IMPORT)]
        yield Offer(target.summary(_WORDINGS, list(dict.fromkeys(titles))), [*imports, *splices])


def _named(module: Module, call: ast.Call) -> Splice | None:
    """The call with its status by name, wrapped if it then needs to be."""
    match call.args:
        case [ast.Constant(value=int(code)) as status, *_] if code in _NAMES:
            splice = module.replacing(status, f"HTTPStatus.{_NAMES[code]}")
            if _TAKES_A_STATUS.fullmatch(last_name(call)):
                ways = (splice, *_wrapped(module, call, splice))
                return next((each for each in ways if module.fits([each])), None)
    return None


def _wrapped(module: Module, call: ast.Call, splice: Splice) -> Iterator[Splice]:
    start, end = splice.start, module.end(call) - 1
    if call.lineno == call.end_lineno and module.text[start - 1] == "(":
        line = module.lines[call.lineno - 1]
        margin = line.removesuffix(line.lstrip())
        arguments = spliced(module.text[start:end], [splice], start)
        yield Splice(start, end, f"\n{margin}{module.indent}{arguments}\n{margin}")
