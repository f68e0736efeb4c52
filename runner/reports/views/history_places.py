"""Where a repository is worn: by folder, by function and by clone."""

from collections.abc import Iterator

from metrics.history.hosts import file_url
from metrics.history.results import History
from metrics.wording import counted
from runner.reports.document import Code, Column, Section, Table, Text, Tone
from runner.reports.figures import percent

_FEW_PLACES, _FEW_HOTSPOTS = 2, 3


def where(history: History, rows: int | None) -> Iterator[Section]:
    """The tables of folders, hotspots and clones, each with so many rows."""
    if len(history.folders) > 1 and history.folders[0].worn_lines:
        yield Section("Folders with the most worn lines", [_folders(history, rows)])
    if history.hotspots:
        yield Section("Hotspots: eroded functions that keep changing", [_hotspots(history, rows)])
    if history.clones:
        yield Section("Clones with the most lines", [_clones(history, rows)])


def worst_places(history: History) -> Iterator[Section]:
    """The first few hotspots as lines, in which a long path stays whole."""
    lines = [
        Text(
            f"{spot.path}:{spot.line}: {spot.function}, complexity {spot.complexity}, "
            f"in {counted(spot.commits, 'commit')}"
        )
        for spot in history.hotspots[:_FEW_HOTSPOTS]
    ]
    if lines:
        yield Section("Tangled functions that keep changing", [Code(lines, wraps=False)])


def place(history: History, path: str, line: int | None = None, tone: Tone = "plain") -> Text:
    """A file or a folder, which leads to the repository's host as it is at the last commit."""
    tip, whole = history.commits[-1].sha, history.folder + path.removeprefix("./")
    url = history.host and file_url(history.host, tip, whole, line)
    return Text(f"{path}:{line}" if line else path, tone, url=url)


def _folders(history: History, rows: int | None) -> Table:
    table = Table.of(["folder"], ["lines", "worn", "sound share", "eroded mass", "cloned"])
    paths = [folder.path for folder in history.folders]
    for each in (folder for folder in history.folders[:rows] if folder.worn_lines):
        name = [place(history, each.path)]
        if any(
            path.startswith(each.path.removeprefix("./")) for path in paths if path != each.path
        ):
            name.append(Text("(its own files)", "muted"))
        lines, mass = (f"{each.sloc:,}", f"{each.worn_lines:,}"), f"{each.eroded_mass:,.0f}"
        table.add_row(name, *lines, percent(each.sound_share), mass, f"{each.clone_lines:,}")
    return table


def _hotspots(history: History, rows: int | None) -> Table:
    table = _listing("function", "complexity", "commits")
    for spot in history.hotspots[:rows]:
        name = [Text(spot.function), place(history, spot.path, spot.line, "muted")]
        table.add_row(name, str(spot.complexity), str(spot.commits))
    return table


def _clones(history: History, rows: int | None) -> Table:
    table = _listing("in function", "copies", "lines", "commits")
    for clone in history.clones[:rows]:
        shown = clone.places[: rows and _FEW_PLACES]
        places = [place(history, each.path, each.line, "muted") for each in shown]
        counts = str(clone.copies), f"{clone.sloc:,}", str(clone.commits)
        table.add_row([Text(clone.places[0].function), *places], *counts)
    return table


def _listing(first: str, *counts: str) -> Table:
    return Table([Column(first, joiner="\n"), *(Column(each, is_right=True) for each in counts)])
