"""A Go file's package, and its imports."""

import re
from pathlib import PurePosixPath

from tree_sitter import Node

from sabotage.changes import Codebase
from sabotage.languages.trees import layout
from sabotage.languages.trees.navigation import field, items, parent
from sabotage.languages.trees.source import Source, swap, text_of

_PLATFORM = re.compile(r"_(windows|linux|darwin|\w+bsd|plan9|solaris|js|wasm|amd64|arm\d*|386)\.go")
_SPECIAL = re.compile(r'^//(go:| \+build)|^import "C"|^\s*(import )?\. "', re.M)


def package_texts(code: Codebase, path: str) -> list[str]:
    folder = PurePosixPath(path).parent
    return [
        text
        for other, text in code.files.items()
        if other.endswith(".go") and PurePosixPath(other).parent == folder
    ]


def is_ordinary(source: Source) -> bool:
    """Whether a file is in every build, and code can pass between it and its siblings."""
    return not _PLATFORM.search(source.path) and not _SPECIAL.search(source.text)


def last_name(module: str) -> str:
    return re.sub(r"[./]v\d+$", "", module).rpartition("/")[2].removeprefix("go-")


def imported_name(spec: Node) -> str:
    return field(spec, "name") or last_name(field(spec, "path")[1:-1])


def qualifiers(source: Source) -> set[str]:
    """The names that stand before a dot."""
    return {text_of(n.children[0]) for n in source.nodes("selector_expression", "qualified_type")}


def without_unused_imports(before: Source, after: Source) -> str:
    for name in sorted(qualifiers(before) - qualifiers(after)):
        if spec := next((s for s in after.nodes("import_spec") if imported_name(s) == name), None):
            group = parent(spec)
            whole = parent(group) if group.type == "import_spec_list" else group
            gone = spec if len(items(group)) > 1 else whole
            after = Source(after.path, after.replacing([layout.removal(after, gone)]))
    return after.text


def importing(source: Source, package: str) -> Source:
    """The file with a package of the standard library among its imports."""
    specs, new = source.nodes("import_spec"), f'"{package}"'
    if new in map(text_of, specs):
        return source
    if not specs:
        end = layout.line_end(source, source.nodes("package_clause")[0].end_byte)
        splice = (end, end, f"\nimport {new}\n")
    elif parent(specs[0]).type == "import_declaration":
        both = sorted([text_of(specs[0]), new], key=lambda spec: spec.split()[-1])
        splice = swap(specs[0], "(\n\t{}\n\t{}\n)".format(*both))
    else:
        start = _place_among(source, items(parent(specs[0])), new)
        splice = (start, start, f"\t{new}\n")
    return Source(source.path, source.replacing([splice]))


def _place_among(source: Source, specs: list[Node], new: str) -> int:
    """Where gofmt sorts an import into the first group."""
    end = layout.start_with_comments(source, specs[0])
    for spec in specs:
        if layout.start_with_comments(source, spec) != end or field(spec, "path") > new:
            break
        end = layout.line_end(source, spec.end_byte)
    return end
