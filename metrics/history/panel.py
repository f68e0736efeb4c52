"""Well-kept packages, as this analyser measures them, to give a figure some context."""

import json
from pathlib import Path
from statistics import median

from metrics.history.results import PanelComparison
from metrics.source.results import Figures

PANEL = Path(__file__).with_name("panel.json")
# Each figure, and the sign of a difference that is better.
FIGURES = {"sound_share": 1, "erosion": -1, "verbosity": -1}


def compare_with_panel(python: Figures | None) -> tuple[PanelComparison, ...]:
    """The figures beside those of the panel.

    The packages are Python, so only that part of a codebase is set beside them.
    """
    if python is None or not python.sloc:
        return ()
    packages = json.loads(PANEL.read_bytes())["packages"].values()
    found = []
    for name, sign in FIGURES.items():
        own, theirs = getattr(python, name), [package[name] for package in packages]
        better = sum(sign * (value - own) > 0 for value in theirs)
        found.append(PanelComparison(name, own, median(theirs), len(theirs), better))
    return tuple(found)
