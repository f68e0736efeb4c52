"""Read a model's reply as it passes: its usage, and whether it came to its proper end."""

import json
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from runner.store.usage import Tokens

Event = dict[str, Any]


@dataclass
class Meter:
    """The reader of one reply: its tokens, its model, and whether it is whole."""

    read: Callable[["Meter", Event], None]
    complete: bool = False
    error: str | None = None
    model: str | None = None
    tokens: Tokens | None = None
    _usage: Event = field(default_factory=dict)

    def feed(self, payload: str | bytes) -> None:
        """Take a whole reply, or the data of one event. What cannot be read is passed over."""
        with suppress(ValueError, TypeError, AttributeError, KeyError):
            parsed = json.loads(payload)
            for event in parsed if isinstance(parsed, list) else [parsed]:
                if event.get("error") or event.get("type") == "error":
                    self.error = error_message(json.dumps(event))
                else:
                    self.read(self, event)

    def note_model(self, name: object) -> None:
        self.model = ascii(str(name))[1:-1] if name else self.model

    def merge_usage(self, usage: Event | None) -> Event:
        """Add counts to those so far, and return them all.

        Some streams give their counts in parts, later ones replacing earlier ones.
        """
        self._usage |= {name: value for name, value in (usage or {}).items() if value is not None}
        return self._usage


def error_message(body: str) -> str:
    """The gist of an error's body, with its code."""
    with suppress(ValueError, TypeError, AttributeError, KeyError, IndexError):
        parsed = json.loads(body)
        parsed = parsed[0] if isinstance(parsed, list) else parsed
        error = parsed.get("error") or parsed
        code = error.get("code") if isinstance(error.get("code"), str) else error.get("type")
        body = f"{error['message']} ({code})" if code else error["message"]
    return " ".join(str(body).split())[:300].encode(errors="backslashreplace").decode()


def openai_tokens(usage: Event | None) -> Tokens | None:
    """The tokens in OpenAI's usage.

    Chat Completions and Responses count alike, under different names.
    """
    if not usage:
        return None
    prompt, output = ("prompt", "completion") if "prompt_tokens" in usage else ("input", "output")
    details = usage.get(f"{prompt}_tokens_details") or {}
    read, written = details.get("cached_tokens") or 0, details.get("cache_write_tokens") or 0
    return Tokens.of_prompt(usage[f"{prompt}_tokens"], read, written, usage[f"{output}_tokens"])


def anthropic_tokens(usage: Event | None) -> Tokens | None:
    if not usage:
        return None
    return Tokens(
        input=usage["input_tokens"],
        cache_read=usage.get("cache_read_input_tokens") or 0,
        cache_write=usage.get("cache_creation_input_tokens") or 0,
        output=usage["output_tokens"],
    )


def _chat(meter: Meter, event: Event) -> None:
    meter.note_model(event.get("model"))
    for choice in event.get("choices") or ():
        if choice.get("finish_reason") == "error" or choice.get("error"):
            meter.error = error_message(json.dumps(choice))
        meter.complete |= bool(choice.get("finish_reason") or choice.get("message"))
    meter.tokens = openai_tokens(event.get("usage")) or meter.tokens


def _responses(meter: Meter, event: Event) -> None:
    response = event.get("response") or event
    meter.note_model(response.get("model"))
    if event.get("type") == "response.failed":
        meter.error = error_message(json.dumps(response))
    is_last = event.get("type") in ("response.completed", "response.incomplete")
    meter.complete |= is_last or ("type" not in event and "output" in event)
    meter.tokens = openai_tokens(response.get("usage")) or meter.tokens


def _messages(meter: Meter, event: Event) -> None:
    message = event.get("message") or event
    meter.note_model(message.get("model"))
    meter.complete |= event.get("type") in ("message_stop", "message")
    meter.tokens = anthropic_tokens(meter.merge_usage(message.get("usage")))


def _gemini(meter: Meter, event: Event) -> None:
    meter.note_model(event.get("modelVersion"))
    is_blocked = "blockReason" in event.get("promptFeedback", {})
    meter.complete |= is_blocked or any(c.get("finishReason") for c in event.get("candidates", ()))
    if usage := meter.merge_usage(event.get("usageMetadata")):
        prompt = usage["promptTokenCount"] + usage.get("toolUsePromptTokenCount", 0)
        output = usage.get("candidatesTokenCount", 0) + usage.get("thoughtsTokenCount", 0)
        meter.tokens = Tokens.of_prompt(prompt, usage.get("cachedContentTokenCount", 0), 0, output)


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
