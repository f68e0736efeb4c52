"""Doc comments that say what a function's name and signature make plain."""

import re
from collections.abc import Callable, Iterator

from tree_sitter import Node

from sabotage.changes import Codebase
from sabotage.languages.trees import navigation as nav
from sabotage.languages.trees.layout import comments_above, line_start, margin, starts_line
from sabotage.languages.trees.source import Source, text_of
from sabotage.languages.trees.wording import Work, place, words

_VERBS = re.compile(
    "add|append|apply|build|check|clone|collect|compute|convert|copy|create|decode|encode|escape"
    "|extract|find|format|load|merge|normalize|parse|print|read|remove|render|reset|resolve|save"
    "|set|sort|split|strip|update|validate|wrap|write"
)
# By a function's whole name in words: `it` is the receiver's type, and `first` a parameter.
_PHRASES = (
    (
        r"is ((?:\w+ )*(?:object|key|string|function|number|value))",
        "reports whether {first} is {a}",
    ),
    (r"is (nullish|empty|valid)", "reports whether {first} is {rest}"),
    (r"are both (.+)", "reports whether both values are {rest}"),
    (r"new (.+)", "returns a new {result}"),
    (r"create (.+)", "creates {a}"),
    (r"get (.+)", "returns the {rest}"),
    (r"(string|to string)", "returns the {it} as text"),
    (r"(type)", "returns the name of the {it}'s type"),
    (r"(set)", "updates the {it} from {first}"),
    (r"(append|add)", "adds {first} to the {it}"),
    (r"(replace)", "replaces the contents of the {it} with {first}"),
    (r"(.+) conv(?:erter)?", "converts {first} to the {rest} value that it stands for"),
    (r"(log) event", "writes {first} to standard error when debugging is on"),
)
_PER_COMMIT = 3


def parameters(function: Node) -> list[str]:
    """The names of a function's parameters. A pattern has none."""
    listed = function.child_by_field_name("parameters")
    found = (re.match(r"(?:\.\.\.)?([\w$]*)", text_of(e)) for e in nav.items(listed or function))
    return [each[1] for each in found if each] if listed else []


def summary(function: Node, quote: str = "") -> str:
    """What a function does, as a phrase that starts with a verb, or else nothing."""
    verb, *rest = words(nav.name_of(function)) or [""]
    known = {
        "first": "".join(f"{quote}{name}{quote}" for name in parameters(function)[:1] if name),
        "it": "".join(re.findall(r"(\w+)\)$", nav.field(function, "receiver"))),
        "result": "".join(re.findall(r"^\*?([\w.]+)$", nav.field(function, "result"))),
    }
    for pattern, phrase in _PHRASES:
        if found := re.fullmatch(pattern, " ".join([verb, *rest])):
            article = "an" if found[1][0] in "aeio" else "a"
            fits = all(text or f"{{{name}}}" not in phrase for name, text in known.items())
            return phrase.format(**known, rest=found[1], a=f"{article} {found[1]}") * fits
    return _from_verb(verb, rest)


def _from_verb(verb: str, rest: list[str]) -> str:
    if not rest or not _VERBS.fullmatch(verb) or {"as", "to", "from", "all", "if"} & set(rest):
        return ""
    return f"{re.sub('y$', 'ie', verb)}s the {' '.join(rest)}"


def doc_comments(
    comment: Callable[[Source, Node], list[str]], code: Codebase, source: Source
) -> Iterator[Work]:
    """Comment a few functions that have no comment. `comment` gives the lines for one."""
    found = []
    for function in source.nodes("function_declaration", "method_declaration", "method_definition"):
        node = nav.parent(function) if nav.parent(function).type == "export_statement" else function
        if starts_line(source, node) and not comments_above(source, node):
            start = line_start(source, node.start_byte)
            text = "".join(f"{margin(source, node)}{line}\n" for line in comment(source, function))
            found += [(nav.name_of(function), (start, start, text))] if text else []
    for index in range(0, len(found), _PER_COMMIT):
        names, splices = zip(*found[index : index + _PER_COMMIT], strict=True)
        what = place(source, names) if len(names) < 3 else "{}, {} and {}".format(*names)
        yield Work((f"Document {what}", f"Add documentation for {what}"), splices)
