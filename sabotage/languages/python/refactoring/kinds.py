"""The kinds of refactoring, which take turns."""

from collections import deque
from collections.abc import Callable, Iterator
from functools import partial

from sabotage.changes import Codebase
from sabotage.languages.protocol import Refactoring
from sabotage.languages.python.refactoring import restructuring
from sabotage.languages.python.refactoring.annotations import true_annotations
from sabotage.languages.python.refactoring.constants import extracted_constants
from sabotage.languages.python.refactoring.docstrings import true_docstring
from sabotage.languages.python.refactoring.helpers import extracted_helpers
from sabotage.languages.python.refactoring.interface_tests import interface_tests
from sabotage.languages.python.refactoring.modules import parse
from sabotage.languages.python.refactoring.moving import moved_functions, sorted_functions
from sabotage.languages.python.refactoring.offers import Finder, Offer, Target, bundled
from sabotage.languages.python.refactoring.renaming import renamed_definitions, renamed_locals
from sabotage.languages.python.refactoring.statuses import named_statuses

_Kind = Callable[[Target], Iterator[Offer]]


def _small(find: Finder, *wordings: str) -> _Kind:
    return partial(bundled, find=find, wordings=wordings)


_KINDS: dict[str, _Kind] = {
    "rename": renamed_definitions,
    "extract-helper": extracted_helpers,
    "extract-constants": extracted_constants,
    "status-names": named_statuses,
    "move-function": moved_functions,
    "sort-functions": sorted_functions,
    "tests": interface_tests,
    "rename-locals": _small(
        renamed_locals, "Use clearer local names in {}", "Rename locals in {}", "Tidy names in {}"
    ),
    "annotations": _small(true_annotations, "Add type hints to {}", "Annotate {}"),
    "docstrings": _small(true_docstring, "Document {}", "Describe {}", "Add docstrings to {}"),
    "early-exits": _small(restructuring.early_exits, "Flatten {}", "Reduce nesting in {}"),
    "conditionals": _small(
        restructuring.conditionals, "Tidy the conditionals in {}", "Make {} easier to follow"
    ),
    "comprehensions": _small(
        restructuring.comprehensions, "Use comprehensions in {}", "Build lists directly in {}"
    ),
    "f-strings": _small(restructuring.f_strings, "Use f-strings in {}", "Switch {} to f-strings"),
    "layout": _small(restructuring.layout, "Break up dense lines in {}", "Split lines in {}"),
}


def refactorings(code: Codebase, path: str, seed: int) -> Iterator[Refactoring]:
    """Work that changes this file, and maybe others, and nothing that the program does."""
    if not (module := parse(code.files.get(path, ""))):
        return
    target = Target(code, path, module, seed)
    turns = deque((kind, _KINDS[kind](target)) for kind in target.shuffled(_KINDS, str))
    while turns:
        kind, offers = turns.popleft()
        if offer := next(offers, None):
            turns.append((kind, offers))
            texts = {path: module.edited(offer.splices), **offer.others}
            yield Refactoring(kind, offer.summary, texts)
