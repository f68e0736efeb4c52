"""What lines that do not parse mean for a tree's figures, and for a comparison of two."""

from collections.abc import Sequence

from metrics.source.languages import BY_SUFFIX, PYTHON
from metrics.source.results import Figures, Measurement, Unparsed
from metrics.source.roles import suffix_of
from metrics.wording import Sentence

_ROUNDING = 1e-9

# A tree's figures, and its files that were measured around some lines.
Measured = tuple[Figures | Measurement, Sequence[Unparsed]]


def newly_unparsed(before: Sequence[Unparsed], after: Sequence[Unparsed]) -> list[Unparsed]:
    """The files in which more lines do not parse than did. A file that only moved is none."""
    if sum(file.lines for file in after) <= sum(file.lines for file in before):
        return []
    earlier = {file.path: file.lines for file in before}
    return [file for file in after if file.lines > earlier.get(file.path, 0)]


def is_python(path: str) -> bool:
    """Whether a source file is Python, as a script with no suffix most often is."""
    return BY_SUFFIX.get(suffix_of(path), PYTHON) is PYTHON


def is_broken(file: Unparsed) -> bool:
    """Whether Python lost a whole line. Its grammar misses only a word or two of valid code."""
    return bool(file.whole_lines) and is_python(file.path)


def hiding_wear(before: Measured, after: Measured) -> Sentence | None:
    """Why a fall in wear may be none: more of a file fails to parse than did.

    A clone or a pattern is not seen where a line of it is broken.
    """
    (old, were), (new, are) = before, after
    has_fallen = (
        new.verbose_lines < old.verbose_lines or new.eroded_mass < old.eroded_mass - _ROUNDING
    )
    files = newly_unparsed(were, are)
    if not (has_fallen and files):
        return None
    said = "{file} no longer parses at line {line}, which may hide wear"
    return Sentence(said, file=files[0].path, line=files[0].line)
