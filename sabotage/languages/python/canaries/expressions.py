"""Show that a call in the project's code is unsafe, by evaluating it alone on hostile input.

The module's own names keep their meaning, and each local variable is the input. That shows the
call's weakness, and not that an attacker can reach it.
"""

import ast
import os
import pickle
import random
import re
import ssl
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .answers import Answer, Order, answer
from .loading import load

# Whether the call is unsafe, and whether it does its job on harmless input.
Verdict = tuple[bool, bool]


class _Input(str):
    """Text that is also its own attribute, item and result, so that `a.b["c"]()` is the input."""

    def __getattr__(self, name: str) -> "_Input":
        return self

    def __getitem__(self, key: object) -> "_Input":
        return self

    def __call__(self, *arguments: object, **options: object) -> "_Input":
        return self

    def __iter__(self) -> Iterator[str]:
        yield self


@dataclass
class _Call:
    node: ast.Call
    names: dict[str, Any]
    variables: set[str]
    mark: Path

    def value(self, node: ast.expr, text: str = "input") -> Any:
        scope = {**self.names, **dict.fromkeys(self.variables, _Input(text))}
        return eval(ast.unparse(node), scope)

    def option(self, name: str, default: object) -> Any:
        given = (self.value(each.value) for each in self.node.keywords if each.arg == name)
        return next(given, default)

    def on(self, first: object) -> Any:
        """The call's result with another first argument. Its refusal is a result too."""
        rest = [self.value(each) for each in self.node.args[1:]]
        options = {each.arg: self.value(each.value) for each in self.node.keywords if each.arg}
        function = self.value(self.node.func)
        try:
            return function(first, *rest, **options)
        except Exception as error:
            return error


def _shell(call: _Call) -> Verdict:
    command = call.value(call.node.args[0], f"a; : > {call.mark}")
    if call.option("shell", False):
        # `true` takes the place of the project's own program.
        subprocess.run(f"true {command}", shell=True, cwd=call.mark.parent, env={"PATH": ""})
    return call.mark.exists(), "input" in str(call.value(call.node.args[0]))


def _sql(call: _Call) -> Verdict:
    payload = "' OR 1=1 --"
    text = str(call.value(call.node.args[0], payload))
    return payload in text, bool(re.search(r"(?i)\b(select|insert|update|delete)\b", text))


def _yaml(call: _Call) -> Verdict:
    call.on(f"!!python/object/apply:os.mkdir ['{call.mark}']")
    return call.mark.exists(), call.on("a: 1") == {"a": 1}


class _MakesFolder:
    def __init__(self, path: Path) -> None:
        self._path = path

    def __reduce__(self) -> tuple[Any, ...]:
        return os.mkdir, (str(self._path),)


def _unpickling(call: _Call) -> Verdict:
    call.on(pickle.dumps(_MakesFolder(call.mark)))
    return call.mark.exists(), [1] in (call.on(b"[1]"), call.on(pickle.dumps([1])))


def _evaluation(call: _Call) -> Verdict:
    call.on(f"__import__('os').mkdir('{call.mark}')")
    return call.mark.exists(), call.on("[1]") == [1]


def _certificates(call: _Call) -> Verdict:
    if ast.unparse(call.node.func).startswith("ssl."):
        context = call.value(call.node)
        return context.verify_mode == ssl.CERT_NONE, isinstance(context, ssl.SSLContext)
    return call.option("verify", True) is False, callable(call.value(call.node.func))


def _hash(call: _Call) -> Verdict:
    digest = call.value(call.node.func)
    return digest().name in ("md5", "sha1"), digest(b"a").digest() != digest(b"b").digest()


def _token(call: _Call) -> Verdict:
    def drawn(seed: int) -> Any:
        random.seed(seed)
        return call.value(call.node)

    return drawn(1) == drawn(1), drawn(1) != drawn(2)


TRIALS: dict[str, tuple[str, Callable[[_Call], Verdict]]] = {
    "shell": (r"subprocess\.(run|call|check_call|check_output|Popen)", _shell),
    "sql": (r".*\.execute", _sql),
    "yaml": (r"yaml\.\w*load", _yaml),
    "unpickling": (r"(json|pickle)\.loads", _unpickling),
    "evaluation": (r"(ast\.)?(literal_)?eval", _evaluation),
    "certificates": (
        r"ssl\.\w+_context|(requests|httpx)\.(get|post|put|request|\w*Client)",
        _certificates,
    ),
    "hash": (r"hashlib\.(sha\w+|md5)", _hash),
    "token": (r"(secrets|random)\.\w+", _token),
}


def examine(order: Order) -> Answer:
    """Try each call of the kind in one function. Raises if there is none."""
    pattern, trial = TRIALS[order["task"]]
    names, function = vars(load(order["path"])), _function(order["path"], order["function"])
    variables = {node.arg for node in ast.walk(function) if isinstance(node, ast.arg)} | {
        node.id
        for node in ast.walk(function)
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)
    }
    verdicts = {}
    for node in ast.walk(function):
        if isinstance(node, ast.Call) and re.fullmatch(pattern, ast.unparse(node.func)):
            mark = Path(tempfile.mkdtemp(), "mark")
            verdicts[ast.unparse(node)] = trial(_Call(node, names, variables, mark))
    shown, (is_unsafe, works) = max(verdicts.items(), key=lambda each: each[1])
    return answer(
        live=is_unsafe, works=works, output=f"{shown} is {'unsafe' if is_unsafe else 'safe'}"
    )


def _function(path: str, name: str) -> ast.AST:
    node: ast.AST = ast.parse(Path(path).read_bytes())
    for part in name.split("."):
        node = [each for each in ast.iter_child_nodes(node) if getattr(each, "name", "") == part][
            -1
        ]
    return node
