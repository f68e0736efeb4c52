"""Write the observing copy of a Go test file."""

import json
import re
from collections.abc import Iterator

from tree_sitter import Node

from sabotage.languages.go.observing_inputs import TESTING, GoTest
from sabotage.languages.go.packages import imported_name, qualifiers
from sabotage.languages.observing_edges import Change, choose_changes
from sabotage.languages.trees.navigation import items, part
from sabotage.languages.trees.source import Source, text_of, walk

_TEST = re.compile(r"func Test(?![a-z])\w*\(\s*\w+ \*testing\.T\s*\)\s*\{")
_CONSTRAINT = re.compile(r"(?m)^//(?:go:build| \+build) .*")
_RANGE = re.compile(r"(\w+)(, \w+|) := range ([\w.]+)")
_NAMES = ("identifier", "package_identifier")


def copy_tests(source: Source, path: str) -> str | None:
    """The text of the copy that will stand at `path`, or None if the file has no test."""
    tests = [node for node in source.nodes("function_declaration") if _TEST.match(text_of(node))]
    if not tests:
        return None
    types = {text_of(part(n, "name")): part(n, "type") for n in source.nodes("type_spec")}
    shared = dict(_shared(source))
    body = "\n".join(_copy(test, path, types, shared) for test in tests)
    package = source.nodes("package_clause")[0]
    constraints = _CONSTRAINT.findall(source.content[: package.start_byte].decode())
    used = qualifiers(Source(path, f"package p\n{body}"))
    unused = qualifiers(source) - used
    imports = [
        f"import {text_of(n)}" for n in source.nodes("import_spec") if _name(n) not in unused
    ]
    return "\n".join([*constraints, "", text_of(package), *imports, body])


def _name(imported: Node) -> str:
    """The name that an import most likely has. Pruning removes one that stays by mistake."""
    return imported_name(imported).removesuffix("-go")


def _shared(source: Source) -> Iterator[tuple[str, tuple[str, Node]]]:
    """The file's tables, and its helpers that check or loop: each one's value and node."""
    for node in source.nodes("function_declaration"):
        is_plain = not node.child_by_field_name("type_parameters")
        parameters = part(node, "parameters")
        if is_plain and (TESTING.search(text_of(parameters)) or ":= range" in text_of(node)):
            rest = source.content[parameters.start_byte : node.end_byte].decode()
            yield text_of(part(node, "name")), (f"func{rest}", node)
    for declaration in items(source.root):
        for node in walk(declaration) if declaration.type == "var_declaration" else ():
            if node.type == "var_spec" and re.match(r"\w+\s*= (\[|map\[).*\{", text_of(node)):
                yield text_of(part(node, "name")), (text_of(part(node, "value")), node)


def _locals(node: Node, shared: dict[str, tuple[str, Node]]) -> Iterator[str]:
    """Statements that give a test its own copy of what it uses. They are taken out of `shared`."""
    for name in (text_of(each) for each in walk(node) if each.type == "identifier"):
        if name in shared and not name.startswith("Test"):
            value, definition = shared.pop(name)
            yield from _locals(definition, shared)
            yield f"{name} := {value}\n_ = {name}\n"


def _copy(
    test: Node, path: str, types: dict[str, Node], shared: dict[str, tuple[str, Node]]
) -> str:
    name = "TestObserving" + text_of(part(test, "name")).removeprefix("Test")
    own = "".join(_locals(test, dict(shared)))
    parameters = text_of(part(test, "parameters"))
    whole = f"func f{parameters} {{\n{own}{text_of(part(test, 'body'))}\n}}"
    function = Source(path, f"package p\n{whole}\n").nodes("function_declaration")[0]
    parsed = GoTest(function, types)
    changes = choose_changes(name, parsed.inputs())
    words = [f"{path}::{name}", "", *(change.words for change in changes)]
    identity, *varied = (json.dumps(each, ensure_ascii=False) for each in words)
    body = _Writer(parsed, changes).write(part(function, "body"))
    return (
        f"func {name}(t *testing.T) {{\nobservingRun(t, {identity}, "
        f"[]string{{{', '.join(varied)}}}, func{parameters} {body})\n}}\n"
    )


class _Writer:
    """Writes a test's nodes with its checks as records, and with each variant's change.

    Only a constant fits any type. So where a literal's type is unknown, its statement is repeated.
    """

    def __init__(self, test: GoTest, changes: list[Change]) -> None:
        self.test = test
        self.changes: dict[Node | None, list[Change]] = {}
        for change in changes:
            is_typed = test.type_of(change.literal)
            place = change.literal if is_typed else test.host(change.literal)
            self.changes.setdefault(place, []).append(change)

    def write(self, node: Node) -> str:
        if node.type == "if_statement":
            return self._if(node)
        if node.type == "for_statement":
            return self._for(node)
        if self.test.is_assertion(node):
            return f"if {self._sees(node)} {{ {text_of(node)} }}"
        if node.type == "call_expression":
            return self._call(node)
        if node not in self.changes:
            return self._inside(node)
        if kind := self.test.type_of(node):
            values = "".join(f", {change.new}" for change in self.changes[node])
            numbers = ", ".join(str(change.variant) for change in self.changes[node])
            return f"([]{kind}{{{text_of(node)}{values}}})[observingPlace({numbers})]"
        return self._statement(node)

    def _inside(self, node: Node) -> str:
        return _with(node, {child: self.write(child) for child in node.named_children})

    def _statement(self, node: Node) -> str:
        if node.type != "short_var_declaration":
            return f"switch observingVariant {{{self._cases(node)}\ndefault: {self._inside(node)}}}"
        # Only the original can declare the names, so the changed one runs after it.
        cases = self._cases(part(node, "right"), f"{text_of(part(node, 'left'))} = ", node)
        return f"{self._inside(node)}\nswitch observingVariant {{{cases}}}"

    def _cases(self, node: Node, prefix: str = "", host: Node | None = None) -> str:
        return "".join(
            f"\ncase {change.variant}: {prefix}{_with(node, {change.literal: change.new})}"
            for change in self.changes.get(host or node, ())
        )

    def _call(self, node: Node) -> str:
        method = self.test.method(node)
        if self.test.is_failure(node) or method == "Parallel":
            return f"observingT.{method}{text_of(part(node, 'arguments'))}"
        if method == "Run" and len(given := items(part(node, "arguments"))) == 2:
            body = f"observingGuard({self.write(given[1])})"
            return _with(node, {given[1]: body})
        return self._inside(node)

    def _if(self, node: Node) -> str:
        condition, before = part(node, "condition"), node.child_by_field_name("initializer")
        other = node.child_by_field_name("alternative")
        head = self._inside(condition) if condition.named_children else text_of(condition)
        if self.test.is_check(node):
            # A condition that calls something is run again only if an `else` needs its verdict.
            is_pure = not re.search(r"(?<!len)(?<!Equal)(?<=\w)\(|<-", text_of(condition))
            head = f"{self._sees(node)} {'||' if is_pure or other else '&&'} ({text_of(condition)})"
        text = f"if {head} {self.write(part(node, 'consequence'))}"
        text += f" else {self.write(other)}" if other else ""
        return f"{{\n{self.write(before)}\n{text}\n}}" if before else text

    def _for(self, node: Node) -> str:
        """A loop that goes through a map, if that is what it has, in the order of the keys."""
        found = _RANGE.fullmatch(text_of(items(node)[0]))
        if not found or (node.parent and node.parent.type == "labeled_statement"):
            return self._inside(node)
        key, value, mapping = found[1] if found[1] != "_" else "observingKey", found[2], found[3]
        return (
            f"for _, observingTurn := range observingKeys({mapping}) {{\n"
            f"for {key}{value} := range {mapping} {{\n"
            f"if observingTurn == nil || observingTurn == interface{{}}({key}) "
            f"{self.write(part(node, 'body'))}}}}}"
        )

    def _sees(self, node: Node) -> str:
        values = [
            f"func() interface{{}} {{ switch observingVariant {{{self._cases(each, 'return ')}}}; "
            f"return {self.write(each) if each.type == 'call_expression' else text_of(each)} }}"
            for each in self.test.checked(node)
            if any(inner.type in _NAMES for inner in walk(each)) and not _is_limit(each)
        ]
        return f"observingSees({', '.join(values)})"


def _is_limit(node: Node) -> bool:
    """Whether a node may be a constant too large for the `int` that it would be by itself."""
    return node.type == "variadic_argument" or bool(re.search(r"\bmath\.Max", text_of(node)))


def _with(node: Node, new: dict[Node, str]) -> str:
    """A node's text, with that of some nodes inside it replaced. They are in the file's order."""
    content, pieces, done = node.text or b"", [], 0
    for inner, text in new.items():
        pieces += [content[done : inner.start_byte - node.start_byte].decode(), text]
        done = inner.end_byte - node.start_byte
    return "".join(pieces) + content[done:].decode()
