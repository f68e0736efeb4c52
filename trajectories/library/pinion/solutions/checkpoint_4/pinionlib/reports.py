"""The lines that describe an answer."""

from operator import attrgetter

from pinionlib.faults import Fault
from pinionlib.graphs import chains_from, install_steps, merge
from pinionlib.model import PROJECT, Release
from pinionlib.usage import Usage


def _releases(usages: list[Usage]) -> list[Release]:
    present = {each for usage in usages for each in usage.enabled if each.id != PROJECT}
    return sorted(present, key=attrgetter("id"))


def _describe(release: Release, usages: list[Usage]) -> str:
    homes = [usage for usage in usages if release in usage.enabled]
    features = {feature for usage in homes for feature in usage.features(release)}
    line = str(release.id)
    if features:
        line += f" [{','.join(sorted(features))}]"
    if len(homes) < len(usages):
        line += f" ({','.join(sorted(usage.platform.name for usage in homes))})"
    return line


def listing(usages: list[Usage]) -> list[str]:
    return [_describe(release, usages) for release in _releases(usages)]


def _chain(release: Release, usages: list[Usage]) -> str:
    graphs = [usage.graph() for usage in usages if release in usage.enabled]
    chains = [chains_from(graph, PROJECT)[release.id] for graph in graphs]
    return " -> ".join(map(str, min(chains, key=lambda chain: (len(chain), chain))))


def explanation(usages: list[Usage], name: str) -> list[str]:
    wanted = [release for release in _releases(usages) if release.id.name == name]
    if not wanted:
        raise Fault("not-needed", name)
    return [_chain(release, usages) for release in wanted]


def installation(usages: list[Usage]) -> list[str]:
    steps = install_steps(merge(usage.graph() for usage in usages))
    return [", ".join(map(str, step)) for step in steps]
