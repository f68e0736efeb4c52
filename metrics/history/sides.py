"""Look at the part of a tree that a change affects, before the change and after it."""

from collections.abc import Callable, Collection, Mapping
from typing import TypeVar

from metrics.source.facts import FileFacts, Reading
from metrics.source.profiles import STRICT
from metrics.source.totals import copies_added
from metrics.source.tree import Tree

Side = TypeVar("Side")


def before_and_after(
    before: Mapping[str, Reading],
    after: Mapping[str, Reading],
    changed: Collection[str],
    look: Callable[[Tree, set[str]], Side],
) -> tuple[Side, Side]:
    """What `look` makes of each tree, given the files that changed, or whose clones did.

    A file that changed in layout alone has its new layout on both sides.
    """
    changed = {*changed, *(before.keys() ^ after.keys())}
    new = {path: facts for path in changed if isinstance(facts := after.get(path), FileFacts)}
    reformatted = {
        path: facts for path, facts in new.items() if facts.is_reformat_of(before.get(path))
    }
    tree = Tree(STRICT)
    for path, reading in {**before, **reformatted}.items():
        tree.put(path, reading)
    files = tree.totals.files
    labels = {each for path in changed for each in copies_added(files.get(path), new.get(path))}
    paths = changed.union(*map(tree.totals.places_of, labels))
    was = look(tree, paths & files.keys())
    for path in changed:
        tree.put(path, after.get(path))
    return was, look(tree, paths & files.keys())
