"""SQL in string literals, and the values that are bound to its placeholders."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import libcst as cst

from sabotage.languages.python.mutation.rewriting import Replacements, without
from sabotage.languages.python.mutation.source import Source, called, only_part, within

Literal = cst.SimpleString | cst.FormattedString
PLACEHOLDER = re.compile(r"\?|%s|(?<![\w:]):[a-z_]\w*")


@dataclass(frozen=True)
class Fragment:
    """A string literal that may be SQL, or a piece of it."""

    node: Literal
    source: Source

    @property
    def body(self) -> str:
        text, quote = self.source.code(self.node.with_changes(lpar=(), rpar=())), self.node.quote
        return text[len(self.node.prefix) + len(quote) : -len(quote)]

    @property
    def is_formatted(self) -> bool:
        return isinstance(self.node, cst.FormattedString)

    def reading(
        self, body: str, *, formatted: bool = False, unbound: Sequence[cst.CSTNode] = ()
    ) -> Replacements:
        """Another body, without the `unbound` values. It is an f-string only if it has to be."""
        needs_f = (formatted or self.is_formatted) and "{" in body
        prefix = ("f" if needs_f else "") + self.node.prefix.replace("f", "")
        new = cst.parse_expression(f"{prefix}{self.node.quote}{body}{self.node.quote}")
        new = new.with_changes(lpar=self.node.lpar, rpar=self.node.rpar)
        if not unbound:
            return {self.node: new}
        holder, rest = self._without(unbound)
        if rest and holder in self.source.lineage(self.node):
            return {holder: rest.deep_replace(self.node, new)}
        return {self.node: new, holder: rest}

    def bound(self) -> dict[int, cst.CSTNode]:
        """For the offset of each placeholder, the item that holds its value, where it is found."""
        marks = list(PLACEHOLDER.finditer(self.body))
        if marks and marks[0][0].startswith(":"):
            named = self._named_values()
            return {mark.start(): named[mark[0][1:]] for mark in marks if mark[0][1:] in named}
        whole = self._whole()
        counts = {part: len(PLACEHOLDER.findall(self.source.code(part))) for part in _parts(whole)}
        earlier = sum(list(counts.values())[: list(counts).index(self.node)])
        items = self._positional_values(whole, sum(counts.values())) if marks else ()
        return dict(zip((mark.start() for mark in marks), items[earlier:], strict=False))

    def _without(self, items: Sequence[cst.CSTNode]) -> tuple[cst.CSTNode, cst.CSTNode | None]:
        """Take these values out of their list, or the statement that only adds them."""
        holder = self.source.parent(items[0])
        field = "args" if isinstance(holder, cst.Call) else "elements"
        rest = without(getattr(holder, field), items)
        line = self.source.statement(holder)
        part = only_part(line)
        adds = isinstance(part, cst.AugAssign) or (part and called(part) in ("append", "extend"))
        if not rest and adds and line is not self.source.statement(self.node):
            return line, None
        return holder, holder.with_changes(**{field: rest})

    def _whole(self) -> cst.CSTNode:
        whole: cst.CSTNode = self.node
        while isinstance(self.source.parent(whole), cst.ConcatenatedString | cst.BinaryOperation):
            whole = self.source.parent(whole)
        return whole

    def _named_values(self) -> dict[str, cst.CSTNode]:
        scope = self.source.enclosing(self.node, cst.FunctionDef) or self.source.module
        pairs = within(scope, cst.DictElement)
        return {self.source.code(pair.key).strip("\"'"): pair for pair in pairs}

    def _positional_values(self, whole: cst.CSTNode, count: int) -> Sequence[cst.CSTNode]:
        """The values of positional placeholders.

        They stand in a list near the text: in the same statement, or the one after.
        """
        statement = self.source.statement(whole)
        block = self.source.siblings(statement)
        following = block[block.index(statement) + 1 :][:1] if block else []
        lists: list[Sequence[cst.BaseElement | cst.Arg]] = []
        for line in (statement, *following):
            lists += [each.elements for each in within(line, cst.Tuple) + within(line, cst.List)]
            lists += [_after(whole, call) for call in within(line, cst.Call)]
        ours = set(self.source.lineage(whole))
        fitting = (each for each in lists if _fits(each, count) and ours.isdisjoint(each))
        return next(fitting, ())


def _parts(whole: cst.CSTNode) -> list[cst.CSTNode]:
    if isinstance(whole, cst.ConcatenatedString | cst.BinaryOperation):
        return [*_parts(whole.left), *_parts(whole.right)]
    return [whole]


def _after(text: cst.CSTNode, call: cst.Call) -> Sequence[cst.Arg]:
    """The values in `run(text, a, b)` or `values.append(a)`."""
    if call.args and call.args[0].value is text:
        return call.args[1:]
    return call.args if called(call) == "append" else ()


def _fits(items: Sequence[cst.BaseElement | cst.Arg], count: int) -> bool:
    """Whether the values fit the placeholders.

    Further values may follow for text that is added later, as in `(a, b, *rest)`.
    """
    starred = (n for n, item in enumerate(items) if _is_starred(item))
    return next(starred, len(items)) == count


def _is_starred(item: cst.BaseElement | cst.Arg) -> bool:
    return isinstance(item, cst.StarredElement) or bool(getattr(item, "star", ""))
