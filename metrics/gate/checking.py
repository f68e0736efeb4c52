"""Hold a branch, or what is staged, to a team's limits."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from metrics.errors import MeasureError
from metrics.gate.bases import find_base, fork_point
from metrics.gate.change import Change
from metrics.gate.results import STAGED, Check, Gate, Verdict, Violation
from metrics.gate.settings import SettingsFile, has_settings_on_disk, is_settings_file, settings_at
from metrics.gate.violations import violations
from metrics.history.repository import Repository
from metrics.history.worsened import function_growth
from metrics.source.examining import Examiner
from metrics.source.profiles import STRICT
from metrics.source.programs import MOST_OTHER_SHARE, SHELL
from metrics.source.roles import Roles
from metrics.source.unparsed import is_broken
from workspaces.contents import printable

# Each figure that can have a limit, and the sign of a change for the worse.
_WORSE = {"erosion": 1, "eroded_mass": 1, "verbosity": 1, "sound_share": -1}
_ROUNDING = 1e-9


@dataclass(frozen=True)
class GateRequest:
    """A change to check. `limits` on the figures take the place of those in the settings.

    Without `wants_figures`, the result has `checks` only if a figure has a limit.
    """

    repository: Path
    base: str | None = None
    limits: Mapping[str, float] = field(default_factory=dict)
    head: str = "HEAD"
    staged: bool = False
    folder: str = ""
    exclude: Sequence[str] = ()
    cache: bool = True
    jobs: int = 1
    wants_figures: bool = True


@dataclass(frozen=True)
class _Ends:
    """What is compared. `tip` is the base's newest commit, and `head` is None for the index."""

    name: str
    tip: str
    fork: str
    head: str | None
    warnings: Sequence[str] = ()


def run_gate(request: GateRequest) -> Gate:
    repository = Repository.open(request.repository, request.folder)
    ends = _staged(repository) if request.staged else _branch(repository, request)
    file, about_settings = _settings(repository, ends)
    roles = Roles(STRICT, request.exclude, also=(file.below, file.settings.exclude))
    examiner = Examiner(STRICT, request.cache, request.jobs)
    limits = file.settings.figure_limits | dict(request.limits)
    whole = request.wants_figures or bool(limits)
    change = Change.between(repository, ends.fork, ends.head, roles, examiner, whole=whole)
    about_settings = about_settings or _other_settings(repository, ends, file, change.all_paths)
    function_limits = file.settings.function_limits(by_default=not limits)
    unknown = _why_unknown(change)
    checks = _checks(change, limits, unknown, file) if whole else ()
    found = _with_waivers(violations(change, function_limits), file) if function_limits else []
    reason = _why_partial(change) or (unknown if limits else None) or _why_unread(change)
    return Gate(
        base=ends.fork,
        head=ends.head or STAGED,
        verdict=_verdict(checks, found, reason),
        reason=reason,
        checks=checks,
        functions=change.worsened,
        set_aside=tuple(change.set_aside),
        warnings=(*ends.warnings, *about_settings),
        violations=tuple(found),
        function_limits=function_limits,
        unparsed=tuple(change.unparsed),
        other_languages=change.other_languages,
        settings=file.path,
        base_name=ends.name,
        folder=printable(repository.folder),
        changed=tuple(change.changed),
    )


def _branch(repository: Repository, request: GateRequest) -> _Ends:
    head = repository.resolve(request.head)
    name, tip = find_base(repository, request.base)
    fork, warnings = fork_point(repository, tip, head), []
    if fork == head:
        warnings.append(f"{request.head} has no commit that {name} lacks, so nothing was compared.")
    if repository.is_dirty():
        warnings.append("Changes that are not committed are in no figure. --staged checks those.")
    return _Ends(name, tip, fork, head, warnings)


def _staged(repository: Repository) -> _Ends:
    if repository.is_bare:
        raise MeasureError(f"{repository.top}: a bare repository has nothing staged. Use --base.")
    head = repository.find("HEAD") or repository.empty_tree()
    if repository.find("MERGE_HEAD"):
        said = "A merge is staged, and its code is no new work. So nothing was compared."
        return _Ends("HEAD", head, head, head, [said])
    return _Ends("HEAD", head, head, None)


def _settings(repository: Repository, ends: _Ends) -> tuple[SettingsFile, list[str]]:
    """The base's settings. Where those are at fault, a change that corrects them can still land."""
    try:
        return settings_at(repository, ends.tip), []
    except MeasureError as error:
        # A branch that left before the fault came in has not corrected it.
        if _is_faulty(repository, ends.head or "") or not _is_faulty(repository, ends.fork):
            raise MeasureError(f"In {ends.name}, {error}") from error
        return SettingsFile(), [f"The default limits hold, since in {ends.name}, {error}"]


def _is_faulty(repository: Repository, revision: str) -> bool:
    try:
        settings_at(repository, revision)
    except MeasureError:
        return True
    return False


def _other_settings(
    repository: Repository, ends: _Ends, file: SettingsFile, changed: Sequence[str]
) -> list[str]:
    """A note on settings that do not count yet. Faulty ones raise, so that they never land."""
    is_changed = (
        any(map(is_settings_file, changed)) and settings_at(repository, ends.head or "") != file
    )
    if is_changed or (file.path is None and has_settings_on_disk(repository)):
        return [f"Settings are read from {ends.name}. Yours count once they are committed there."]
    return []


def _why_unknown(change: Change) -> str | None:
    """Why the figures of the two sides cannot be compared."""
    old, new = change.old.state, change.new.state
    if reason := new.why_unknown(old) or new.why_doubtful(old):
        return f"in the branch, {reason}"
    if reason := old.why_unknown(new):
        return f"in the base, {reason}"
    return None if new.figures.sloc else "the branch has no source"


def _why_unread(change: Change) -> str | None:
    """Why the functions that changed cannot be judged. Other files do not matter to that."""
    unread = change.new.state.unread
    files = [(path, unread[path].reason) for path in change.changed if path in unread]
    files += [(e.path, f"syntax error at line {e.line}") for e in change.unparsed if is_broken(e)]
    return next((f"the analyser cannot read {path} ({why})" for path, why in files), None)


def _why_partial(change: Change) -> str | None:
    """Why too much of the change was not read for it to pass. Shell scripts are only named."""
    others = [each for each in change.other_languages if each.language != SHELL]
    lines = sum(each.lines for each in others)
    if not lines or lines <= MOST_OTHER_SHARE * (lines + change.lines_written):
        return None
    return (
        f"its new code is in {' and '.join(each.language for each in others)}, which Longwatch "
        "does not read. To check only the rest, name those files in `exclude`"
    )


def _checks(
    change: Change, limits: Mapping[str, float], reason: str | None, file: SettingsFile
) -> tuple[Check, ...]:
    return tuple(_check(name, change, limits.get(name), reason, file) for name in _WORSE)


def _check(
    name: str, change: Change, limit: float | None, reason: str | None, file: SettingsFile
) -> Check:
    sides = change.old.state.figures, change.new.state.figures
    was, now = (None if reason else getattr(side, name) for side in sides)
    if limit is None or now is None:
        return Check(name, was, now, limit, "no_limit" if limit is None else "not_measured")
    # A base with no source has nothing that is worn.
    start = (_WORSE[name] < 0) if was is None else was
    waived = sum(_waived_mass(change, file)) if name == "eroded_mass" else 0
    is_past = _WORSE[name] * (now - start) - waived > limit + _ROUNDING
    return Check(name, was, now, limit, "failed" if is_past else "passed")


def _waived_mass(change: Change, file: SettingsFile) -> Iterator[float]:
    grown, _ = function_growth(change.old.functions, change.new.functions, change.moved)
    complexity = {(path, unit.name): unit.complexity for path, unit in change.new.functions.units}
    for place, mass in grown.items():
        if mass > 0 and file.waiver_for(*place, complexity[place]):
            yield mass


def _with_waivers(found: Sequence[Violation], file: SettingsFile) -> list[Violation]:
    waivers = (file.waiver_for(each.path, each.function, each.complexity) for each in found)
    return [
        replace(each, waiver=waiver.reason) if waiver else each
        for each, waiver in zip(found, waivers, strict=True)
    ]


def _verdict(checks: Sequence[Check], found: Sequence[Violation], reason: str | None) -> Verdict:
    if any(check.verdict == "failed" for check in checks) or any(not v.waiver for v in found):
        return "failed"
    return "not_measured" if reason else "passed"
