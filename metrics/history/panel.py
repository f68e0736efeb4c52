"""Well-kept packages, as this analyser measures them, to give a figure some context."""

import json
from collections.abc import Mapping
from pathlib import Path
from statistics import median

from metrics.history.results import PanelComparison
from metrics.source.results import Figures

PANEL = Path(__file__).with_name("panel.json")
# Each figure, and the sign of a difference that is better.
FIGURES = {"sound_share": 1, "erosion": -1, "verbosity": -1}


def compare_with_panel(languages: Mapping[str, Figures]) -> tuple[PanelComparison, ...]:
    """The figures beside those of the panel.

    The packages are Python, so they say something only of a codebase that is mostly Python.
    """
    python = languages.get("python")
    if python is None or 2 * python.sloc <= sum(each.sloc for each in languages.values()):
        return ()
    packages = json.loads(PANEL.read_bytes())["packages"].values()
    found = []
    for name, sign in FIGURES.items():
        own, theirs = getattr(python, name), [package[name] for package in packages]
        better = sum(sign * (value - own) > 0 for value in theirs)
        found.append(PanelComparison(name, own, median(theirs), len(theirs), better))
    return tuple(found)
