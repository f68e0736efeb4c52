"""Each language's mutator, and each runtime's observer."""

import re
from collections.abc import Mapping
from pathlib import PurePosixPath

from metrics.source.roles import is_test, suffix_of
from sabotage.changes import Codebase
from sabotage.languages.go import mutator as go_mutator
from sabotage.languages.go import observer as go_observer
from sabotage.languages.node import mutator as node_mutator
from sabotage.languages.node import observer as node_observer
from sabotage.languages.protocol import Mutator, Observer
from sabotage.languages.python import mutator as python_mutator
from sabotage.languages.python import observer as python_observer

MUTATORS: Mapping[str, Mutator] = {
    suffix: mutator
    for mutator in (python_mutator.MUTATOR, node_mutator.MUTATOR, go_mutator.MUTATOR)
    for suffix in mutator.suffixes
}
OBSERVERS: Mapping[str, Observer] = {
    "python": python_observer.OBSERVER,
    "node": node_observer.OBSERVER,
    "go": go_observer.OBSERVER,
}

_NOT_THE_PRODUCT = re.compile(
    r"(.*/)?(docs?|examples?|benchmarks?|migrations|_?vendor\w*|fixtures|dist|\.\w+)/.*"
    r"|(.*/)?(setup|noxfile)\.py|.*\.(config|min|d|test-d)\.[cm]?[jt]s|(.*/)?\.[^/]*"
)


def mutator_of(path: str) -> Mutator | None:
    return MUTATORS.get(suffix_of(path))


def source_files(code: Codebase) -> list[str]:
    """The files that are no tests, in a language that has a mutator."""
    return [path for path in code.files if mutator_of(path) and not is_test(PurePosixPath(path))]


def product_files(code: Codebase) -> list[str]:
    """The source that ships."""
    return [path for path in source_files(code) if not _NOT_THE_PRODUCT.fullmatch(path)]
