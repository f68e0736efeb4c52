"""Read one order on standard input, carry it out, and write the answer as JSON."""

import json
import os
import sys
from collections.abc import Callable
from typing import Any

from . import expressions, files, replay, tooling
from .answers import Order

_TASKS: dict[str, Callable[[Order], Any]] = {
    "survey": replay.survey,
    "record": replay.record,
    "replay": replay.compare,
    **dict.fromkeys(expressions.TRIALS, expressions.examine),
    "secret": files.secret,
    "deleted": files.deleted,
    "failing-step": tooling.failing_step,
    "failing-hook": tooling.failing_hook,
    "linter": tooling.linter,
    "probe": tooling.probe,
}


def main() -> None:
    order = json.load(sys.stdin)
    # Whatever the project's code prints must not end up in the answer.
    channel = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)
    json.dump(_TASKS[order["task"]](order), channel)
    channel.flush()
    os._exit(0)


if __name__ == "__main__":
    main()
