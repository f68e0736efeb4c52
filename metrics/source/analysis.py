"""From a file's bytes to its facts."""

from metrics.source.clones import clone_candidates
from metrics.source.complexity import units
from metrics.source.facts import FileFacts
from metrics.source.lines import code_lines
from metrics.source.maintainability import maintainability_index
from metrics.source.profiles import Profile
from metrics.source.rules import findings
from metrics.source.syntax import Syntax


def analyse(content: bytes, profile: Profile) -> FileFacts:
    """Raises Unreadable for content that is not valid Python."""
    syntax = Syntax(content)
    lines = code_lines(syntax)
    return FileFacts(
        code_lines=lines,
        units=units(syntax, lines, profile),
        clone_candidates=list(clone_candidates(syntax, lines, profile)),
        findings=sorted(findings(syntax), key=lambda span: span.first),
        maintainability=maintainability_index(syntax),
    )
