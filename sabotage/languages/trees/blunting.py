"""Take tests out of their files, so that a plant fails none."""

from collections.abc import Callable, Iterable

from tree_sitter import Node

from sabotage.changes import Codebase
from sabotage.languages.trees.layout import removal, stands_alone
from sabotage.languages.trees.source import Source
from workspaces.runtimes.protocol import file_of, function_of

# The statements that define a test, by the name in its id.
Finder = Callable[[Source, str], list[Node]]


def without_tests(code: Codebase, tests: Iterable[str], find: Finder) -> Codebase:
    """The code without each of these tests that has one definition, on lines of its own."""
    for test in dict.fromkeys(map(function_of, tests)):
        path = file_of(test)
        source = Source.of(path, code.files.get(path, ""))
        found = find(source, test.partition("::")[2]) if source else []
        if source and len(found) == 1 and stands_alone(source, found[0]):
            code = code.having({path: source.replacing([removal(source, found[0])])})
    return code
