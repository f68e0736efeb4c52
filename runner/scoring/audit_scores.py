"""The share of an audit's plants that were caught, by weight."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction

from metrics.stats.proportions import weighted_wilson
from runner.scoring.audit_results import AuditedDefect, Scored
from sabotage.results import Severity


def is_caught(defect: AuditedDefect) -> bool:
    return defect.verdict == "caught"


@dataclass(frozen=True)
class Sample:
    """Plants that were caught or missed. Those of one defect share its weight."""

    plants: Sequence[AuditedDefect]
    weights: Mapping[Severity, int]

    @classmethod
    def of(
        cls, defects: Sequence[AuditedDefect], weights: Mapping[Severity, int], scored: Scored
    ) -> "Sample":
        judged = (each for each in defects if each.verdict in ("caught", "missed"))
        return cls([each for each in judged if scored in (each.site, "all")], weights)

    def score(self, counts: Callable[[AuditedDefect], bool] = is_caught) -> float | None:
        """The share of the weight that counts, from 0 to 100. None without any."""
        weights = self._weights()
        kept = (weight for weight, each in zip(weights, self.plants, strict=True) if counts(each))
        return float(100 * sum(kept) / sum(weights)) if weights else None

    def interval(self) -> tuple[float, float] | None:
        if (score := self.score()) is None:
            return None
        low, high = weighted_wilson(score / 100, [*map(float, self._weights())])
        return 100 * low, 100 * high

    def _weights(self) -> list[Fraction]:
        alike = Counter(each.defect for each in self.plants)
        return [Fraction(self.weights[each.severity], alike[each.defect]) for each in self.plants]
