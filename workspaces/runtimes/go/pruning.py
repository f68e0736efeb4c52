"""Take out of test files what does not compile, so that the package's other tests can run."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import tree_sitter_go
from tree_sitter import Language, Node, Parser

_ERROR = re.compile(r"(?m)^\s*(?:\./)?(\S+_test\.go):(\d+):(?:\d+:)? (.*)")


def prune(project: Path, compiler_output: str) -> dict[str, str]:
    """Blank each declaration or import that has an error. Gives the errors by `FILE::NAME`."""
    errors: dict[str, dict[int, str]] = defaultdict(dict)
    for name, line, message in _ERROR.findall(compiler_output):
        errors[name][int(line) - 1] = message
    removed: dict[str, str] = {}
    for name, by_line in errors.items():
        path = project / name
        if path.is_file() and path.resolve().is_relative_to(project.resolve()):
            removed |= {f"{name}::{what}": why for what, why in _blank(path, by_line)}
    return removed


def _blank(path: Path, errors: dict[int, str]) -> Iterator[tuple[str, str]]:
    source = bytearray(path.read_bytes())
    root = Parser(Language(tree_sitter_go.language())).parse(bytes(source)).root_node
    for node in _parts(root):
        lines = range(node.start_point.row, node.end_point.row + 1)
        if messages := [message for line, message in errors.items() if line in lines]:
            name = node.child_by_field_name("name") or node
            yield (name.text or b"").decode(errors="replace"), messages[0]
            source[node.start_byte : node.end_byte] = re.sub(rb"[^\n]", b" ", node.text or b"")
    path.write_bytes(source)


def _parts(root: Node) -> Iterator[Node]:
    for node in root.named_children:
        if node.type == "import_declaration" and node.named_children[0].type != "import_spec":
            yield from node.named_children[0].named_children
        elif node.type not in ("package_clause", "comment"):
            yield node
