"""The steps, by their `op`."""

from sluicelib import grouping, rowsteps

STEPS = {
    "filter": rowsteps.keep,
    "select": rowsteps.select,
    "rename": rowsteps.rename,
    "sort": rowsteps.sort,
    "group": grouping.group,
}
