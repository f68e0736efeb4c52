"""Findings as a ledger stores them. A large tree's are nearly all those of the line before."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace

from metrics import Measurement
from metrics.source.results import Finding
from runner.store.records import SourceRecord

# With fewer findings, a line that can be read by itself is worth its length.
_MOST_IN_FULL = 1000


def abridged(record: SourceRecord, previous: SourceRecord | None) -> SourceRecord:
    """A record with the findings of only those files in which they differ from the `previous`."""
    if previous is None or len(record.strict.findings + record.scbench.findings) <= _MOST_IN_FULL:
        return record
    paths = _differing(record.strict, previous.strict) | _differing(
        record.scbench, previous.scbench
    )
    strict, scbench = (
        replace(each, findings=tuple(found for found in each.findings if found.path in paths))
        for each in (record.strict, record.scbench)
    )
    update = {"strict": strict, "scbench": scbench, "findings_only_in": tuple(sorted(paths))}
    return record.model_copy(update=update)


def in_full(record: SourceRecord, previous: SourceRecord | None) -> SourceRecord:
    if previous is None or record.findings_only_in is None:
        return record
    paths = set(record.findings_only_in)
    strict = _with_others(record.strict, previous.strict.findings, paths)
    scbench = _with_others(record.scbench, previous.scbench.findings, paths)
    return record.model_copy(
        update={"strict": strict, "scbench": scbench, "findings_only_in": None}
    )


def _differing(new: Measurement, old: Measurement) -> set[str]:
    now, before = _by_path(new), _by_path(old)
    return {path for path in now.keys() | before.keys() if now[path] != before[path]}


def _by_path(measurement: Measurement) -> dict[str, list[Finding]]:
    grouped = defaultdict(list)
    for finding in measurement.findings:
        grouped[finding.path].append(finding)
    return grouped


def _with_others(new: Measurement, old: Sequence[Finding], paths: Collection[str]) -> Measurement:
    findings = [*new.findings, *(finding for finding in old if finding.path not in paths)]
    return replace(new, findings=tuple(sorted(findings, key=lambda finding: finding.path)))
