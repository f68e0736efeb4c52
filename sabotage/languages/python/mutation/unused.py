"""Remove what an edit has left unused, since that would point at the edit."""

import re
from collections import Counter
from collections.abc import Iterator

import libcst as cst

from sabotage.changes import Codebase
from sabotage.languages.python.mutation.rewriting import Replacements, in_place_of, rewrite, without
from sabotage.languages.python.mutation.source import Source, called, only_part, parse, within

# Calls that can go with their result. Any other stays, as a statement of its own.
_PURE = re.compile(
    r"len|str|int|float|bool|list|set|dict|tuple|sorted|sum|min|max|any|all|isinstance|Path|get"
    r"|[lr]?strip|lower|upper|split|join|replace|format|encode|decode|(starts|ends)with|compile"
    r"|(full)?match|search|resolve|\w*path|basename|keys|values|items|frozenset|escape|hex\w*"
)
# A binding's scope and name, and how to remove it.
_Unused = Iterator[tuple[tuple[str, str], Replacements]]


def without_unused(before: Codebase, after: Codebase) -> Codebase:
    """`after`, without the imports, variables and definitions that only `before` used."""
    once_used = {word for word, count in _words(before).items() if count > 1}
    while True:
        lonely = {word for word, count in _words(after).items() if count == 1} & once_used
        texts = {
            path: _without_first_unused(path, before, after, lonely)
            for path in _suspects(before, after, lonely)
        }
        if not (found := {path: text for path, text in texts.items() if text}):
            return after
        after = after.having(found)


def _suspects(before: Codebase, after: Codebase, lonely: set[str]) -> Iterator[str]:
    for path in after.python:
        text = after.files[path]
        if text != before.files.get(path) or not lonely.isdisjoint(re.findall(r"\w+", text)):
            yield path


def _words(code: Codebase) -> Counter[str]:
    return Counter(word for path in code.python for word in re.findall(r"\w+", code.files[path]))


def _without_first_unused(
    path: str, before: Codebase, after: Codebase, lonely: set[str]
) -> str | None:
    """The file without the first thing that the edit left unused, if there is one."""
    old, new = parse(before.files.get(path, "")), parse(after.files[path])
    if old is None or new is None:
        return None
    found = [
        *_unused_imports(new),
        *_unused_locals(new),
        *_unused_walruses(new),
        *_unused_definitions(new, lonely),
        *_unused_constants(new, lonely),
    ]
    known = (
        dict([*_unused_imports(old), *_unused_locals(old), *_unused_walruses(old)]) if found else {}
    )
    removal = next((removal for key, removal in found if removal and key not in known), None)
    return rewrite(new, removal) if removal else None


def _unused_imports(source: Source) -> _Unused:
    uses = Counter(name.value for name in source.variables(source.module))
    for alias in source.every(cst.ImportAlias):
        name = alias.evaluated_alias or alias.evaluated_name.partition(".")[0]
        if uses[name] == sum(each.value == name for each in source.variables(source.parent(alias))):
            yield ("", name), _unimported(source, alias)


def _unimported(source: Source, alias: cst.ImportAlias) -> Replacements:
    holder, line = source.parent(alias), source.statement(alias)
    if rest := without(within(holder, cst.ImportAlias), [alias]):
        return {holder: holder.with_changes(names=rest)}
    return {line: None} if only_part(line) else {}


def _unused_locals(source: Source) -> _Unused:
    for function in source.every(cst.FunctionDef):
        uses = Counter(name.value for name in source.variables(function))
        for line in within(function, cst.SimpleStatementLine):
            name, value = _assigned(line)
            if value and uses[name] == 1:
                yield (function.name.value, name), _unassigned(source, line, value)
            for part in _unpacked(line):
                if uses[part.value] == 1 and part.value != "_":
                    yield (function.name.value, part.value), {part: cst.Name("_")}


def _unused_walruses(source: Source) -> _Unused:
    for walrus in source.every(cst.NamedExpr):
        scope, name = source.enclosing(walrus, cst.FunctionDef), source.code(walrus.target)
        if scope and sum(each.value == name for each in source.variables(scope)) == 1:
            yield (scope.name.value, name), {walrus: in_place_of(source, walrus, walrus.value)}


def _unpacked(line: cst.SimpleStatementLine) -> list[cst.Name]:
    """The names in `a, b = ...`."""
    match only_part(line):
        case cst.Assign(targets=[cst.AssignTarget(target=cst.Tuple(elements=elements))]):
            return [each.value for each in elements if isinstance(each.value, cst.Name)]
    return []


def _unused_definitions(source: Source, lonely: set[str]) -> _Unused:
    definitions: list[cst.FunctionDef | cst.ClassDef] = [*source.every(cst.FunctionDef)]
    for node in definitions + source.every(cst.ClassDef):
        if node.name.value in lonely and _is_plain(node, source) and source.can_remove(node):
            yield ("", node.name.value), {node: None}


def _unused_constants(source: Source, lonely: set[str]) -> _Unused:
    for line in source.module.body:
        if isinstance(line, cst.SimpleStatementLine):
            name, value = _assigned(line)
            if value and name in lonely and (name.isupper() or _is_pure(value)):
                yield ("", name), {line: None}


def _is_plain(definition: cst.FunctionDef | cst.ClassDef, source: Source) -> bool:
    """Whether a definition can go once nothing names it.

    A decorator may register what it decorates, which is then in use without being named.
    """
    inert = r"(\w+\.)?(staticmethod|classmethod|property|dataclass)\b"
    return all(re.match(inert, source.code(each.decorator)) for each in definition.decorators)


def _assigned(line: cst.SimpleStatementLine) -> tuple[str, cst.BaseExpression | None]:
    match only_part(line):
        case cst.Assign(targets=[cst.AssignTarget(target=cst.Name(value=name))], value=value):
            return name, value
        case cst.AnnAssign(target=cst.Name(value=name), value=annotated):
            return name, annotated
    return "", None


def _is_pure(value: cst.BaseExpression) -> bool:
    is_query = called(value) in ("fetchone", "fetchall")
    return is_query or all(_PURE.fullmatch(called(call)) for call in within(value, cst.Call))


def _unassigned(
    source: Source, line: cst.SimpleStatementLine, value: cst.BaseExpression
) -> Replacements:
    if _is_pure(value):
        return {line: None} if source.can_remove(line) else {}
    return {line.body[0]: cst.Expr(value)} if isinstance(value, cst.Call | cst.Await) else {}
