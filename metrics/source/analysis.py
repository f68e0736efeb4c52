"""From a file's bytes to its facts."""

import hashlib
import re
from collections.abc import Hashable, Iterator
from contextlib import suppress
from zlib import crc32

from metrics.source import sections
from metrics.source.clones import clone_candidates
from metrics.source.complexity import units
from metrics.source.facts import MAX_FILE_BYTES, FileFacts, Generated, Reading, Unread, Unreadable
from metrics.source.languages import BY_SUFFIX, PYTHON, Grammar
from metrics.source.lines import code_lines, filled_lines, line_marks, without_layout
from metrics.source.maintainability import maintainability_index
from metrics.source.parsing import as_utf8, read_syntax
from metrics.source.profiles import Profile
from metrics.source.roles import says_generated
from metrics.source.rules import findings
from metrics.source.rust_tests import without_test_modules
from metrics.source.syntax import Syntax, field, text

_MOST_REMEMBERED = 50_000
_remembered: dict[Hashable, FileFacts] = {}
_SHEBANGS = {
    re.compile(rb"#!.*\b(python|pypy|uv run)"): PYTHON,
    re.compile(rb"#!.*\bnode\b"): BY_SUFFIX[".js"],
}


def examine(content: bytes, suffix: str, profile: Profile, *, only_lines: bool = False) -> Reading:
    """A file's facts, or why it has none.

    `content` may be cut off past the limit on size. A script is known by its first line. With
    `only_lines`, as for a test, nothing is sought but its size.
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
        return analyse(content, profile, grammar, only_lines=only_lines)
    except Unreadable as error:
        return Unread(str(error), error.line, filled_lines(content))


def analyse(
    content: bytes, profile: Profile, grammar: Grammar = PYTHON, *, only_lines: bool = False
) -> FileFacts:
    """A file's facts. Raises Unreadable for content that is not valid in its language."""
    source, facts = as_utf8(content, grammar), None
    if grammar is not PYTHON and len(parts := sections.cut(source)) > 1:
        # A cut inside a string or a comment leaves a section that does not parse.
        with suppress(Unreadable):
            read = (_section(part, profile, grammar, only_lines) for part in parts)
            facts = sections.joined(zip(parts, read, strict=True))
    if facts is None:
        syntax = read_syntax(source, grammar, around_errors=profile.reads_around_errors)
        facts = _facts(syntax, profile, only_lines)
    return facts._replace(text_mark=crc32(without_layout(source)))


def _section(part: bytes, profile: Profile, grammar: Grammar, only_lines: bool) -> FileFacts:
    key = hashlib.sha256(part).digest(), profile, grammar, only_lines
    if (facts := _remembered.get(key)) is None:
        if len(_remembered) >= _MOST_REMEMBERED:
            _remembered.clear()
        facts = _remembered[key] = _facts(read_syntax(part, grammar), profile, only_lines)
    return facts


def _facts(syntax: Syntax, profile: Profile, only_lines: bool) -> FileFacts:
    grammar, is_python = syntax.grammar, syntax.grammar is PYTHON
    syntax, lines, test_sloc = _apart_from_tests(syntax)
    lost = {hole.line for hole in syntax.holes if hole.is_whole}
    lines = _with_eroded(lost, syntax, lines, profile)
    unparsed = tuple(sorted({hole.line for hole in syntax.holes}))
    size = FileFacts(grammar.language, len(lines), test_sloc, unparsed=unparsed, lost=len(lost))
    if only_lines:
        return size
    return size._replace(
        units=units(syntax, lines, profile),
        clone_candidates=clone_candidates(syntax, lines, profile),
        findings=sorted(findings(syntax, lines), key=lambda s: s[1:]) if is_python else (),
        marks=line_marks([syntax.lines[number - 1] for number in lines]),
        maintainability=maintainability_index(syntax) if is_python else None,
        imports=sorted(set(_imports(syntax))) if is_python else (),
    )


def _apart_from_tests(syntax: Syntax) -> tuple[Syntax, list[int], int]:
    """A file less the tests that stand in it, its source lines, and how many lines those had."""
    whole = code_lines(syntax)
    rest = without_test_modules(syntax) if syntax.grammar.language == "rust" else syntax
    lines = whole if rest is syntax else code_lines(rest)
    return rest, lines, len(whole) - len(lines)


def _with_eroded(lost: set[int], syntax: Syntax, lines: list[int], profile: Profile) -> list[int]:
    """The source lines, with only those of the `lost` ones that count against the code.

    So a line that does not parse can make a function eroded, and can never count as sound.
    """
    if not lost:
        return lines
    lines = sorted(lost.union(lines))
    eroded = (each for unit in units(syntax, lines, profile) if unit.is_eroded for each in unit.own)
    dropped = lost.difference(*(lines[start:stop] for start, stop in eroded))
    return [number for number in lines if number not in dropped]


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
