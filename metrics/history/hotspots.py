"""Where a tree is worn: its eroded functions that keep changing, its clones and its folders."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping

from metrics.history.lineage import Lineage
from metrics.history.results import Clone, Copy, Folder, Hotspot
from metrics.source.facts import MODULE, FileFacts, Span, Unit
from metrics.source.findings import function_locator
from metrics.source.totals import SourceTotals, mass_of, outermost
from workspaces.contents import printable

_SHOWN, _PLACES = 20, 10
# A folder with more than this share of the source is shown by its parts.
_LARGEST_FOLDER = 0.25


def hotspots(files: Mapping[str, FileFacts], lineage: Lineage) -> tuple[Hotspot, ...]:
    found = [spot for path, facts in files.items() for spot in _in_file(path, facts, lineage)]
    return tuple(sorted(found, key=lambda spot: (-spot.weight, spot.path, spot.line))[:_SHOWN])


def _in_file(path: str, facts: FileFacts, lineage: Lineage) -> Iterator[Hotspot]:
    for unit in facts.units:
        if unit.is_eroded:
            inner = [each for each in facts.units if unit.name == MODULE != each.name]
            commits = len(lineage.steps_behind(path, _lines(unit).difference(*map(_lines, inner))))
            weight = commits * mass_of(unit.complexity, unit.sloc)
            place = printable(path), unit.line, unit.last_line, unit.name
            yield Hotspot(*place, unit.complexity, unit.sloc, commits, weight)


def _lines(unit: Unit) -> set[int]:
    return set(range(unit.line, unit.last_line + 1))


def clones(totals: SourceTotals, lineage: Lineage) -> tuple[Clone, ...]:
    """The clones with the most lines. One whose copies all lie within larger clones is none."""
    groups: dict[str, list[tuple[str, Span]]] = defaultdict(list)
    lines: Counter[str] = Counter()
    for path in sorted(totals.files):
        spans = list(totals.clones_in(path))
        for span in spans:
            groups[span.label].append((path, span))
        for span in outermost(spans):
            lines[span.label] += span.sloc
    largest = [label for label, _ in lines.most_common(_SHOWN)]
    found = (_clone(groups[label], totals.files, lineage) for label in largest)
    return tuple(sorted(found, key=lambda clone: -clone.sloc))


def _clone(
    copies: list[tuple[str, Span]], files: Mapping[str, FileFacts], lineage: Lineage
) -> Clone:
    steps = set().union(
        *(lineage.steps_behind(path, range(span.first, span.last + 1)) for path, span in copies)
    )
    places = tuple(
        Copy(printable(path), span.first, span.last, function_locator(files[path])(span.first))
        for path, span in copies[:_PLACES]
    )
    sloc = sum(span.sloc for _, span in copies)
    return Clone(len(copies), sloc, len(steps), places)


def folders(totals: SourceTotals) -> tuple[Folder, ...]:
    """Folders that share out the source between them, the one with the most worn lines first."""
    most = _LARGEST_FOLDER * totals.figures().sloc
    pending, found = [("", list(totals.files))], []
    while pending:
        folder, paths = pending.pop()
        if sum(totals.files[path].sloc for path in paths) > most:
            inner = _by_subfolder(folder, paths)
            paths = inner.pop(folder, [])
            pending += inner.items()
        if (own := totals.figures_of(paths)).sloc:
            sizes = own.files, own.sloc, own.worn_lines
            wear = own.sound_share, own.eroded_mass, own.clone_lines
            found.append(Folder(printable(folder) or "./", *sizes, *wear))
    return tuple(sorted(found, key=lambda each: (-each.worn_lines, each.path)))


def _by_subfolder(folder: str, paths: list[str]) -> dict[str, list[str]]:
    """A folder's files by the folder next below it. Those that lie in it go by itself."""
    groups = defaultdict(list)
    for path in paths:
        groups[path[: path.find("/", len(folder)) + 1] or folder].append(path)
    return groups
