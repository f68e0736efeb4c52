"""Edits of JavaScript and TypeScript."""

import re
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import PurePosixPath

from tree_sitter import Node

from sabotage.changes import Codebase
from sabotage.languages.node import predicates, refactoring
from sabotage.languages.protocol import LogEvent, Mutant, Mutator, Refactoring
from sabotage.languages.trees import events, faults, turns
from sabotage.languages.trees.blunting import without_tests
from sabotage.languages.trees.documenting import doc_comments
from sabotage.languages.trees.layout import at_top, styled
from sabotage.languages.trees.source import Source, Splice, text_of
from sabotage.languages.trees.wording import mentions

_DIALECT = faults.Dialect(
    functions={
        "remove-escaping": r"(?i)[\w.]*(?<!un)(escape|saniti[sz]e)\w*|esc|quote|encodeURI\w*",
        "skip-path-normalisation": r"(path\.)?basename|path\.normalize|(fs\.)?realpathSync",
        "drop-normalisation": r"Math\.(abs|round|floor|ceil|trunc)|structuredClone|cloneDeep",
    },
    methods={
        "remove-escaping": r"replace(All)?\(.*, .(&#?\w+;|\\\\)",
        "drop-normalisation": r"(trim(Start|End)?|to(Lower|Upper)Case|normalize)\(\)",
        "drop-sort": r"(sort|toSorted|reverse)\(",
    },
)
_KINDS: dict[str, turns.Kind] = {
    **turns.SHARED_KINDS,
    "document": partial(doc_comments, refactoring.doc_comment),
    "convert-comment": refactoring.converted_comments,
    "extract-helper": predicates.extracted_predicates,
    "guard-clause": refactoring.guard_clauses,
    "add-braces": refactoring.braces,
    "template-literal": refactoring.template_literals,
}
_HELPER = """function {name}({signature} {{
	if (typeof process !== "undefined" && process.env.{variable} === "1") {{
		process.stderr.write(`${{event}}\\n`);
	}}
}}"""
_TEST = re.compile(r"""(?:it|test)\(\s*(["'`])(.*?)\1\s*,""")
_DECLARATIONS = re.compile(r"\.d\.[cm]?ts$")


class NodeMutator(Mutator):
    suffixes: tuple[str, ...] = (".js", ".mjs", ".cjs", ".jsx", ".ts", ".mts", ".cts", ".tsx")

    def mutants(self, path: str, text: str) -> Iterable[Mutant]:
        return () if _DECLARATIONS.search(path) else faults.mutants(_DIALECT, path, text)

    def refactorings(self, code: Codebase, path: str, seed: int) -> Iterator[Refactoring]:
        if not _DECLARATIONS.search(path):
            yield from turns.refactorings(_KINDS, code, path, seed)

    def log_events(self, code: Codebase, path: str) -> Iterable[LogEvent]:
        source = Source.of(path, code.files[path])
        variable = events.debug_variable(_package_name(code, path))
        helper = _helper(source, variable) if source else None
        if not source or helper is None:
            return ()
        return events.log_events(source, variable, partial(_logging, source, helper))

    def blunted(self, code: Codebase, tests: Iterable[str]) -> Iterator[Codebase]:
        yield without_tests(code, tests, _tests_named)


def _tests_named(source: Source, name: str) -> list[Node]:
    calls = ((each, _TEST.match(text_of(each))) for each in source.nodes("expression_statement"))
    return [each for each, found in calls if found and f" > {name}".endswith(f" > {found[2]}")]


def _package_name(code: Codebase, path: str) -> str:
    for folder in PurePosixPath(path).parents:
        manifest = code.files.get(str(folder / "package.json"), "")
        if found := re.search(r'"name":\s*"(?:@[^"/]+/)?([^"]+)"', manifest):
            return found[1]
    return "app"


def _helper(source: Source, variable: str) -> str | None:
    """The text of the helper: empty if the file has it, and None if it cannot have it."""
    if mentions(source.text, events.HELPER):
        return "" if variable in source.text else None
    if re.search(r"(function|const|let|var) process\b(?! = require)", source.text):
        return None
    signature, declaration = "event)", ""
    if refactoring.is_typed(source):
        signature = "event: string): void"
        # In a module this hides the global's type, so it compiles with or without Node's types.
        if "process" not in map(text_of, source.nodes("identifier")):
            declaration = "declare const process: any;\n\n"
        if declaration and not source.nodes("import_statement", "export_statement"):
            return None
    helper = _HELPER.format(name=events.HELPER, signature=signature, variable=variable)
    return styled(source, declaration + helper)


def _logging(source: Source, helper: str, call: Splice) -> str:
    return source.replacing([call, at_top(source, helper, is_function=True)] if helper else [call])


MUTATOR = NodeMutator()
