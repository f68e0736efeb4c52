"""Better names for locals and private functions. No new name is ever itself renamed."""

import re
from collections.abc import Iterator
from pathlib import PurePosixPath

from tree_sitter import Node

from metrics.source.roles import is_test
from sabotage.changes import Codebase
from sabotage.languages.trees import navigation as nav
from sabotage.languages.trees.layout import start_with_comments
from sabotage.languages.trees.scopes import Variable, variables
from sabotage.languages.trees.source import Source, swap, text_of, walk
from sabotage.languages.trees.wording import Work, camel, mentions, place, whole, words

_ABBREVIATIONS = """
val:value vals:values obj:object str:text strs:texts arr:array idx:index msg:message opt:option
opts:options cfg:config conf:config cb:callback num:number len:length buf:buffer out:result
ret:result prev:previous cur:current curr:current pos:position src:source dst:destination
dest:destination el:element elem:element prop:property props:properties param:parameter
attr:attribute dir:directory ext:extension sep:separator char:character acc:accumulator
arg:argument conv:converter calc:calculate def:default desc:description cnt:count tok:token
req:request resp:response fn:function func:function
"""
_SPELLED = dict(re.findall(r"(\w+):(\w+)", _ABBREVIATIONS))
_RESERVED = ("function", "default", "arguments", "range", "type", "func", "var", "map", "import")
# By how a variable is declared, with `@` for its name.
_BY_ORIGIN = (
    (r"@ :?= (strings\.Split\w*|[\w.]+\.split)\(", "parts"),
    (r"@, \w+ := range|@ in ", "key"),
    (r"\w+, @ := range (?:\w+\.)*([a-z]{2,}[^eisu\W])s \{", r"\1"),
    (r"@, err := strconv\.(Parse|Atoi)", "parsed"),
    (r"@ := new\((bool|string|u?int\d*|float\d+)\)", "target"),
    (r"@ = (\{ ?\.\.\.|Object\.assign\(\{\})", "merged"),
    (r"\.reduce\(\(@, ", "accumulated"),
    (r"\.reduce\(\(\w+, @\)", "current"),
    (r"\.(map|filter|forEach|some|every|find)\(\(?@\b", "item"),
    (r"catch \(@\)", "error"),
)
_VAGUE = re.compile(r"[a-hk-z]|[a-z]{2}|[a-z]+v|obj|object")


def locals_renamed(code: Codebase, source: Source) -> Iterator[Work]:
    """Rename a local alike in each function of the file that has it."""
    groups: dict[tuple[Node, str], list[Variable]] = {}
    for variable in variables(source):
        if variable.is_local and (function := _outermost(variable.scope)):
            groups.setdefault((function, variable.name), []).append(variable)
    renames: dict[tuple[str, str], list[Node]] = {}
    for (function, old), group in groups.items():
        found = [name for variable in group for name in variable.mentions]
        new = _better(source, group)
        if new and _can_rename(source, function, found, new):
            renames.setdefault((old, new), []).extend(found if len(found) < 40 else [])
    yield from (_rename(source, *names, found) for names, found in renames.items())


def _rename(source: Source, old: str, new: str, found: list[Node]) -> Work:
    where = place(source, (nav.name_of(_outermost(name) or name) for name in found))
    subjects = (
        f"Rename {old} to {new} in {where}",
        f"Use a clearer name for {old} in {where}",
        f"Call it {new} instead of {old} in {where}",
    )
    tops = {nav.top_level(name) for name in found}
    notes = [
        each for top in tops for each in _comments(source, top) if mentions(text_of(each), old)
    ]
    reworded = [swap(each, whole(old).sub(new, text_of(each))) for each in notes]
    return Work(subjects, [*reworded, *(swap(name, new) for name in found)])


def _comments(source: Source, node: Node) -> list[Node]:
    """The comments in a node and right above it."""
    start = start_with_comments(source, node)
    return [each for each in source.nodes("comment") if start <= each.start_byte < node.end_byte]


def _outermost(node: Node) -> Node | None:
    around = [each for each in (node, *nav.ancestors(node)) if each.type in nav.FUNCTIONS]
    return around[-1] if around else None


def _spelled(name: str) -> str:
    old = words(name) or [name]
    new = [_SPELLED.get(word, word) for word in old]
    return camel(new) if new != old and re.fullmatch(r"_?[a-z][a-zA-Z\d]*", name) else ""


def _better(source: Source, group: list[Variable]) -> str:
    """The name that suits all these variables, which have one name now, or else nothing."""
    names = {_by_origin(source, each) or _spelled(each.name) for each in group}
    new = names.pop()
    if group[0].name.startswith("_") and group[0].is_read and not names:
        new = new or group[0].name[1:]
    return new if not names and new.isidentifier() and new not in _RESERVED else ""


def _by_origin(source: Source, variable: Variable) -> str:
    if not variable.mentions or not _VAGUE.fullmatch(variable.name):
        return ""
    line = source.text.split("\n")[variable.declaration.start_point[0]]
    for pattern, name in _BY_ORIGIN:
        if found := re.search(pattern.replace("@", rf"\b{variable.name}"), line):
            return found.expand(name) if name != "key" or variable.name == "k" else ""
    return ""


def _can_rename(source: Source, function: Node, found: list[Node], new: str) -> bool:
    old = text_of(found[0])
    names = [text_of(each) for each in walk(function) if _is_variable(each)]
    is_plain = all(each.type == "identifier" and not _is_key(each) for each in found)
    is_fixed = _is_in_prose(source, function, old) or _is_aligned(source, function)
    is_field = re.search(r"\b(private|public|protected|readonly|eval)\b", text_of(function))
    is_closed = new not in names and names.count(old) == len(found)
    return is_plain and is_closed and not (is_fixed or is_field)


def _is_in_prose(source: Source, function: Node, name: str) -> bool:
    """Whether a comment has the name where it may mean something else."""
    top = nav.top_level(function)
    notes = "\n".join(map(text_of, _comments(source, top)))
    is_word = len(name) < 3 or name in ("out", "object", "char", "options")
    return mentions(notes, name) and (is_word or top not in (function, nav.parent(function)))


def _is_variable(node: Node) -> bool:
    return "identifier" in node.type and node.type not in (
        "field_identifier",
        "property_identifier",
    )


def _is_key(name: Node) -> bool:
    """Whether it may be the name of a field in a Go literal."""
    entry = nav.holder(name)
    return entry.type == "keyed_element" and entry.start_byte == name.start_byte


def _is_aligned(source: Source, node: Node) -> bool:
    """Whether gofmt sets columns here that a name's length could move."""
    return nav.is_go(source) and bool(re.search(r"\S +//|(var|const) \(", text_of(node)))


def functions_renamed(code: Codebase, source: Source) -> Iterator[Work]:
    """Rename a private function, wherever its package mentions it."""
    for old, new in _free_names(code, source):
        users = {path: text for path, text in code.files.items() if mentions(text, old)}
        if all(_only_calls(source, path, text, old) for path, text in users.items()):
            texts = [(path, whole(old).sub(new, text)) for path, text in users.items()]
            yield Work((f"Rename {old} to {new}", f"Give {old} a clearer name"), texts=texts)


def _free_names(code: Codebase, source: Source) -> Iterator[tuple[str, str]]:
    """Each function's name with a better one, if no file has that yet."""
    for function in nav.items(source.root):
        old = nav.field(function, "name") if function.type == "function_declaration" else ""
        new = f"{old[1:]}Internal" if re.fullmatch(r"_[a-z]\w+", old) else _spelled(old)
        if new and new not in _RESERVED and not any(mentions(t, new) for t in code.files.values()):
            yield old, new


def _only_calls(source: Source, path: str, text: str, name: str) -> bool:
    """Whether a file is one that may see a private function, and names nothing else so."""
    file, own = PurePosixPath(path), PurePosixPath(source.path)
    is_sibling = file.suffix == own.suffix == ".go" and file.parent == own.parent
    user = Source.of(path, text) if file == own or (is_sibling and not is_test(file)) else None
    if not user:
        return False
    uses = [each for each in user.nodes("identifier") if text_of(each) == name]
    notes = "\n".join(map(text_of, user.nodes("comment")))
    is_all = len(uses) + len(whole(name).findall(notes)) == len(whole(name).findall(text))
    callers = ("call_expression", "function_declaration", "arguments", "argument_list")
    return is_all and all(nav.parent(each).type in callers for each in uses)
