"""What follows from the requirements that are settled so far."""

from dataclasses import dataclass, field, replace

from pinionlib.clashes import Cause, Clash
from pinionlib.model import BASE, Graph, Release, Requirement


@dataclass(frozen=True)
class Usage:
    """The features that each requirement asks for and each release has on, with their causes.

    The inner dictionaries are shared between copies, so they are replaced and never changed.
    """

    settled: dict[Requirement, Release] = field(default_factory=dict)
    asked: dict[Requirement, dict[str, Cause]] = field(default_factory=dict)
    enabled: dict[Release, dict[str, Cause]] = field(default_factory=dict)

    @classmethod
    def start(cls, project: Release) -> "Usage":
        usage = cls()
        usage._enable(project, BASE, Cause())
        return usage

    def settle(self, requirement: Requirement, release: Release) -> "Usage":
        settled = self.settled | {requirement: release}
        usage = replace(self, settled=settled, asked=dict(self.asked), enabled=dict(self.enabled))
        usage._deliver(requirement)
        return usage

    def open(self) -> dict[Requirement, Cause]:
        return {
            requirement: asked[BASE]
            for requirement, asked in self.asked.items()
            if BASE in asked and requirement not in self.settled
        }

    def graph(self) -> Graph:
        return {
            release.id: {self.settled[each].id for each in filter(self._in_force, release.requires)}
            for release in self.enabled
        }

    def features(self, release: Release) -> set[str]:
        return self.enabled[release].keys() - {BASE}

    def _in_force(self, requirement: Requirement) -> bool:
        return BASE in self.asked.get(requirement, {})

    def _ask(self, requirement: Requirement, feature: str, cause: Cause) -> None:
        asked = self.asked.get(requirement, {})
        if feature not in asked:
            self.asked[requirement] = asked | {feature: cause}
            self._deliver(requirement)

    def _deliver(self, requirement: Requirement) -> None:
        """Pass on what a requirement asks for, once it is both in force and settled."""
        release = self.settled.get(requirement)
        if release and self._in_force(requirement):
            asked = self.asked[requirement]
            cause = asked[BASE] | {requirement}
            for feature in (BASE, *requirement.features_of(release), *asked):
                self._enable(release, feature, cause.union(asked.get(feature, ())))

    def _enable(self, release: Release, feature: str, cause: Cause) -> None:
        enabled = self.enabled.get(release, {})
        if feature in enabled:
            return
        effects = release.effects(feature)
        if effects is None:
            raise Clash(cause)
        self.enabled[release] = enabled | {feature: cause}
        for effect in effects:
            if effect.requirement:
                self._ask(effect.requirement, effect.feature, cause)
            else:
                self._enable(release, effect.feature, cause)
