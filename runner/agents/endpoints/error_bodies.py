"""Read an error as any provider words it: its message, its codes, and the wait that it asks for."""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any

from runner.agents.endpoints.endings import Problem, rule_for

_CODE_FIELDS = ("code", "type", "error_type", "reason", "quotaId", "status")
# Further on, a message may quote the request.
_TELLING_LENGTH = 600
_SECONDS = {"ms": 0.001, "s": 1, "m": 60, "h": 3600}
_AMOUNT = r"(\d+(?:\.\d+)?) ?(ms|s|m|h)"
# Gemini's field comes first, and then the sentences of OpenAI, Groq and Azure.
_WAITS = (
    re.compile(rf'retryDelay\\?": ?\\?"({_AMOUNT})'),
    re.compile(rf"(?:try again|retry) (?:in|after) ((?:{_AMOUNT})+)", re.IGNORECASE),
)


def read_error(body: str, status: int = 200) -> Problem:
    """Classify an error, from a reply's whole body or from one event of a stream."""
    errors = list(_errors(body))
    words = (": ".join(dict.fromkeys(filter(None, map(_message, errors)))) or body)[
        :_TELLING_LENGTH
    ]
    found = list(dict.fromkeys(map(str, _codes(errors))))
    codes = [code for code in found if not code.isdecimal() and code != "error"]
    rule = rule_for(_status_among(found) if status == 200 else status, codes, words)
    said = f"{one_line(words)} ({one_line(codes[0])})" if codes else one_line(words)
    message = said if status == 200 else f"HTTP {status}: {said}".removesuffix(": ")
    return Problem(rule.ending, message, rule.advice, _wait(body))


def _status_among(codes: Iterable[str]) -> int:
    """The status that an error inside a stream stands for."""
    return next((int(code) for code in codes if re.fullmatch(r"[45]\d\d", code)), 200)


def one_line(text: str) -> str:
    return " ".join(text.split())[:300].encode(errors="backslashreplace").decode()


def _errors(body: str) -> Iterator[dict[str, Any]]:
    """The error in a body, and then its cause, which OpenRouter passes on as text."""
    try:
        parsed = json.loads(body)
    except (ValueError, RecursionError):
        yield {"message": body}
        return
    with suppress(TypeError, AttributeError, LookupError):
        parsed = parsed[0] if isinstance(parsed, list) else parsed
        error = parsed.get("error") or parsed
        yield error if isinstance(error, dict) else parsed | {"message": error}
        cause = error["metadata"]["raw"]
        yield from _errors(cause if isinstance(cause, str) else json.dumps(cause))


def _message(error: dict[str, Any]) -> str:
    return str(error.get("message") or error.get("detail") or "")


def _codes(error: object) -> Iterator[str | int]:
    """The codes of an error, and of the details inside it."""
    if isinstance(error, dict):
        yield from (error[name] for name in _CODE_FIELDS if isinstance(error.get(name), str | int))
        error = [error.get(name) for name in ("details", "violations", "innererror", "metadata")]
    if isinstance(error, list):
        yield from (code for part in error for code in _codes(part))


def _wait(body: str) -> float | None:
    for pattern in _WAITS:
        if found := pattern.search(body):
            amounts = re.findall(_AMOUNT, found[1].lower())
            return sum(float(amount) * _SECONDS[unit] for amount, unit in amounts)
    return None
