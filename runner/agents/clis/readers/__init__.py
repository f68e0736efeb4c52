"""Turn each CLI's events into an Account. An event that a reader does not know is kept."""

import json
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

from runner.agents.clis.readers import claude_code, codex, gemini, mini, opencode
from runner.agents.turn_log import TurnLog

# A reader returns whether it knew the event.
Reader = Callable[[Any, TurnLog], bool]

READERS: dict[str, Reader | None] = {
    "claude-code": claude_code.read,
    "codex": codex.read,
    "gemini": gemini.read,
    "opencode": opencode.read,
    "mini-swe-agent": mini.read,
    "text": None,
}


def read_events(kind: str, stream: bytes, log: TurnLog) -> None:
    text, read = stream.decode(errors="replace"), READERS[kind]
    if read is None:
        log.say(text)
        return
    for event in mini.events(text) if read is mini.read else _json_lines(text):
        is_known = False
        # A known event in a new shape is no better understood than a new event.
        with suppress(KeyError, IndexError, TypeError, AttributeError, ValueError):
            is_known = read(event, log)
        if not is_known:
            log.unknown.append(event)


def _json_lines(text: str) -> Iterator[object]:
    for line in filter(str.strip, text.split("\n")):
        try:
            yield json.loads(line)
        except (ValueError, RecursionError):
            yield line
