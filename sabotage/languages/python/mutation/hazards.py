"""Operators for guard audits: mistakes that linters, type checkers and scanners look for."""

import re
from collections.abc import Iterator

import libcst as cst

from sabotage.languages.python.mutation.rewriting import Replacements, without
from sabotage.languages.python.mutation.sites import Operator
from sabotage.languages.python.mutation.source import Source, within

_RENAMED = {
    "weaken-hash": {f"hashlib.sha{bits}": "hashlib.md5" for bits in (224, 256, 384, 512)},
    "evaluate-input": {"ast.literal_eval": "eval", "literal_eval": "eval"},
    "skip-certificates": {"ssl.create_default_context": "ssl._create_unverified_context"},
}
_SPAWNS = re.compile(r"subprocess\.(run|call|check_call|check_output|Popen)")
_REQUESTS = re.compile(r"(requests|httpx)\.(get|post|put|request|\w*Client)")


def _with_option(call: cst.Call, option: str) -> cst.Call:
    """The call with one more keyword argument, which replaces any of that name."""
    [added] = cst.ensure_type(cst.parse_expression(f"f({option})"), cst.Call).args
    name = option.partition("=")[0]
    twins = [each for each in call.args if each.keyword and each.keyword.value == name]
    kept = [
        each.with_changes(comma=cst.MaybeSentinel.DEFAULT) for each in without(call.args, twins)
    ]
    plain = [each.with_changes(whitespace_after_arg=cst.SimpleWhitespace("")) for each in kept]
    return call.with_changes(args=[*plain, added], whitespace_before_args=cst.SimpleWhitespace(""))


def _renaming(name: str) -> Operator:
    def rename(node: cst.Call, source: Source) -> Iterator[Replacements]:
        if new := _RENAMED[name].get(source.code(node.func)):
            yield {node.func: cst.parse_expression(new)}

    return Operator(name, cst.Call, rename)


def _load_anything(node: cst.Call, source: Source) -> Iterator[Replacements]:
    if source.code(node.func) == "yaml.safe_load":
        unsafe = node.with_changes(func=cst.parse_expression("yaml.load"))
        yield {node: _with_option(unsafe, "Loader=yaml.Loader")}


def _skip_verification(node: cst.Call, source: Source) -> Iterator[Replacements]:
    if _REQUESTS.fullmatch(source.code(node.func)):
        yield {node: _with_option(node, "verify=False")}


def _run_in_shell(node: cst.Call, source: Source) -> Iterator[Replacements]:
    words = node.args[0].value if node.args else None
    if _SPAWNS.fullmatch(source.code(node.func)) and isinstance(words, cst.List):
        line = cst.parse_expression(f'" ".join({source.code(words)})')
        first = node.args[0].with_changes(value=line)
        yield {node: _with_option(node.with_changes(args=[first, *node.args[1:]]), "shell=True")}


def _misspell(node: cst.Return | cst.Raise | cst.Expr, source: Source) -> Iterator[Replacements]:
    """Misspell a name. A name that is used elsewhere too, so that nothing else is left unused."""
    function = source.enclosing(node, cst.FunctionDef)
    uses = [name.value for name in source.variables(function)] if function else []
    for name in source.variables(node):
        wrong = name.value[:-2] + name.value[:-3:-1]
        is_fit = len(wrong) > 3 and wrong.islower() and uses.count(name.value) > 2
        if is_fit and not re.search(rf"\b{wrong}\b", source.text):
            yield {name: name.with_changes(value=wrong)}


def _stray_comma(node: cst.Return, source: Source) -> Iterator[Replacements]:
    function = source.enclosing(node, cst.FunctionDef)
    promised = source.code(function.returns.annotation) if function and function.returns else ""
    if node.value and re.fullmatch(r"(str|int|float|bool|bytes)( \| None)?", promised):
        yield {node.value: cst.Tuple([cst.Element(node.value)])}


def _swallow_everything(node: cst.ExceptHandler, source: Source) -> Iterator[Replacements]:
    attempt = source.parent(node)
    is_only = isinstance(attempt, cst.Try) and len(attempt.handlers) == 1
    if is_only and node.type and within(node.body, cst.Raise):
        body = node.body.with_changes(body=[cst.parse_statement("pass")])
        if isinstance(body, cst.IndentedBlock):
            yield {node: node.with_changes(type=cst.Name("Exception"), name=None, body=body)}


OPERATORS = (
    *map(_renaming, _RENAMED),
    Operator("skip-certificates", cst.Call, _skip_verification),
    Operator("load-any-yaml", cst.Call, _load_anything),
    Operator("run-in-shell", cst.Call, _run_in_shell),
    Operator("misspell-name", cst.Return | cst.Raise | cst.Expr, _misspell),
    Operator("stray-comma", cst.Return, _stray_comma),
    Operator(
        "swallow-everything", cst.ExceptHandler, _swallow_everything, trigger=lambda h: h.body
    ),
)
