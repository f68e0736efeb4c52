"""From a file's bytes to its facts."""

import re
from collections.abc import Iterator

from metrics.source.clones import clone_candidates
from metrics.source.complexity import units
from metrics.source.facts import MAX_FILE_BYTES, FileFacts, Generated, Reading, Unread, Unreadable
from metrics.source.languages import BY_SUFFIX, PYTHON, Grammar
from metrics.source.lines import code_lines, line_marks
from metrics.source.maintainability import maintainability_index
from metrics.source.parsing import read_syntax
from metrics.source.profiles import Profile
from metrics.source.roles import says_generated
from metrics.source.rules import findings
from metrics.source.syntax import Syntax, field, text

_SHEBANGS = {
    re.compile(rb"#!.*\b(python|pypy|uv run)"): PYTHON,
    re.compile(rb"#!.*\bnode\b"): BY_SUFFIX[".js"],
}


def examine(content: bytes, suffix: str, profile: Profile) -> Reading:
    """A file's facts, or why it has none.

    `content` may be cut off past the limit on size. A script is known by its first line.
    """
    scripts = (grammar for shebang, grammar in _SHEBANGS.items() if shebang.match(content, 0, 200))
    grammar = BY_SUFFIX.get(suffix) or next(scripts, None)
    if grammar is None:
        return None
    if profile.trusts_labels and says_generated(content, grammar):
        return Generated(filled_lines(content))
    if len(content) > MAX_FILE_BYTES:
        return Unread(f"larger than {MAX_FILE_BYTES >> 20} MiB", None, None)
    try:
        return analyse(content, profile, grammar)
    except Unreadable as error:
        return Unread(str(error), error.line, filled_lines(content))


def filled_lines(content: bytes) -> int:
    return sum(bool(line.strip()) for line in content.splitlines())


def analyse(content: bytes, profile: Profile, grammar: Grammar = PYTHON) -> FileFacts:
    """A file's facts. Raises Unreadable for content that is not valid in its language."""
    syntax, is_python = read_syntax(content, grammar), grammar is PYTHON
    whole = lines = code_lines(syntax)
    if grammar.language == "rust" and (rest := _without_test_modules(syntax)) != syntax.source:
        syntax = read_syntax(rest, grammar)
        lines = code_lines(syntax)
    return FileFacts(
        language=grammar.language,
        sloc=len(lines),
        test_sloc=len(whole) - len(lines),
        units=units(syntax, lines, profile),
        clone_candidates=clone_candidates(syntax, lines, profile),
        findings=sorted(findings(syntax, lines), key=lambda s: s[1:]) if is_python else [],
        marks=line_marks(syntax.lines[number - 1] for number in lines),
        maintainability=maintainability_index(syntax) if is_python else None,
        imports=sorted(set(_imports(syntax))) if is_python else [],
    )


def _without_test_modules(syntax: Syntax) -> bytes:
    """The file without its test modules. Rust keeps unit tests in the file that they test."""
    source = bytearray(syntax.source)
    for attribute in syntax.of("attribute_item"):
        module = attribute.next_named_sibling if text(attribute) == "#[cfg(test)]" else None
        if module and module.type == "mod_item":
            place = slice(attribute.start_byte, module.end_byte)
            source[place] = re.sub(rb"[^\n]", b" ", source[place])
    return bytes(source)


def _imports(syntax: Syntax) -> Iterator[str]:
    """What a file imports.

    Dotted names, any of which may be a module. Relative ones keep their leading dots.
    """
    for statement in syntax.of("import_statement", "import_from_statement"):
        module = statement.child_by_field_name("module_name")
        base = text(module) if module else ""
        yield from filter(None, [base])
        for name in statement.children_by_field_name("name"):
            member = text(field(name, "name") if name.type == "aliased_import" else name)
            yield f"{base}.{member}" if base.strip(".") else base + member
