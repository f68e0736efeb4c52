"""The functions and clones with which a change goes past the limits."""

from collections.abc import Iterator, Sequence

from metrics.gate.change import Change
from metrics.gate.clones import new_clones
from metrics.gate.results import FunctionLimits, Rule, Violation
from metrics.history.worsened import Function, Pair, function_pairs
from metrics.source.facts import MODULE


def violations(change: Change, limits: FunctionLimits) -> list[Violation]:
    pairs = function_pairs(change.old.functions, change.new.functions, change.moved)
    found = [*_too_complex(pairs, limits), *new_clones(change, pairs, limits.max_clone_lines)]
    # In a file that could not be read before, every function would seem new.
    repaired = {change.moved.get(path, path) for path in change.old.state.unread}
    return sorted(
        (each for each in found if each.path not in repaired),
        key=lambda each: (each.path, each.line),
    )


def _too_complex(pairs: Sequence[Pair], limits: FunctionLimits) -> Iterator[Violation]:
    threshold = limits.threshold
    parts = set(_parts_of_old_tangles(pairs, limits))
    for was, now in pairs:
        before, after = _branches(was) + 1, _branches(now) + 1
        if now is None or after <= threshold or (now.path, now.unit.line) in parts:
            continue
        if before <= threshold:
            start = f"rises from complexity {before} to" if was else "is new, with complexity"
            yield _violation("over-threshold", now, f"{start} {after}, above {threshold}")
        elif after - before > (most := limits.rise_allowed(before)):
            said = f"rises from complexity {before} to {after}, by more than {most}"
            yield _violation("more-complex", now, said)


def _parts_of_old_tangles(
    pairs: Sequence[Pair], limits: FunctionLimits
) -> Iterator[tuple[str, int]]:
    """Where new functions stand that only hold the branches that old tangles have lost.

    A tangle that is renamed and edited, or cut into parts, is nothing new.
    """
    tangles = [(was, now) for was, now in pairs if _branches(was) >= limits.threshold]
    released = sum(max(_branches(was) - _branches(now), 0) for was, now in tangles)
    fresh = [now for was, now in pairs if now and not was] if released else []
    released += limits.rise_allowed(released)
    for function in sorted(fresh, key=_branches):
        if limits.threshold <= _branches(function) <= released:
            released -= _branches(function)
            yield function.path, function.unit.line


def _branches(function: Function | None) -> int:
    return function.unit.complexity - 1 if function else 0


def _violation(rule: Rule, function: Function, said: str) -> Violation:
    path, unit = function
    name = "The code outside functions" if unit.name == MODULE else unit.name
    place = path, unit.line, unit.last_line, unit.name
    return Violation(rule, *place, f"{name} {said}.", unit.complexity)
