"""The refactorings that only Go has."""

import re
from collections.abc import Iterator
from itertools import pairwise

from tree_sitter import Node

from sabotage.changes import Codebase
from sabotage.languages.go import packages
from sabotage.languages.trees import layout
from sabotage.languages.trees import navigation as nav
from sabotage.languages.trees.documenting import summary
from sabotage.languages.trees.restructuring import private_functions, with_comments
from sabotage.languages.trees.source import Source, text_of
from sabotage.languages.trees.wording import Work, mentions, place


def doc_comment(source: Source, function: Node) -> list[str]:
    does = summary(function)
    # gofmt aligns neighbouring functions of one line, and sets a commented one apart.
    before = function.prev_named_sibling
    is_apart = before and before.end_point[0] + 1 < function.start_point[0] < function.end_point[0]
    return [f"// {nav.name_of(function)} {does}."] if does and is_apart else []


def inlined_checks(code: Codebase, source: Source) -> Iterator[Work]:
    """Fold `err := f()` into the `if` that checks it."""
    for block in source.nodes("statement_list"):
        listed = nav.items(block)
        for index, (setup, check) in enumerate(pairwise(listed)):
            if not re.fullmatch(r"(_, )?err :?= .{1,60}\)", text_of(setup)):
                continue
            later = ":=" in text_of(setup) and " ".join(map(text_of, listed[index + 2 :]))
            gap = layout.between(source, setup.end_byte, check.start_byte)
            is_free = not gap.strip() and not mentions(later or "", "err")
            if is_free and re.match(r"if err != nil \{", text_of(check)) and _can_scope(setup):
                where = place(source, [nav.function_around(setup)])
                yield Work(
                    (f"Check an error inline in {where}", f"Fold a call into its check in {where}"),
                    [(setup.start_byte, check.start_byte + 2, f"if {text_of(setup)};")],
                )


def _can_scope(setup: Node) -> bool:
    """Whether it can stand in a header, and hides no named result there."""
    result = nav.field(nav.enclosing(setup, *nav.FUNCTIONS), "result")
    return "{" not in text_of(setup) and not mentions(result, "err")


def split_files(code: Codebase, source: Source) -> Iterator[Work]:
    """Move a long file's private functions to a new sibling."""
    path = source.path.removesuffix(".go") + "_helpers.go"
    moved = private_functions(source)[-3:]
    functions = source.nodes("function_declaration", "method_declaration")
    is_new = path not in code.files and not source.path.endswith(("helpers.go", "_test.go"))
    is_long = source.text.count("\n") > 120 and 1 < len(moved) < len(functions) / 2
    if not (is_new and is_long and packages.is_ordinary(source)):
        return
    rest = source
    for name in map(nav.name_of, moved):
        node = next(each for each in private_functions(rest) if nav.name_of(each) == name)
        rest = Source(source.path, rest.replacing([layout.removal(rest, node)]))
    texts = {
        source.path: packages.without_unused_imports(source, rest),
        path: _file_of(source, moved),
    }
    old, new = (each.rpartition("/")[2] for each in texts)
    subjects = (f"Move {len(moved)} helpers of {old} to {new}", f"Split some helpers out of {old}")
    yield Work(subjects, texts=texts.items())


def _file_of(source: Source, functions: list[Node]) -> str:
    clause = source.nodes("package_clause")[0]
    licence = layout.between(source, 0, layout.start_with_comments(source, clause))
    imports = [
        text_of(each)
        for each in source.nodes("import_declaration")
        if not re.fullmatch(r'import _ ".*"', text_of(each))
    ]
    parts = [text_of(clause), *imports, *(with_comments(source, each) for each in functions)]
    text = (licence + "\n\n".join(parts) + "\n").replace("\r\n", "\n")
    whole = Source(source.path, text.replace("\n", source.newline))
    return packages.without_unused_imports(source, whole)
