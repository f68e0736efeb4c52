"""What each test of a suite uses: names and strings, in its own code and in its helpers."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from tree_sitter import Node

from runner.mining.outlines import (
    DEFINING,
    STRINGS,
    ancestors,
    documentation_of,
    syntax_of,
    text_of,
    walk,
)
from workspaces.runtimes.protocol import file_of, function_of

# Go has no mark for a private name, so a test's own variables must not be taken for the code's.
_BINDING = ("short_var_declaration", "range_clause", "parameter_declaration", "var_spec")
_MOCKING = frozenset({"patch", "setattr", "spyOn"})
_PRIVATE_TARGET = re.compile(r"""['"](\w+\.)*_[a-z]\w*['"]""")
_DOTTED_NAME = re.compile(r"""['"][\w.]+['"]""")


@dataclass
class Usage:
    """The names and the string literals in some code. A test's `purpose` is its documentation."""

    names: set[str] = field(default_factory=set)
    strings: set[str] = field(default_factory=set)
    purpose: str = ""

    @property
    def mocks_private_name(self) -> bool:
        return bool(self.names & _MOCKING) and any(map(_PRIVATE_TARGET.fullmatch, self.strings))

    def add(self, other: "Usage") -> None:
        self.names |= other.names
        self.strings |= other.strings


def _usage(root: Node) -> Usage:
    usage, bound = Usage(), set()
    for node in walk(root):
        if node.type in STRINGS:
            usage.strings.add(text := text_of(node))
            # A mock names its target in a string.
            usage.names.update(re.findall(r"\w+", text) if _DOTTED_NAME.fullmatch(text) else ())
        elif node.type.endswith("identifier"):
            usage.names.add(text_of(node))
        elif node.type in _BINDING or node.type == "field_declaration":
            left = [*node.children_by_field_name("left"), *node.children_by_field_name("name")]
            bound.update(re.findall(r"\w+", " ".join(map(text_of, left))))
    return Usage(usage.names - bound, usage.strings)


def name_of(test: str) -> str:
    """A test's own name or title, as its file has it."""
    return re.split("::| > ", function_of(test))[-1]


class SuiteIndex:
    """The code of a suite's tests, each with the helpers, fixtures and imports that it uses."""

    def __init__(self, files: Mapping[str, bytes]) -> None:
        self._files = files
        self._tables: dict[str, dict[str, list[Node]]] = {}

    def is_written(self, test: str) -> bool:
        """Whether a test stands in a test file. One in the source would be the agent's own."""
        file, _, name = function_of(test).partition("::")
        words = [word.encode() for word in re.findall(r"\w+", name)[-1:]]
        return file in self._files or any(w in text for w in words for text in self._files.values())

    def usage(self, test: str) -> Usage:
        """What a test uses. If it cannot be found in its file, what the whole file uses."""
        file, title = file_of(test), name_of(test)
        if file not in self._files:
            file = next((p for p, text in self._files.items() if title.encode() in text), "")
        tables = [self._table(path) for path in self._seen_from(file)]
        whole = syntax_of(file, self._files.get(file, b""))
        own = self._table(file).get(title, [])
        pending = list(own or filter(None, [whole]))
        usage, seen = Usage(purpose="".join(map(_purpose, own[:1]))), {title}
        while pending:
            usage.add(_usage(pending.pop()))
            for helper in (usage.names | {"setUp", "setup_method"}) - seen:
                seen.add(helper)
                pending += [node for table in tables for node in table.get(helper, ())]
        return usage

    def _seen_from(self, file: str) -> Iterator[str]:
        folder = file.rpartition("/")[0]
        for path in self._files:
            place, _, name = path.rpartition("/")
            is_fixture = name == "conftest.py" and folder.startswith(place)
            if path == file or is_fixture or (place == folder and name.endswith(".go")):
                yield path

    def _table(self, path: str) -> dict[str, list[Node]]:
        """A file's nodes by the name or the title that each goes by."""
        if path not in self._tables:
            table = self._tables[path] = defaultdict[str, list[Node]](list)
            root = syntax_of(path, self._files.get(path, b""))
            for node in walk(root) if root else ():
                for name, named in _known_as(node):
                    table[name].append(named)
        return self._tables[path]


def _purpose(test: Node) -> str:
    """The first paragraph of a test's documentation."""
    text = documentation_of(test.child_by_field_name("definition") or test)
    return " ".join(re.split(r"\n\s*\n", text.strip())[0].split())


def _known_as(node: Node) -> Iterator[tuple[str, Node]]:
    if node.type == "import_from_statement":
        for each in node.children_by_field_name("name"):
            name = text_of(each.child_by_field_name("alias") or each)
            yield from ((name, e) for e in (each, *node.children_by_field_name("module_name")))
    elif node.type == "call_expression":
        yield from ((title, node) for title in _title_of(node))
    elif node.type.endswith(("assignment", *DEFINING)) and _is_shared(node):
        names = [*node.children_by_field_name("name"), *node.children_by_field_name("left")]
        yield from ((text_of(each), _with_decorators(node)) for each in names)


def _title_of(call: Node) -> Iterator[str]:
    """The title that a call of `it` or `test` gives its test."""
    arguments = call.child_by_field_name("arguments")
    if arguments and re.match(r"(it|test)\b", text_of(call)):
        yield from (text_of(e)[1:-1] for e in arguments.named_children[:1] if e.type in STRINGS)


def _is_shared(node: Node) -> bool:
    """Whether this stands at a file's top or right in a class, where any test can reach it."""
    above = [each.type for each in ancestors(node)]
    scopes = [kind for kind in above if kind in ("class_definition", "function_definition")]
    return len(above) <= 2 or scopes == ["class_definition"]


def _with_decorators(node: Node) -> Node:
    return node.parent if node.parent and node.parent.type == "decorated_definition" else node
