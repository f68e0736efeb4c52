"""The steps, by their `op`."""

from sluicelib import rowsteps

STEPS = {
    "filter": rowsteps.keep,
    "select": rowsteps.select,
    "rename": rowsteps.rename,
    "sort": rowsteps.sort,
}
