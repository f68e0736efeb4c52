"""Docstrings that say no more than a function's name, parameters and raises do."""

import ast
import re
import textwrap
from collections.abc import Iterator

from sabotage.languages.python.refactoring.helpers import HELPER_NAME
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
    "|encode|end|ensure|escape|expand|extract|fetch|find|flush|format|get|handle|hash|insert"
    "|issue|list|load|locate|make|merge|normalize|open|parse|present|print|process|read|refuse"
    "|remove|render|replace|require|reset|resolve|revoke|run|save|search|send|set|show|split|store"
    "|strip|update|validate|verify|write"
)
_NO_NOUN = re.compile(
    r"\b(to|for|from|in|out|up|as|at|by|of|on|or|and|if|with|is|has|not|after|before|\w)\b"
)
_WORDS = {"json": "JSON", "url": "URL", "id": "ID", "db": "database", "args": "arguments"}
_WORDS |= {"sql": "SQL", "csv": "CSV", "html": "HTML", "int": "integer", "param": "parameter"}
_WORDS |= {"opt": "option", "opts": "options", "params": "parameters", "pos": "position"}
# What a parameter is, by its name.
_MEANINGS = {
    "request": "The incoming request",
    "db|conn|connection": "An open database connection",
    "ctx": "The current context",
    "status": "The status code",
    "fields": "The fields, by name",
    r"(\w+)_id": r"The ID of the \1",
    r"(\w+)_(name|path|hash|token|size|key)": r"The \1 \2",
}


def true_docstring(module: Module, function: Function) -> Iterator[list[Splice]]:
    node = function.node
    # A decorator may show the docstring, as may any code that reads one.
    is_read = node.decorator_list or "__doc__" in module.words
    if is_read or function.is_stub or function.body != node.body or node.name.startswith("__"):
        return
    if summary := _summary(function):
        margin, start = module.margin(node.body[0]), module.above(node.body[0])
        sections = (
            _arguments(module, function),
            _raises(module, function, module.width - len(margin)),
        )
        details = "\n\n".join(filter(None, map("\n".join, sections)))
        text = f'"""{summary}.\n\n{details}\n"""\n' if details else f'"""{summary}."""\n'
        gap = "\n" if isinstance(node.body[0], ast.FunctionDef | ast.ClassDef) else ""
        yield [Splice(start, start, textwrap.indent(text, margin) + gap)]


def _summary(function: Function) -> str:
    words = [_WORDS.get(word, word) for word in function.name.strip("_").split("_")]
    verb, rest = words[0], " ".join(words[1:]).removeprefix("all ")
    if (
        HELPER_NAME.match(function.name)
        or not rest
        or _NO_NOUN.search(rest)
        or not function.name.islower()
    ):
        return ""
    if _VERB.fullmatch(verb):
        return _action(verb, rest)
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
    ending = r"(current|\w+er|error|raw|JSON|default) \w+|\w+ (JSON|field|digest|columns)"
    if is_noun and returns and re.fullmatch(ending, thing):
        return f"Return the {thing}"
    return ""


def _arguments(module: Module, function: Function) -> list[str]:
    """The section on parameters, if each one's name says what it is."""
    verb, _, thing = function.name.strip("_").partition("_")
    meanings = _MEANINGS | ({thing: f"The {thing} to {verb}"} if _VERB.fullmatch(verb) else {})
    names = [name for name in function.parameters if name not in ("self", "cls")]
    described = {
        name: found.expand(meaning).replace("_", " ")
        for name in names
        for pattern, meaning in meanings.items()
        if (found := re.fullmatch(pattern, name))
    }
    return _section(module, described) if names and len(described) == len(names) else []


def _section(module: Module, described: dict[str, str]) -> list[str]:
    if ":param " in module.text:
        return [f":param {name}: {text}." for name, text in described.items()]
    return ["Args:", *(f"{module.indent}{name}: {text}." for name, text in described.items())]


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
