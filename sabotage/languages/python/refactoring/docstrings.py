"""Docstrings that say no more than a function's name, parameters and raises do."""

import ast
import re
import textwrap
from collections.abc import Iterator

from sabotage.languages.python.refactoring.modules import (
    Function,
    Module,
    Splice,
    holds,
    last_name,
    string_of,
)

_VERB = re.compile(
    "add|append|apply|build|change|check|clear|close|collect|compute|convert|create|decode|delete"
    "|encode|end|ensure|escape|expand|extract|fetch|find|flush|format|get|group|handle|hash|insert"
    "|issue|list|load|locate|make|merge|normalize|open|parse|present|print|process|read|refuse"
    "|remove|render|replace|require|reset|resolve|revoke|run|save|search|send|set|show|split|store"
    "|strip|update|validate|verify|write"
)
_NO_NOUN = re.compile(r"\b(to|for|from|in|out|up|as|at|by|of|on|or|and|if|with|is|has|not|\w)\b")
_WORDS = {"json": "JSON", "url": "URL", "id": "ID", "db": "database", "args": "arguments"}
_WORDS |= {"sql": "SQL", "csv": "CSV", "html": "HTML", "int": "integer", "param": "parameter"}
# These are how a function is reached, and no part of what it is about.
_CONTEXT = ("self", "cls", "ctx", "db", "conn", "connection")


def true_docstring(module: Module, function: Function) -> Iterator[list[Splice]]:
    node = function.node
    # A decorator may show the docstring, as may any code that reads one.
    is_read = node.decorator_list or "__doc__" in module.words
    if is_read or function.is_stub or function.body != node.body or node.name.startswith("__"):
        return
    if summary := _summary(function):
        margin, start = module.margin(node.body[0]), module.above(node.body[0])
        raises = "\n".join(_raises(module, function, module.width - len(margin)))
        text = f'"""{summary}.\n\n{raises}\n"""\n' if raises else f'"""{summary}."""\n'
        gap = "\n" if isinstance(node.body[0], ast.FunctionDef | ast.ClassDef) else ""
        yield [Splice(start, start, textwrap.indent(text, margin) + gap)]


def _summary(function: Function) -> str:
    words = [_WORDS.get(word, word) for word in function.name.strip("_").split("_")]
    verb, rest = words[0], " ".join(words[1:]).removeprefix("all ")
    if not rest or _NO_NOUN.search(rest) or not function.name.islower():
        return ""
    if _VERB.fullmatch(verb):
        return _action(verb, rest) + _given(function, rest)
    return "" if function.owner else _result(function, f"{verb} {rest}")


def _action(verb: str, thing: str) -> str:
    is_new = verb in ("add", "create", "insert", "issue", "make") and not thing.endswith("s")
    article = ("an" if thing[0] in "aeio" else "a") if is_new else "the"
    return f"{verb.capitalize()} {article} {thing}"


def _result(function: Function, thing: str) -> str:
    """What a function that is named for its result returns."""
    last = function.body[-1]
    is_noun = not _NO_NOUN.search(thing) and not re.match(r"(should|can|looks|do) |.*es$", thing)
    returns = isinstance(last, ast.Return) and last.value and not holds(function.body, ast.Yield)
    # Only a few endings are surely nouns: `wrap_text` could as well be an order.
    ending = r"(current|own|owned|\w+er|error|raw|JSON|default) \w+|\w+ (JSON|field|digest|columns)"
    if is_noun and returns and re.fullmatch(ending, thing):
        return f"Return the {thing}{_given(function, thing)}"
    return ""


def _given(function: Function, thing: str) -> str:
    names = [name for name in function.parameters if name not in _CONTEXT]
    if len(names) != 1 or names[0] in thing:
        return ""
    return " for this request" if names == ["request"] else f" for the given ``{names[0]}``"


def _raises(module: Module, function: Function, width: int) -> Iterator[str]:
    """The section that lists errors with fixed messages, in the file's style."""
    messages: dict[str, list[str]] = {}
    for node in sorted(function.every(ast.Raise), key=module.start):
        text = (
            string_of(node.exc.args[-1]) if isinstance(node.exc, ast.Call) and node.exc.args else ""
        )
        if re.fullmatch(r"[\w ,.'-]+ [\w.]+", text):
            messages.setdefault(last_name(node.exc), []).append(f'"{text.rstrip(".")}"')
    is_sphinx = ":param " in module.text
    if messages and not is_sphinx:
        yield "Raises:"
    for error, texts in messages.items():
        lead = f":raises {error}:" if is_sphinx else f"{module.indent}{error}:"
        hanging = module.indent * (2 - is_sphinx)
        line = f"{lead} With {' or '.join(dict.fromkeys(texts))}."
        yield from textwrap.wrap(line, width, subsequent_indent=hanging)
