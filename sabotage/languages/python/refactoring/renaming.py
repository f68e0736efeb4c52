"""Better names for locals, functions and constants. No new name is one that gets renamed."""

import ast
import re
from collections import Counter
from collections.abc import Iterator

from sabotage.languages.python.refactoring.helpers import HELPER_NAME
from sabotage.languages.python.refactoring.modules import (
    Function,
    Module,
    Splice,
    last_name,
    parse,
    within,
)
from sabotage.languages.python.refactoring.offers import Offer, Target


def _table(pairs: str) -> dict[str, str]:
    return dict(re.findall(r"(\w+):(\w+)", pairs))


_SHORT_FORMS = _table(
    "idx:index msg:message val:value tok:token ch:character cnt:count num:number "
    "pos:position buf:buffer conn:connection resp:response req:request cfg:config rv:result "
    "ret:result cmd:command opt:option opts:options prev:previous stmt:statement sep:separator "
    "desc:description attr:attribute dest:destination src:source fmt:format_spec ext:extension "
    "tidx:token_index pidx:previous_index nidx:next_index elem:element pw:password"
)
_VERBS = _table(
    "make:create get:look_up find:locate change:update delete:remove show:present own:owned "
    "check:verify list:list_all read:fetch end:close handle:process init:set_up"
)
# What a local is called, by the call that gives its value. `{}` is its name now.
_BY_CALL = _table(
    "json_body:payload json_fields:payload get_json:payload parse_args:options open:stream"
) | {"fetchone": "{}_row", "fetchall": "{}_rows"}
_SUFFIX_BY_CALL = {"compile": "PATTERN", "Lock": "LOCK", "object": "SENTINEL"}


def renamed_locals(module: Module, function: Function) -> Iterator[list[Splice]]:
    if not _can_rename_in(function):
        return
    names = function.every(ast.Name)
    taken = {*function.parameters, *(name.id for name in names)}
    for old, new in _better_names(function).items():
        uses = [name for name in names if name.id == old]
        if new not in taken and _are_placed(module, uses):
            taken.add(new)
            renamed = [module.replacing(use, new) for use in uses]
            yield renamed + list(_renamed_errors(module, function, old, new))


def _can_rename_in(function: Function) -> bool:
    """An f-string such as `{name=}` would print the new name."""
    return function.has_plain_scope and not re.search(r"=\s*(![rsa])?[:}]", function.text)


def _are_placed(module: Module, names: list[ast.Name]) -> bool:
    """Whether the positions are right, as inside some f-strings they are not."""
    return all(
        module.lines[name.lineno - 1].encode()[name.col_offset : name.end_col_offset]
        == name.id.encode()
        for name in names
    )


def _renamed_errors(module: Module, function: Function, old: str, new: str) -> Iterator[Splice]:
    for handler in function.every(ast.ExceptHandler):
        pattern = re.compile(rf"\bas\s+({old})\b")
        if handler.name == old and (found := pattern.search(module.text, module.start(handler))):
            yield Splice(*found.span(1), new)


def _better_names(function: Function) -> dict[str, str]:
    stored = function.stored
    better = {old: "_".join(_SHORT_FORMS.get(p, p) for p in old.split("_")) for old in stored}
    for node in function.nodes:
        old, new = _name_from_value(node)
        if new and stored.count(old) <= 1:
            better[old] = new
    return {old: new for old, new in better.items() if old not in (new, *function.parameters)}


def _name_from_value(node: ast.AST) -> tuple[str, str]:
    match node:
        case ast.ExceptHandler(name="e" | "ex" | "exc" | "err" as old):
            return old, "error"
        case (
            ast.For(target=ast.Name(id=old), iter=items)
            | ast.comprehension(target=ast.Name(id=old), iter=items)
        ) if len(old) == 1 and old != "_":
            plural = re.fullmatch(r"_?([a-z_]{2,}[^suie])s", last_name(items))
            return old, plural[1] if plural else ""
        case (
            ast.Assign(targets=[ast.Name(id=old)], value=ast.Call() as call)
            | ast.AnnAssign(target=ast.Name(id=old), value=ast.Call() as call)
        ) if not re.search("_|row", old):
            return old, _BY_CALL.get(last_name(call), "").format(old)
    return "", ""


def renamed_definitions(target: Target) -> Iterator[Offer]:
    for old, new in target.shuffled(_new_names(target), str):
        is_ours = old.startswith("_") or not target.is_library
        if is_ours and not target.mentions(new) and (offer := _renamed(target, old, new)):
            yield offer


def _new_names(target: Target) -> Iterator[tuple[str, str]]:
    for node in target.module.tree.body:
        match node:
            case ast.FunctionDef(name=old, decorator_list=[]) if not old.startswith("__"):
                yield from _function_names(target, old)
            case ast.Assign(targets=[ast.Name(id=old)], value=value) if old.isupper():
                suffix = _SUFFIX_BY_CALL.get(last_name(value))
                if suffix and not re.search(rf"{suffix}|REGEX|(\b|_)RE(\b|_)", old):
                    yield old, f"{old}_{suffix}"


def _function_names(target: Target, old: str) -> Iterator[tuple[str, str]]:
    verb, _, rest = old.lstrip("_").partition("_")
    if HELPER_NAME.match(old) or old.startswith(tuple(_VERBS.values())):
        return
    if rest and verb in _VERBS:
        yield old, old.replace(verb, _VERBS[verb], 1)
    elif old[0] != "_" and old != "main" and target.mentions(old) == [target.path]:
        yield old, f"_{old}"


def _renamed(target: Target, old: str, new: str) -> Offer | None:
    paths, edits = target.mentions(old), {}
    if not set(paths) <= set(target.code.source):
        return None
    for path in paths:
        edits[path] = _mentions_renamed(target, path, old, new)
        if not edits[path]:
            return None
    if sum(map(len, edits.values())) < 2:
        return None
    return _offer(target, edits, old, new)


def _offer(target: Target, edits: dict[str, list[Splice]], old: str, new: str) -> Offer:
    here = edits.pop(target.path)
    modules = {path: parse(target.code.files[path]) for path in edits}
    others = {path: module.edited(edits[path]) for path, module in modules.items() if module}
    wordings = (f"Make {old} private", f"Mark {old} as internal")
    summary = target.choice(wordings, old) if new == f"_{old}" else f"Rename {old} to {new}"
    return Offer(summary, here, others)


def _mentions_renamed(target: Target, path: str, old: str, new: str) -> list[Splice]:
    """The edits to one file, or none unless each mention surely means the definition."""
    module = None if path.endswith("__init__.py") else parse(target.code.files[path])
    if not module or "globals()" in module.text:
        return []
    found = [Splice(*each.span(), new) for each in re.finditer(rf"\b{old}\b", module.text)]
    return (
        _sorted_imports(module, found, old, new)
        if _known(module, old, target) == len(found)
        else []
    )


def _known(module: Module, name: str, target: Target) -> int:
    """How many mentions of a name are sure to mean the target's definition of it."""
    holders = [top for top in module.tree.body if name in module.code(top)]
    roles = Counter(_role(node, name, target.stem) for node in within(holders, ast.AST))
    is_bound = roles["definition" if module.text == target.module.text else "import"] == 1
    return roles["attribute"] + (roles["use"] + 1 if is_bound else 0)


def _role(node: ast.AST, name: str, stem: str) -> str:
    match node:
        case ast.Name(id=found, ctx=context) if found == name:
            return "use" if isinstance(context, ast.Load) else "definition"
        case ast.Attribute(attr=found, value=holder) if (found, last_name(holder)) == (name, stem):
            return "attribute"
        case ast.FunctionDef(name=found) if found == name:
            return "definition"
    return "import" if _imports(node, name, stem) else ""


def _imports(node: ast.AST, name: str, stem: str) -> bool:
    if not isinstance(node, ast.ImportFrom) or (node.module or "").rpartition(".")[2] != stem:
        return False
    return any(each.name == name for each in node.names)


def _sorted_imports(module: Module, splices: list[Splice], old: str, new: str) -> list[Splice]:
    """The edits, with the new name put in order where it is imported. None if a line overflows."""
    for node in module.header:
        aliases = node.names if isinstance(node, ast.ImportFrom) else []
        if old in (names := [module.code(each) for each in aliases]):
            names[names.index(old)] = new
            names.sort(key=lambda name: (not name.isupper(), name))
            splices = [s for s in splices if not module.start(node) <= s.start < module.end(node)]
            splices += map(module.replacing, aliases, names)
    return splices if module.fits(splices) else []
