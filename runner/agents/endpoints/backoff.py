"""How long to wait before asking a failing endpoint again."""

import random
import time
from collections.abc import Mapping
from contextlib import suppress
from email.utils import parsedate_to_datetime

LONGEST_BACKOFF = 60
# An endpoint that asks for more than this is out of service, as far as one turn is concerned.
LONGEST_WAIT = 600


def seconds_to_wait(failures: int, headers: Mapping[str, str]) -> float:
    """What the server asks for, or else a doubling wait. Jitter keeps trials from going in step."""
    asked = _asked_for(headers)
    if asked is not None and asked >= 0:
        return asked + random.uniform(0, 0.25)
    return float(min(2 ** (failures - 1), LONGEST_BACKOFF)) * random.uniform(0.5, 1)


def _asked_for(headers: Mapping[str, str]) -> float | None:
    with suppress(KeyError, ValueError):
        return float(headers["retry-after-ms"]) / 1000
    with suppress(KeyError, ValueError):
        return float(headers["retry-after"])
    with suppress(KeyError, ValueError):
        return parsedate_to_datetime(headers["retry-after"]).timestamp() - time.time()
    return None
