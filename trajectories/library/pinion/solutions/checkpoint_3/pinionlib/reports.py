"""The lines that describe an answer."""

from operator import attrgetter

from pinionlib.faults import Fault
from pinionlib.graphs import chains_from
from pinionlib.model import PROJECT, Graph, Release
from pinionlib.usage import Usage


def _describe(release: Release, usage: Usage) -> str:
    features = ",".join(sorted(usage.features(release)))
    return f"{release.id} [{features}]" if features else str(release.id)


def listing(usage: Usage) -> list[str]:
    releases = sorted(usage.enabled, key=attrgetter("id"))
    return [_describe(release, usage) for release in releases if release.id != PROJECT]


def explanation(graph: Graph, name: str) -> list[str]:
    chains = chains_from(graph, PROJECT)
    wanted = [each for each in graph.keys() - {PROJECT} if each.name == name]
    if not wanted:
        raise Fault("not-needed", name)
    return [" -> ".join(map(str, chains[each])) for each in wanted]
