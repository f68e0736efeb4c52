"""The commands. Each returns the lines to print."""

from pinionlib.resolver import find_answer


def resolve() -> list[str]:
    return list(map(str, sorted(release.id for release in find_answer().chosen)))
