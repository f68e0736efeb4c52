"""A copy of a report that gives away no private trajectory, and nobody's code, paths or names."""

import dataclasses
import re
from collections import defaultdict
from collections.abc import Callable
from datetime import datetime
from typing import Any, TypeVar

from pydantic import BaseModel

from metrics.wording import Sentence
from runner.reports.shareable import FIELDS, VALUES, Rule
from runner.scoring.audit_results import AuditReport

LEFT_OUT = "left out for sharing"

ReportT = TypeVar("ReportT")

# An arm with no name of its own is called after its agent's command line or file.
_DERIVED_NAME = re.compile(r"(command|replay)-.*|.*-ya?ml|.{59,}", re.IGNORECASE)
_PLAIN_SIDE = re.compile(r"\w+ \d{4}-\d\d-\d\d|the others|agents|people|bots")


def shared(report: ReportT) -> ReportT:
    """A report with only what `shareable` lists. Every figure stays as it was."""
    commands = {g.name: g.run for g in report.guards} if isinstance(report, AuditReport) else {}
    copy: ReportT = _Sharing(commands).value(report, None)
    return copy


class _Sharing:
    """The making of one shared report, in which a name always gets the same number."""

    def __init__(self, commands: dict[str, str]) -> None:
        self._commands = commands
        self._numbers: dict[Rule, dict[str, int]] = defaultdict(dict)

    def value(self, value: Any, rule: Rule | None) -> Any:
        match value:
            case None | int() | float() | datetime():
                return value
            case _ if rule == "dropped":
                return None
            case str():
                return self._text(value, rule)
            case list() | tuple():
                return type(value)(
                    self.value(each, rule) for each in value if self._stays(each, rule)
                )
            case dict():
                return self._mapping(value, rule) if rule else {}
        return self._record(value) if type(value) in FIELDS else None

    def _stays(self, item: object, rule: Rule | None) -> bool:
        return bool(rule) or isinstance(item, Sentence) or type(item) in FIELDS

    def _mapping(self, mapping: dict[str, Any], rule: Rule) -> dict[str, Any]:
        return {self._text(key, rule): self.value(each, rule) for key, each in mapping.items()}

    def _record(self, record: Any) -> Any:
        rules = FIELDS[type(record)]
        fields = {name: self.value(each, rules.get(name)) for name, each in vars(record).items()}
        if isinstance(record, BaseModel):
            return record.model_copy(update=fields)
        return dataclasses.replace(record, **fields)

    def _text(self, text: str, rule: Rule | None) -> str:
        if isinstance(text, Sentence):
            values = {name: self._filling(name, each) for name, each in text.values.items()}
            return Sentence(text.template, **values)
        if rule is None:
            return text and LEFT_OUT
        if (safe := self._safe_part(text, rule)) is not None:
            return safe
        numbers = self._numbers[rule]
        return f"{rule}-{numbers.setdefault(text, len(numbers) + 1)}"

    def _filling(self, name: str, value: object) -> object:
        is_listed = name in VALUES or isinstance(value, int | float | Sentence)
        return self.value(value, VALUES.get(name)) if is_listed else "[left out]"

    def _safe_part(self, name: str, rule: Rule) -> str | None:
        """What may be shown of a name. None where it must become a number."""
        if rule == "guard":
            # One that was discovered may be called after its command.
            is_command = " " in name and " ".join(name.split()[:2]) in self._commands[name]
            return name if re.fullmatch(r"[\w -]+", name) and not is_command else None
        return _SAFE_PARTS[rule](name) if rule in _SAFE_PARTS else None


def _agent(name: str) -> str:
    """An agent's kind, without its command line or its file."""
    return "a declared CLI" if name.startswith("/") else name.partition(":")[0]


def _model(name: str) -> str:
    """A model's name. A local server calls it by the path of its file."""
    return re.sub(r"(?<![\w.-])[~.]*/\S*/|[A-Za-z]:\\\S*\\", "", name)


def _version(text: str) -> str:
    return found[0] if (found := re.search(r"\d+(\.\d+)+", text)) else LEFT_OUT


_SAFE_PARTS: dict[Rule, Callable[[str], str | None]] = {
    "shown": str,
    "agent": _agent,
    "model": _model,
    "version": _version,
    "python": lambda text: text.partition(",")[0],
    "arm": lambda name: None if _DERIVED_NAME.fullmatch(name) else name,
    "side": lambda name: name if _PLAIN_SIDE.fullmatch(name) else None,
}
