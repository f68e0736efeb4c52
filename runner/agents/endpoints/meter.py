"""Read a model's reply as it passes: its usage, and how it ended."""

import json
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from runner.agents.endpoints.counts import Counts, anthropic_tokens, gemini_tokens, openai_tokens
from runner.agents.endpoints.endings import FAULTS, Ending, Problem, ending_of
from runner.agents.endpoints.error_bodies import one_line, read_error
from runner.store.usage import Tokens

Event = dict[str, Any]


@dataclass
class Meter:
    """The reader of one reply: its tokens, its model, whether it is whole, and why it ended."""

    read: Callable[["Meter", Event], None]
    complete: bool = False
    finish_reason: str | None = None
    error: Problem | None = None
    model: str | None = None
    tokens: Tokens | None = None
    usage: Counts = field(default_factory=dict)

    def feed(self, payload: str | bytes) -> None:
        """Take a whole reply, or the data of one event. What cannot be read is passed over."""
        with suppress(ValueError, TypeError, AttributeError, KeyError):
            parsed = json.loads(payload)
            for event in parsed if isinstance(parsed, list) else [parsed]:
                if event.get("error") or event.get("type") == "error":
                    self.note_error(event)
                self.read(self, event)

    @property
    def ending(self) -> Ending | None:
        """What the finish reason means, or None if that is not known. A reply may give none."""
        return ending_of(self.finish_reason) if self.finish_reason else "finished"

    @property
    def problem(self) -> Problem | None:
        """The error in the reply, or a finish reason that makes it unusable."""
        if self.error or not self.finish_reason:
            return self.error
        said = f"its reply ended with the finish reason '{self.finish_reason}'"
        if (ending := self.ending) is None:
            return Problem("rejected", f"{said}, which Longwatch does not know")
        return Problem(ending, said) if ending in FAULTS else None

    def note_error(self, holder: Event) -> None:
        """Keep the first error. What is around it may repeat the request, and so any words."""
        error = holder["error"] if isinstance(holder.get("error"), dict) else holder
        self.error = self.error or read_error(json.dumps(error))

    def note_finish(self, reason: object) -> None:
        """Keep the last reason, or an earlier one that says more: a refusal ends with `stop`."""
        if reason and self.ending in ("finished", None):
            self.finish_reason = one_line(str(reason))

    def note_model(self, name: object) -> None:
        self.model = model_name(name) or self.model

    def merge_usage(self, usage: Counts | None) -> Counts:
        """Add counts to those so far, and return them all.

        Some streams give their counts in parts, later ones replacing earlier ones.
        """
        self.usage |= {name: value for name, value in (usage or {}).items() if value is not None}
        return self.usage


def model_name(name: object) -> str | None:
    """A model's name from a request or a reply, in characters that are safe to store and show."""
    return ascii(str(name))[1:-1] if name else None


def _chat(meter: Meter, event: Event) -> None:
    meter.note_model(event.get("model"))
    for choice in event.get("choices") or ():
        if choice.get("error"):
            meter.note_error(choice)
        part = choice.get("delta") or choice.get("message") or {}
        meter.note_finish("refusal" if part.get("refusal") else choice.get("finish_reason"))
        meter.complete |= bool(choice.get("finish_reason") or choice.get("message"))
    meter.tokens = openai_tokens(meter.merge_usage(event.get("usage")))


def _responses(meter: Meter, event: Event) -> None:
    response = event.get("response") or event
    meter.note_model(response.get("model"))
    if response.get("error"):
        meter.note_error(response)
    if any(map(_holds_refusal, [*(response.get("output") or ()), event.get("item", {})])):
        meter.note_finish("refusal")
    if reason := _last_status(event, response):
        meter.note_finish(reason)
        meter.complete = True
    meter.tokens = openai_tokens(meter.merge_usage(response.get("usage")))


def _holds_refusal(item: Event) -> bool:
    return any(part.get("type") == "refusal" for part in item.get("content") or ())


def _last_status(event: Event, response: Event) -> str | None:
    """Why a response ended, if this is a stream's last event or a whole response."""
    status = event.get("type", "completed" if "output" in event else "").removeprefix("response.")
    if status not in ("completed", "incomplete", "failed"):
        return None
    reason = (response.get("incomplete_details") or {}).get("reason")
    return str(reason or response.get("status") or status)


def _messages(meter: Meter, event: Event) -> None:
    message = event.get("message") or event
    meter.note_model(message.get("model"))
    # The server itself can hand a refused request to another model, within the reply.
    if (block := event.get("content_block") or {}).get("type") == "fallback":
        meter.note_model(block["to"]["model"])
    meter.note_finish((event.get("delta") or message).get("stop_reason"))
    meter.complete |= event.get("type") in ("message_stop", "message")
    meter.tokens = anthropic_tokens(meter.merge_usage(message.get("usage")))


def _gemini(meter: Meter, event: Event) -> None:
    meter.note_model(event.get("modelVersion"))
    reasons = [candidate.get("finishReason") for candidate in event.get("candidates", ())]
    # Whatever its reason, a blocked prompt is a refusal.
    reasons.append("refusal" if "blockReason" in event.get("promptFeedback", {}) else None)
    for reason in filter(None, reasons):
        meter.note_finish(reason)
        meter.complete = True
    meter.tokens = gemini_tokens(meter.merge_usage(event.get("usageMetadata")))


_READERS = {
    r"/chat/completions": _chat,
    r"/responses(/compact)?": _responses,
    r"/messages": _messages,
    r"/models/[\w.-]+:(generateContent|streamGenerateContent)": _gemini,
}


def meter_for(path: str) -> Meter | None:
    """A meter for the reply to this path, or None if the path does not ask for a reply."""
    for pattern, read in _READERS.items():
        if re.fullmatch(rf"/v\d\w*{pattern}", path):
            return Meter(read)
    return None
