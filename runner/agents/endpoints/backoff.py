"""How long to wait before asking a failing endpoint again."""

import random
import time
from collections.abc import Mapping
from contextlib import suppress
from email.utils import parsedate_to_datetime

# With six retries, that is about four minutes for an endpoint that is there, and half a minute
# for one that has never answered, whose address may be wrong.
LONGEST_BACKOFF, LONGEST_BACKOFF_IF_ABSENT = 120, 8
# An endpoint that asks for more than this is out of service, as far as one turn is concerned.
LONGEST_WAIT = 600


def seconds_to_wait(failures: int, asked: float | None, longest: float = LONGEST_BACKOFF) -> float:
    """A growing wait, and at least what the server `asked` for.

    Short waits that are asked for again and again would use up the retries in seconds. Only a
    server that asks for none is taken at its word. Jitter keeps trials from going in step.
    """
    own = 0 if asked == 0 else min(4 ** (failures - 1), longest) * random.uniform(0.5, 1)
    return max(own, (asked or 0) + random.uniform(0, 0.25))


def wait_in(headers: Mapping[str, str]) -> float | None:
    """The seconds that an answer's headers ask for."""
    with suppress(KeyError, ValueError):
        return float(headers["retry-after-ms"]) / 1000
    with suppress(KeyError, ValueError):
        return float(headers["retry-after"])
    with suppress(KeyError, ValueError):
        return parsedate_to_datetime(headers["retry-after"]).timestamp() - time.time()
    return None
