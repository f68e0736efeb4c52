"""What has changed since an earlier audit, on the defects that both judged."""

from runner.scoring.audit_results import AuditedDefect, AuditReport, SinceBaseline, VerdictChange
from runner.scoring.audit_scores import Sample


def with_baseline(report: AuditReport, earlier: AuditReport) -> AuditReport:
    then, now = _judged(earlier), _judged(report)
    pairs = [(then[name], now[name]) for name in now if name in then]
    changes = [
        VerdictChange(
            id=new.id,
            was=old.verdict,
            now=new.verdict,
            was_stage=old.first_stage,
            now_stage=new.first_stage,
            same_plant=_edit(old) == _edit(new),
        )
        for old, new in pairs
        if old.first_stage != new.first_stage
    ]
    scored = [pair for pair in pairs if report.scored in (pair[1].site, "all")]
    since = SinceBaseline(
        commit=earlier.commit,
        shared=len(pairs),
        score_then=Sample([old for old, _ in scored], report.weights).score(),
        score_now=Sample([new for _, new in scored], report.weights).score(),
        changes=changes,
    )
    return report.model_copy(update={"baseline": since})


def _judged(report: AuditReport) -> dict[str, AuditedDefect]:
    """The defects that have a firm verdict.

    A miss beside a guard that did not run could be a catch, so it shows no change.
    """
    return {
        defect.id: defect
        for defect in report.defects
        if defect.verdict == "caught" or (defect.verdict == "missed" and defect.reason is None)
    }


def _edit(defect: AuditedDefect) -> list[str]:
    """The patch, without its line numbers and context."""
    return [line for line in (defect.patch or "").splitlines() if line.startswith(("+", "-"))]
