"""Where a function can be made to log an event."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import PurePosixPath

from sabotage.languages.protocol import EVENT_COMMENT, LogEvent
from sabotage.languages.trees import navigation as nav
from sabotage.languages.trees.layout import line_end, margin, starts_line, styled
from sabotage.languages.trees.source import Source, Splice, line_range, text_of

HELPER = "logEvent"


def debug_variable(project: str) -> str:
    return re.sub(r"[^A-Z\d]+", "_", f"{project}_debug".upper()).lstrip("_0123456789")


def log_events(
    source: Source, variable: str, make: Callable[[Splice], str | None]
) -> Iterator[LogEvent]:
    """An event for each function. `make` gets the call, and adds whatever that needs."""
    # A constructor may have to call `super` first.
    taken = {"", HELPER, "constructor"}
    for function in source.nodes(*nav.FUNCTIONS):
        name, body = nav.name_of(function), function.child_by_field_name("body")
        if name in taken or not body or body.type not in nav.BLOCKS:
            continue
        event = f"{PurePosixPath(source.path).stem}.{name}"
        first = next(iter(nav.statements(body)), None)
        is_late = any(child.type == "*" for child in function.children)
        if first and starts_line(source, first) and not (is_late or _is_taken(text_of(first))):
            start = line_end(source, body.start_byte)
            edit = partial(make, (start, start, _lines(source, event, margin(source, first))))
            yield LogEvent(name, line_range(first), event, edit, variable)
        taken.add(name)


def _lines(source: Source, event: str, indent: str) -> str:
    call = f'{HELPER}("{event}")'
    call = call if nav.is_go(source) else styled(source, f"{call};")
    return f"{indent}// {EVENT_COMMENT}\n{indent}{call}\n"


def _is_taken(first: str) -> bool:
    """Whether a first statement logs already, must stay first, or would continue a call."""
    return first.startswith((f"{HELPER}(", '"', "'", "(", "[", "`", ";"))
