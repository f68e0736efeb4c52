"""Remarks on lines of code, in the formats that code hosts show beside a diff."""

import hashlib
from collections import Counter
from collections.abc import Iterator
from typing import Any
from urllib.parse import quote

from runner.reports.render.escaping import visible
from runner.reports.render.tabular import to_json
from runner.reports.view import Annotation, Annotations

_SARIF_SCHEMA = (
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
)
_SEVERITIES = {"error": "major", "warning": "minor", "note": "info"}


def to_sarif(annotations: Annotations) -> str:
    from importlib.metadata import version  # Slow to import.

    rules = [
        {"id": name, "shortDescription": {"text": text}} for name, text in annotations.rules.items()
    ]
    notes = [{"level": level, "message": _message(text)} for level, text in annotations.notes]
    run = {
        "tool": {"driver": {"name": "Longwatch", "version": version("longwatch"), "rules": rules}},
        "invocations": [
            {"executionSuccessful": annotations.is_complete, "toolExecutionNotifications": notes}
        ],
        "results": [_result(each, key) for each, key in _with_keys(annotations)],
    }
    return to_json({"$schema": _SARIF_SCHEMA, "version": "2.1.0", "runs": [run]})


def to_github(annotations: Annotations) -> str:
    """Workflow commands, one a line. Nothing that a repository wrote can begin a line."""
    lines = []
    for each in annotations.places:
        fields = {"file": each.path, "line": each.line, "endLine": each.last_line}
        fields["title"] = f"Longwatch: {each.rule}"
        listed = ",".join(f"{name}={_property(str(value))}" for name, value in fields.items())
        lines.append(f"::{_command(each.level)} {listed}::{_data(each.message)}")
    for level, text in annotations.notes:
        lines.append(f"::{_command(level)} title=Longwatch::{_data(text)}")
    return "".join(f"{line}\n" for line in lines)


def to_gitlab(annotations: Annotations) -> str:
    """A code quality report."""
    issues = [
        {
            "description": visible(each.message),
            "check_name": f"longwatch/{each.rule}",
            "fingerprint": key,
            "severity": _SEVERITIES[each.level],
            "location": {"path": each.path, "lines": {"begin": each.line, "end": each.last_line}},
        }
        for each, key in _with_keys(annotations)
    ]
    return to_json(issues)


RENDERERS = {"sarif": to_sarif, "github": to_github, "gitlab": to_gitlab}


def _with_keys(annotations: Annotations) -> Iterator[tuple[Annotation, str]]:
    """Each with a key of its own, which stays as it is when its lines move."""
    seen: Counter[tuple[str, ...]] = Counter()
    for each in annotations.places:
        seen[name := (each.rule, each.path, each.subject)] += 1
        yield each, hashlib.sha256(ascii((name, seen[name])).encode()).hexdigest()


def _result(annotation: Annotation, key: str) -> dict[str, Any]:
    place = {
        "artifactLocation": {"uri": quote(annotation.path), "uriBaseId": "%SRCROOT%"},
        "region": {"startLine": annotation.line, "endLine": annotation.last_line},
    }
    waiver = {"kind": "external", "status": "accepted", "justification": annotation.waiver}
    return {
        "ruleId": annotation.rule,
        "level": annotation.level,
        "message": _message(annotation.message),
        "locations": [{"physicalLocation": place}],
        "partialFingerprints": {"longwatch/v1": key},
        "suppressions": [waiver] if annotation.waiver else [],
    }


def _message(text: str) -> dict[str, str]:
    """SARIF takes square brackets for a link, and braces for a placeholder."""
    special = {"\\": "\\\\", "[": "\\[", "]": "\\]", "{": "{{", "}": "}}"}
    return {"text": visible(text).translate(str.maketrans(special))}


def _command(level: str) -> str:
    return "notice" if level == "note" else level


def _data(text: str) -> str:
    return visible(text).replace("%", "%25")


def _property(text: str) -> str:
    return _data(text).replace(":", "%3A").replace(",", "%2C")
