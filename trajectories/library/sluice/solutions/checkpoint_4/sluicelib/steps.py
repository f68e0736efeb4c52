"""The steps, by their `op`."""

from sluicelib import combining, grouping, rowsteps, windows

STEPS = {
    "filter": rowsteps.keep,
    "select": rowsteps.select,
    "rename": rowsteps.rename,
    "sort": rowsteps.sort,
    "group": grouping.group,
    "window": windows.window,
    "session": windows.session,
}
GRAPH_STEPS = STEPS | {"union": combining.union, "join": combining.join}
