"""A checkpoint's findings with their code: first what is new or worse, and then all."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from metrics.source.facts import COMPLEXITY_LIMIT
from metrics.source.results import Finding
from metrics.wording import counted
from runner.reports.views.snapshot_texts import SnapshotTexts
from runner.scoring.run_results import CheckpointRow
from runner.scoring.worse_code import Tangle, by_importance, new_verbosity, worse_tangles
from runner.store.ledger import Ledger

_SHOWN_TANGLES, _SHOWN_FINDINGS, _SHOWN_LINES = 6, 20, 6


@dataclass(frozen=True)
class FlaggedCode:
    """The findings of one checkpoint, beside those of the one before."""

    ledger: Ledger
    row: CheckpointRow

    @property
    def files(self) -> set[tuple[int, str]]:
        """The files whose code it shows, each with its checkpoint."""
        tangles = (each.path for each in self._tangles[:_SHOWN_TANGLES])
        findings = (*self._verbose[:_SHOWN_FINDINGS], *self._all[:_SHOWN_FINDINGS])
        return {(self.row.checkpoint, path) for path in (*tangles, *(f.path for f in findings))}

    def worse(self, texts: SnapshotTexts) -> Iterator[tuple[str, Iterable[str]]]:
        """The titles and the lines of what is new or worse."""
        for each in self._tangles[:_SHOWN_TANGLES]:
            lines = self._code(texts, each.path, each.unit.line, each.unit.last_line)
            yield _title(each), [f"{each.path}:{each.unit.line}", *lines]
        if rest := self._tangles[_SHOWN_TANGLES:]:
            lines = (f"{each.path}:{each.unit.line}: {_title(each)}" for each in rest)
            yield counted(len(rest), "more tangled function"), lines
        yield "Newly copied or long-winded code", self._excerpts(texts, self._verbose)

    def everything(self, texts: SnapshotTexts) -> Iterator[str]:
        return self._excerpts(texts, self._all)

    @cached_property
    def _tangles(self) -> list[Tangle]:
        return worse_tangles(*self._sides) if self._sides else []

    @cached_property
    def _verbose(self) -> list[Finding]:
        return new_verbosity(*self._sides) if self._sides else []

    @cached_property
    def _all(self) -> list[Finding]:
        return by_importance(self._findings(self.row.checkpoint))

    @cached_property
    def _sides(self) -> tuple[Sequence[Finding], Sequence[Finding], set[str]] | None:
        """The findings before and after, and the files that the turn changed.

        None where the code before was not measured, since all would then look new.
        """
        number, ledger = self.row.checkpoint, self.ledger
        if number - 1 not in ledger.sources and (number > 1 or ledger.has_starter):
            return None
        return self._findings(number - 1), self._findings(number), {*(self.row.changed_files or ())}

    def _findings(self, number: int) -> Sequence[Finding]:
        record = self.ledger.sources.get(number)
        return record.strict.findings if record else ()

    def _excerpts(self, texts: SnapshotTexts, findings: Sequence[Finding]) -> Iterator[str]:
        for position, each in enumerate(findings):
            yield f"{each.path}:{each.line}: {each.rule}: {each.reason}"
            if position < _SHOWN_FINDINGS:
                last = min(each.last_line or each.line, each.line + _SHOWN_LINES - 1)
                yield from (*self._code(texts, each.path, each.line, last), "")

    def _code(self, texts: SnapshotTexts, path: str, first: int, last: int) -> Iterator[str]:
        lines = texts.lines(self.row.checkpoint, path)[first - 1 : last]
        return (f"{number:>5}  {line[:200]}" for number, line in enumerate(lines, first))


def _title(tangle: Tangle) -> str:
    unit, was = tangle.unit, tangle.was
    earlier = f"was {was.complexity} over {was.sloc}" if was else f"newly above {COMPLEXITY_LIMIT}"
    return (
        f"{unit.name}: complexity {unit.complexity} over {counted(unit.sloc, 'line')} ({earlier})"
    )
