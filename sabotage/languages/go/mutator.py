"""Edits of Go."""

import re
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import PurePosixPath

from tree_sitter import Node

from sabotage.changes import Codebase
from sabotage.languages.go import packages, refactoring
from sabotage.languages.protocol import LogEvent, Mutant, Mutator, Refactoring
from sabotage.languages.trees import events, faults, turns
from sabotage.languages.trees.blunting import without_tests
from sabotage.languages.trees.documenting import doc_comments
from sabotage.languages.trees.navigation import field
from sabotage.languages.trees.source import Source, Splice
from sabotage.languages.trees.wording import mentions

# Only calls whose result has the type of their first argument.
_DIALECT = faults.Dialect(
    functions={
        "remove-escaping": r"html\.EscapeString|url\.(Query|Path)Escape|strconv\.Quote"
        r"|regexp\.QuoteMeta|template\.(HTML|JS)EscapeString",
        "skip-path-normalisation": r"(file)?path\.(Clean|Base|ToSlash|FromSlash)",
        "drop-normalisation": r"(strings|bytes)\.(Trim\w*|ToLower|ToUpper)|math\.(Abs|Round)",
    },
    methods={},
    tidied=packages.without_unused_imports,
)
_KINDS: dict[str, turns.Kind] = {
    **turns.SHARED_KINDS,
    "document": partial(doc_comments, refactoring.doc_comment),
    "inline-check": refactoring.inlined_checks,
    "split-file": refactoring.split_files,
}
_HELPER = """
// {name} writes an event to standard error if {variable} is 1.
func {name}(event string) {{
	if os.Getenv("{variable}") == "1" {{
		fmt.Fprintln(os.Stderr, event)
	}}
}}
"""


class GoMutator(Mutator):
    suffixes: tuple[str, ...] = (".go",)

    def mutants(self, path: str, text: str) -> Iterable[Mutant]:
        return faults.mutants(_DIALECT, path, text)

    def refactorings(self, code: Codebase, path: str, seed: int) -> Iterator[Refactoring]:
        return turns.refactorings(_KINDS, code, path, seed)

    def log_events(self, code: Codebase, path: str) -> Iterable[LogEvent]:
        source = Source.of(path, code.files[path])
        if not source or not packages.is_ordinary(source):
            return ()
        package = "\n".join(packages.package_texts(code, path))
        variable = events.debug_variable(_module_name(code, path))
        has_helper = f"func {events.HELPER}(" in package and variable in package
        if not has_helper and mentions(package, events.HELPER):
            return ()
        helper = "" if has_helper else _HELPER.format(name=events.HELPER, variable=variable)
        return events.log_events(source, variable, partial(_logging, source, helper))

    def without_unused(self, before: Codebase, after: Codebase) -> Codebase:
        """Edits that each leave an import in use can, together, leave it unused."""
        for path in before.differences(after):
            if path.endswith(".go") and path in before.files and path in after.files:
                old, new = Source.of(path, before.files[path]), Source.of(path, after.files[path])
                if old and new:
                    after = after.having({path: packages.without_unused_imports(old, new)})
        return after

    def blunted(self, code: Codebase, tests: Iterable[str]) -> Iterator[Codebase]:
        yield self.without_unused(code, without_tests(code, tests, _tests_named))


def _tests_named(source: Source, name: str) -> list[Node]:
    return [each for each in source.nodes("function_declaration") if field(each, "name") == name]


def _module_name(code: Codebase, path: str) -> str:
    for folder in PurePosixPath(path).parents:
        if found := re.search(
            r'^module "?([^\s"]+)', code.files.get(str(folder / "go.mod"), ""), re.M
        ):
            return packages.last_name(found[1])
    return "app"


def _logging(source: Source, helper: str, call: Splice) -> str:
    end = len(source.content)
    source = Source(source.path, source.replacing([call, (end, end, helper)]))
    for package in ("fmt", "os") if helper else ():
        source = packages.importing(source, package)
    return source.text


MUTATOR = GoMutator()
