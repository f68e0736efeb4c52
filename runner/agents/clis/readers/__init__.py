"""Turn each CLI's events into an Account. An event that a reader does not know is kept."""

import json
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

from runner.agents.account import Account
from runner.agents.clis.readers import claude_code, codex, gemini, mini, opencode

# A reader returns whether it knew the event.
Reader = Callable[[Any, Account], bool]

READERS: dict[str, Reader | None] = {
    "claude-code": claude_code.read,
    "codex": codex.read,
    "gemini": gemini.read,
    "opencode": opencode.read,
    "mini-swe-agent": mini.read,
    "text": None,
}


def read_events(kind: str, stream: bytes, account: Account) -> None:
    text, read = stream.decode(errors="replace"), READERS[kind]
    if read is None:
        account.say(text)
        return
    for event in mini.events(text) if read is mini.read else _json_lines(text):
        is_known = False
        # A known event in a new shape is no better understood than a new event.
        with suppress(KeyError, IndexError, TypeError, AttributeError, ValueError):
            is_known = read(event, account)
        if not is_known:
            account.unknown.append(event)


def _json_lines(text: str) -> Iterator[object]:
    for line in filter(str.strip, text.split("\n")):
        try:
            yield json.loads(line)
        except (ValueError, RecursionError):
            yield line
