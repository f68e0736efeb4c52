"""The mutation operators, under the names that they have in Python."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache, partial

from tree_sitter import Node

from sabotage.languages.protocol import Mutant
from sabotage.languages.trees import navigation as nav
from sabotage.languages.trees.layout import removal, stands_alone, styled
from sabotage.languages.trees.navigation import field, items, parent, part, statements
from sabotage.languages.trees.orphans import unused, without_orphans
from sabotage.languages.trees.source import Source, Splice, line_range, swap, text_of

# An operator, the code that must run for the edit to matter, and the edit.
Fault = tuple[str, Node, Splice]

_OWNERSHIP = re.compile(r"owner|user|author|tenant|account|creator|created_?by|\buid\b", re.I)
_LEAVES = re.compile(r"[\w.]*(panic|exit|abort|fail|fatal|reject)\w*\(", re.I)
_CHECKS = re.compile(r"(await )?[\w.]*(check|valid|ensure|verify|assert|authori[sz]e)\w*\(", re.I)
_SORTS = re.compile(r"(sort\.\w+|slices\.Sort\w*|[\w.]+\.sort)\(")
_UPDATES = re.compile(
    r"[\w.\[\]]+\.(push|unshift|pop|shift|splice|add|set|delete|clear|reverse|Write\w+|Add)\("
    r"|delete\b|[\w.\[\]*]+( ?[-+*|&]=|\+\+|--)|[^=\n]*[.\]]\w* = |(?P<it>\*?\w+) = .*(?P=it)\b"
)
_SHIFTED = {"<": "<=", "<=": "<", ">": ">=", ">=": ">"}
_WEAKENED = {"==": (">=", "<="), "!=": ("<", ">")}
_OPPOSITES = {"min": "max", "max": "min", "Min": "Max", "Max": "Min"}
_OPPOSITES |= {"some": "every", "every": "some"}
_TYPES = ("literal_type", "type_annotation", "ambient_declaration", "enum_declaration")
_FLAG_HOLDERS = (
    *("return_statement", "pair", "keyed_element", "variable_declarator", "var_spec"),
    *("assignment_expression", "assignment_statement", "short_var_declaration"),
    *("assignment_pattern", "required_parameter"),
)
_SEQUENCES = (*nav.BLOCKS, "statement_list", "switch_case", "switch_default")


@dataclass(frozen=True)
class Dialect:
    """What one language's faults need to know.

    By operator, `functions` match a callee that can give way to its first argument, and `methods`
    one that can give way to its object. `tidied` finishes a file, given how it was before.
    """

    functions: Mapping[str, str]
    methods: Mapping[str, str]
    tidied: Callable[[Source, Source], str] = lambda before, after: after.text


def mutants(dialect: Dialect, path: str, text: str) -> Iterator[Mutant]:
    if not (source := Source.of(path, text)):
        return
    known = cache(lambda: Counter(each.name for each in unused(source)))

    def make(splice: Splice) -> str | None:
        after = without_orphans(path, source.replacing([splice]), known())
        return dialect.tidied(source, after) if after else None

    finders = {**_FINDERS, "call_expression": (partial(_skip_call, dialect), _wrong_aggregate)}
    for node in source.nodes(*finders):
        for find in () if nav.enclosing(node, *_TYPES) else finders[node.type]:
            for name, trigger, splice in find(source, node):
                function = nav.function_around(node)
                yield Mutant(name, function, line_range(trigger), partial(make, splice))


def _can_remove(source: Source, node: Node) -> bool:
    siblings = [each for each in items(parent(node)) if each.type.endswith(("ment", "ration"))]
    return parent(node).type in _SEQUENCES and len(siblings) > 1 and stands_alone(source, node)


def _without_branch(source: Source, node: Node) -> Splice | None:
    rest, above = nav.otherwise(node), parent(node)
    is_chained = above.type in ("else_clause", "if_statement")
    if rest:
        has_setup = field(node, "initializer") != ""
        stays = not has_setup and (is_chained or rest.type == "if_statement")
        return (node.start_byte, rest.start_byte, "") if stays else None
    if is_chained:
        first = parent(above) if above.type == "else_clause" else above
        end = part(first, "consequence").end_byte
        return (end, node.end_byte, "") if nav.otherwise(first) == node else None
    return removal(source, node) if _can_remove(source, node) else None


def _drop_if(source: Source, node: Node) -> Iterator[Fault]:
    body = statements(part(node, "consequence"))
    splice = _without_branch(source, node)
    if not body or not splice or nav.within(node, "label_name"):
        return
    # The body's brace is on the header's line, which runs even if the body does not.
    if body[-1].type in nav.JUMPS or _LEAVES.match(text_of(body[-1])):
        yield "drop-guard", body[0], splice
    elif len(body) <= 3:
        yield "drop-branch", body[0], splice


def _drop_statement(source: Source, node: Node) -> Iterator[Fault]:
    kinds = (("drop-check", _CHECKS), ("drop-sort", _SORTS), ("drop-update", _UPDATES))
    name = next((name for name, pattern in kinds if pattern.match(text_of(node))), None)
    if name and _can_remove(source, node):
        yield name, node, removal(source, node)


def _swallow_thrown(source: Source, node: Node) -> Iterator[Fault]:
    block = parent(node)
    if parent(block).type == "catch_clause" and _can_remove(source, node):
        yield "swallow-error", node, removal(source, node)
    elif parent(block).type == "catch_clause" and nav.enclosing(node, *nav.FUNCTIONS):
        yield "swallow-error", node, swap(node, styled(source, "return undefined;"))


def _swallow_returned(source: Source, node: Node) -> Iterator[Fault]:
    function = nav.enclosing(node, *nav.FUNCTIONS)
    condition = field(nav.enclosing(node, "if_statement"), "condition")
    fails = field(function, "result").rstrip(")").endswith("error") and condition == "err != nil"
    last = items(items(node)[0])[-1] if fails and items(node) else None
    if last and re.match(r"err$|(fmt|errors)\.", text_of(last)):
        yield "swallow-error", node, swap(last, "nil")


def _compare_wrongly(source: Source, node: Node) -> Iterator[Fault]:
    operator, right = part(node, "operator"), part(node, "right")
    if operator.type in _SHIFTED:
        yield "shift-boundary", node, swap(operator, _SHIFTED[operator.type])
    # Only what is plainly a number has an order.
    if right.type in nav.NUMBERS or re.search(r"\blen\(|\.length\b", text_of(right)):
        for weaker in _WEAKENED.get(operator.type[:2], ()):
            yield "weaken-comparison", node, swap(operator, weaker)
    if operator.type in ("+", "-") and text_of(right) == "1":
        yield "off-by-one", node, _without_one(node)


def _without_one(node: Node) -> Splice:
    above, left = parent(node), part(node, "left")
    if above.type != "slice_expression":
        return left.end_byte, node.end_byte, ""
    # gofmt sets a slice's colon apart only beside an operation.
    bounds = [left if each == node else each for each in items(above)[1:]]
    text = text_of(above).replace(text_of(node), text_of(left), 1)
    is_tight = all(each.type != "binary_expression" for each in bounds)
    return swap(above, text.replace(" : ", ":") if is_tight else text)


def _connect_wrongly(source: Source, node: Node) -> Iterator[Fault]:
    operator, left, right = (part(node, name) for name in ("operator", "left", "right"))
    if operator.type not in ("&&", "||"):
        return
    # `go vet` and the TypeScript compiler refuse `x == 1 && x == 2`.
    is_choice = field(left, "left") == field(right, "left") != ""
    is_pair = len(nav.operands(node, operator.type)) == 2 and not is_choice
    if is_pair and nav.holder(node).type in ("if_statement", "return_statement"):
        yield "weaken-comparison", node, swap(operator, "||" if operator.type == "&&" else "&&")
    cuts = ((right, left.end_byte, node.end_byte), (left, node.start_byte, right.start_byte))
    for dropped, start, end in cuts:
        if field(dropped, "operator") not in ("&&", "||"):
            of_owner = _OWNERSHIP.search(text_of(dropped))
            yield "drop-ownership-filter" if of_owner else "drop-condition", node, (start, end, "")


def _skip_call(dialect: Dialect, source: Source, node: Node) -> Iterator[Fault]:
    callee, arguments = part(node, "function"), items(part(node, "arguments"))
    if parent(node).type in ("expression_statement", "defer_statement", "go_statement"):
        return
    for name, pattern in dialect.functions.items():
        if arguments and re.fullmatch(pattern, text_of(callee)):
            yield name, node, swap(node, _in_place_of(node, arguments[0]))
    for name, pattern in dialect.methods.items():
        call = field(callee, "property") + field(node, "arguments")
        if field(callee, "object") and re.match(pattern, call):
            yield name, node, (part(callee, "object").end_byte, node.end_byte, "")


def _in_place_of(old: Node, new: Node) -> str:
    binds_loosely = new.type in ("binary_expression", "ternary_expression", "await_expression")
    is_operand = parent(old).type in ("binary_expression", "member_expression", "unary_expression")
    return f"({text_of(new)})" if binds_loosely and is_operand else text_of(new)


def _wrong_aggregate(source: Source, node: Node) -> Iterator[Fault]:
    callee = part(node, "function")
    found = re.fullmatch(r"(?s)[Mm]ath\.([Mm]in|[Mm]ax)|.*\.(some|every)", text_of(callee))
    if found:
        yield "wrong-aggregate", node, swap(items(callee)[-1], _OPPOSITES[found[1] or found[2]])


def _flip_flag(source: Source, node: Node) -> Iterator[Fault]:
    if nav.holder(node).type in _FLAG_HOLDERS:
        yield "flip-flag", node, swap(node, "false" if node.type == "true" else "true")


def _wrong_number(source: Source, node: Node) -> Iterator[Fault]:
    text, above = text_of(node), nav.holder(node)
    is_key = above.type in ("pair", "keyed_element") and above.start_byte == node.start_byte
    is_fixed = is_key or re.search("subscript|index|case|array_type", above.type)
    if re.fullmatch(r"0|[1-9]\d{0,8}", text) and not is_fixed:
        # One more than the largest value of a type would not fit in it.
        fits = text not in ("127", "255", "32767", "65535")
        yield from [("wrong-number", node, swap(node, str(int(text) + 1)))] if fits else []


def _drop_entry(source: Source, node: Node) -> Iterator[Fault]:
    entries = items(node)
    is_table = not nav.is_go(source) or field(parent(node), "type").startswith(("[]", "map["))
    if not is_table or len(entries) < 2:
        return
    first, last = entries[0], entries[-1]
    cuts = ((first.start_byte, entries[1].start_byte), (entries[-2].end_byte, last.end_byte))
    for entry, (start, end) in zip((first, last), cuts, strict=True):
        has_comma = source.content[entry.end_byte : entry.end_byte + 1] == b","
        if has_comma and stands_alone(source, entry):
            yield "drop-entry", node, removal(source, entry)
        elif not nav.within(node, "comment"):
            yield "drop-entry", node, (start, end, "")


_FINDERS: dict[str, tuple[Callable[[Source, Node], Iterator[Fault]], ...]] = {
    "if_statement": (_drop_if,),
    "throw_statement": (_swallow_thrown,),
    "return_statement": (_swallow_returned,),
    "binary_expression": (_compare_wrongly, _connect_wrongly),
    **dict.fromkeys(("expression_statement", "assignment_statement"), (_drop_statement,)),
    **dict.fromkeys(("inc_statement", "dec_statement"), (_drop_statement,)),
    **dict.fromkeys(("true", "false"), (_flip_flag,)),
    **dict.fromkeys(nav.NUMBERS, (_wrong_number,)),
    **dict.fromkeys(("array", "object", "literal_value"), (_drop_entry,)),
}
