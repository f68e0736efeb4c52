"""Runs of statements that become private functions."""

import ast
import builtins
import re
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from sabotage.languages.python.refactoring.annotations import evident_type
from sabotage.languages.python.refactoring.modules import (
    Function,
    Module,
    Splice,
    holds,
    is_guard,
    last_name,
    parse,
    string_of,
    within,
)
from sabotage.languages.python.refactoring.offers import Offer, Target

_TIED_TO_THE_FUNCTION = (
    *(ast.Return, ast.Yield, ast.YieldFrom, ast.Await, ast.NamedExpr),
    *(ast.AsyncFor, ast.AsyncWith),
)
# How the helpers made here begin. They are not wrapped, renamed or moved afterwards.
HELPER_NAME = re.compile(r"\b_(validate|require|load|build|prepare|select|insert|update|delete)_")
_STAYS = re.compile(rf"super\(|\b__\w*[^\W_]\b|'''|\"{{3}}|\\\n|# type:|{HELPER_NAME.pattern}")
# Behind a call, such a check would no longer tell a type checker anything.
_NARROWS = re.compile(r"\bis None\b|isinstance\(")
_VAGUE_RESULT = re.compile(r".?.?|result|value|group|last|(is|has)_\w+")
_WORDINGS = ("Extract {} from {}", "Split {} out of {}", "Factor {} out of {}")
_MAX_PARAMETERS = 4


@dataclass
class _Run:
    """Statements of a function, with the locals that they need and those that they leave."""

    function: Function
    statements: list[ast.stmt]
    inputs: list[str]
    outputs: list[str]


def extracted_helpers(target: Target) -> Iterator[Offer]:
    for function in target.shuffled(target.module.functions, lambda each: each.title):
        if re.match("_[^_]", function.name) or not function.has_plain_scope:
            continue
        offers = (_extracted(target, run) for run in _runs(target.module, function))
        if offer := next(filter(None, offers), None):
            yield offer


def _runs(module: Module, function: Function) -> Iterator[_Run]:
    """Each run that could be a function, the longest first."""
    body = function.body
    for size in range(min(len(body) - 2, 5), 0, -1):
        for first in range(len(body) - size + 1):
            statements = body[first : first + size]
            text = module.text[module.above(statements[0]) : module.below(statements[-1])]
            is_free = 3 <= text.count("\n") <= 25 and not _STAYS.search(text)
            if is_free and not holds(statements, *_TIED_TO_THE_FUNCTION):
                yield from _with_flow(function, body[:first], statements, body[first + size :])


def _with_flow(
    function: Function, before: list[ast.stmt], run: list[ast.stmt], after: list[ast.stmt]
) -> Iterator[_Run]:
    certain = function.parameters + _surely_bound(before)
    outputs = sorted(_stored(run) & _read(after))
    needed = _read(run) | (set(outputs) - set(_surely_bound(run)))
    inputs = [name for name in dict.fromkeys(certain) if name in needed]
    # A local that may be unbound can be neither passed nor returned.
    doubtful = (needed & _stored(before)) | (set(outputs) - set(_surely_bound(run)))
    if doubtful <= set(inputs) and len(outputs) <= 1 and len(inputs) <= _MAX_PARAMETERS:
        yield _Run(function, run, inputs, outputs)


def _stored(nodes: Sequence[ast.AST]) -> set[str]:
    return {name.id for name in within(nodes, ast.Name) if isinstance(name.ctx, ast.Store)}


def _read(nodes: Sequence[ast.AST]) -> set[str]:
    loaded = {name.id for name in within(nodes, ast.Name) if isinstance(name.ctx, ast.Load)}
    return loaded | _stored([each.target for each in within(nodes, ast.AugAssign)])


def _surely_bound(block: Sequence[ast.stmt]) -> list[str]:
    names: list[str] = []
    for node in block:
        match node:
            case ast.Assign(targets=[bound]) | ast.AnnAssign(target=bound, value=ast.expr()):
                names += sorted(_stored([bound]))
            case ast.If(body=body, orelse=orelse):
                names += sorted(set(_surely_bound(body)) & set(_surely_bound(orelse)))
    return names


def _name(run: _Run) -> str:
    """A name that is true of the whole run, if there is one."""
    queries = [name for node in within(run.statements, ast.Call) if (name := _query_of(node))]
    if run.outputs:
        return _name_by_result(run, queries)
    subjects = [name for name in run.inputs if name not in ("self", "cls")]
    if all(map(is_guard, run.statements)) and 0 < len(subjects) <= 2:
        return f"_validate_{'_and_'.join(subjects)}"
    return f"_{queries[0]}" if len(run.statements) == len(queries) == 1 else ""


def _query_of(call: ast.Call) -> str:
    """The name of the statement that a call runs, be it spelled out or a constant."""
    first = call.args[0] if call.args else None
    named = re.fullmatch(r"_?((SELECT|INSERT|UPDATE|DELETE)_[A-Z_]+)", last_name(first))
    name = named[1].lower() if named else _query_name(string_of(first))
    return name or "select" * (last_name(call) in ("fetchone", "fetchall"))


def _name_by_result(run: _Run, queries: list[str]) -> str:
    result = run.outputs[0].strip("_")
    if _VAGUE_RESULT.fullmatch(result) or not _all_serve(run):
        return ""
    if any(not query.startswith("select") for query in queries):
        return f"_{queries[0]}" if len(run.statements) == 1 else ""
    if any(map(is_guard, run.statements)):
        return f"_require_{result}"
    return f"_{'load' if queries else 'prepare' if result in run.inputs else 'build'}_{result}"


def _all_serve(run: _Run) -> bool:
    """Whether each statement helps to make or to check the result."""
    wanted = set(run.outputs)
    for node in reversed(run.statements):
        calls = [ast.unparse(each.value) for each in within([node], ast.Expr)]
        filled = {call.partition(".")[0] for call in calls}
        if not wanted & (_read([node]) if is_guard(node) else _stored([node]) | filled):
            return False
        wanted |= _read([node]) - {"self"}
    return not is_guard(run.statements[0])


def _extracted(target: Target, run: _Run) -> Offer | None:
    module, function, name = target.module, run.function, _name(run)
    if not name or "cls" in run.inputs or target.mentions(name):
        return None
    is_method = bool(function.owner) and run.inputs[:1] == ["self"]
    if not (signature := _signature(target, run, name, is_method)):
        return None
    start, end = module.above(run.statements[0]), module.below(run.statements[-1])
    margin = module.margin(run.statements[0])
    helper = signature + textwrap.indent(_body(module, run, module.text[start:end]), module.indent)
    call = f"{'self.' * is_method}{name}({', '.join(run.inputs[is_method:])})"
    splices = [
        Splice(start, end, margin + " = ".join([*run.outputs, call]) + "\n"),
        _placed(module, function, helper, is_method),
    ]
    summary = target.choice(_WORDINGS, name).format(name, function.title)
    return Offer(summary, splices) if margin.isspace() and module.fits(splices) else None


def _placed(module: Module, function: Function, helper: str, is_method: bool) -> Splice:
    if is_method:
        start = module.below(function.node)
        return Splice(start, start, "\n" + textwrap.indent(helper, module.margin(function.node)))
    start = module.above(function.owner or _first_overload(module, function))
    return Splice(start, start, f"{helper}\n\n")


def _first_overload(module: Module, function: Function) -> ast.stmt:
    return next(top for top in module.tree.body if getattr(top, "name", "") == function.name)


def _body(module: Module, run: _Run, text: str) -> str:
    text = re.sub(rf"(?m)^{module.margin(run.statements[0])}", "", text)
    if not run.outputs:
        return text
    # A last assignment of the result becomes the return.
    found = re.search(rf"(?m)^{run.outputs[0]} = (?=.*\n(?:[\s)\]}}].*\n)*\Z)", text)
    if found and isinstance(run.statements[-1], ast.Assign):
        return f"{text[: found.start()]}return {text[found.end() :]}"
    return f"{text}return {run.outputs[0]}\n"


def _signature(target: Target, run: _Run, name: str, is_method: bool) -> str:
    """The `def` line. In annotated code there is none unless nearly all its types are known."""
    if not run.function.node.returns:
        return f"def {name}({', '.join(run.inputs)}):\n"
    if _NARROWS.search("\n".join(map(ast.unparse, run.statements))) and any(
        map(is_guard, run.statements)
    ):
        return ""
    types = _local_types(target, run.function)
    result = types.get(run.outputs[0], "") if run.outputs else "None"
    if not result or not all(map(types.get, run.inputs[is_method:])):
        return ""
    typed = run.inputs[:is_method] + [f"{each}: {types[each]}" for each in run.inputs[is_method:]]
    return f"def {name}({', '.join(typed)}) -> {result}:\n"


def _local_types(target: Target, function: Function) -> dict[str, str]:
    types: dict[str, str] = {}
    for node in function.every(ast.Assign):
        for bound, value in _pairs(node.targets[0], node.value):
            types.setdefault(ast.unparse(bound), _type_of(target, value))
    types |= {last_name(n.target): ast.unparse(n.annotation) for n in function.every(ast.AnnAssign)}
    spec = function.node.args
    for parameter in (*spec.posonlyargs, *spec.args, *spec.kwonlyargs):
        types[parameter.arg] = (
            target.module.code(parameter.annotation) if parameter.annotation else ""
        )
    return {name: kind for name, kind in types.items() if _can_repeat(target.module, kind)}


def _pairs(bound: ast.expr, value: ast.expr) -> Iterator[tuple[ast.expr, ast.expr]]:
    if isinstance(bound, ast.Tuple) and isinstance(value, ast.Tuple):
        yield from zip(bound.elts, value.elts, strict=False)
    yield bound, value


def _type_of(target: Target, value: ast.expr) -> str:
    """What the project's one function of that name returns, or else what is evident."""
    if isinstance(value, ast.Call) and isinstance(value.func, ast.Name):
        heading = f"\ndef {value.func.id}("
        texts = [text for text in target.code.files.values() if heading in text]
        if len(texts) == 1:
            return _returned_by(texts[0], value.func.id)
    return re.sub(r"None|list|dict", "", evident_type(value))


def _returned_by(text: str, name: str) -> str:
    functions = home.functions if (home := parse(text)) else []
    returns = next((each.node.returns for each in functions if each.title == name), None)
    return ast.unparse(returns) if returns else ""


def _can_repeat(module: Module, annotation: str) -> bool:
    """Whether an annotation can stand on one line, above any function of the module."""
    is_lazy = "import annotations" in module.text
    aliases = within([each for each in module.header if not isinstance(each, ast.If)], ast.alias)
    known = module.words if is_lazy else {each.asname or each.name for each in aliases}
    names = re.findall(r"(?<![\w.])[^\W\d]\w*", annotation)
    return "\n" not in annotation and all(
        name in known or hasattr(builtins, name) for name in names
    )


def _query_name(text: str) -> str:
    """A name such as `select_users_by_name`, if the text is an SQL statement."""
    found = re.match(r"(?s)\s*(SELECT|INSERT|DELETE|UPDATE)(?:.*? (?:FROM|INTO))??\s+(\w+)", text)
    if found and found[1] != "UPDATE":
        found = re.match(r"(?s)\s*(\w+).*?\b(?:FROM|INTO)\s+(\w+)", text)
    if not found or re.match(r"SELECT (?!\*)[\w.]*[(*]", text):
        return ""
    column = re.search(r"WHERE (?:\w+\.)?(\w+) = ", text)
    return f"{found[1]}_{found[2]}{f'_by_{column[1]}' if column else ''}".lower()
