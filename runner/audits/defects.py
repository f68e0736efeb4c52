"""Choose the defects of an audit."""

from collections.abc import Sequence

from runner.errors import RunError
from runner.store.audit_records import DefectDescription
from sabotage.audit.calls import with_called
from sabotage.audit.catalogue import AuditDefect, audit_defects
from sabotage.audit.discovery import Discovery
from sabotage.audit.language import language_of
from sabotage.changes import Codebase
from trajectories.reading import suggest


def wanted_defects(
    names: Sequence[str], plants: int, code: Codebase, found: Discovery
) -> tuple[DefectDescription, ...]:
    """The named defects, or all that fit the language. Each logic fault has so many `plants`."""
    known, language = audit_defects(), language_of(code)
    for name in set(names) - known.keys():
        raise RunError(f"--defect {name}: there is no such defect. {suggest(name, known)}")
    commands = "\n".join([*(with_called(g.run, code) for g in found.guards), *found.left_out])
    chosen = names or _fitting(language)
    return tuple(
        described
        for name, defect in known.items()
        if name in chosen
        for described in _described(defect, defect.advice_for(language, commands), plants)
    )


def _fitting(language: str) -> list[str]:
    names = [name for name, defect in audit_defects().items() if language in defect.languages]
    if language == "other":
        raise RunError(
            "An audit plants faults in Python, in JavaScript or TypeScript with a package.json, "
            "and in Go with a go.mod. It found no such project at this repository's top. For the "
            f"defects that need none, add {' '.join(f'--defect {name}' for name in names)}."
        )
    return names


def _described(defect: AuditDefect, advice: str, plants: int) -> list[DefectDescription]:
    first = DefectDescription(
        id=defect.id, kind=defect.kind, severity=defect.severity, advice=advice
    )
    numbers = range(2, plants + 1) if defect.kind == "logic" else ()
    return [
        first,
        *(first.model_copy(update={"id": f"{first.id}-{n}", "like": first.id}) for n in numbers),
    ]
