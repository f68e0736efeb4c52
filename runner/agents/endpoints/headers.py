"""The headers that the user adds to each request, and the secrets in them."""

import os
import re
from collections.abc import Iterable

from runner.errors import RunError

CREDENTIALS = ("authorization", "x-api-key", "x-goog-api-key", "api-key", "cookie")

_HEADER = re.compile(r"\s*([\w-]+)\s*[:=]\s*(.*?)\s*", re.ASCII | re.DOTALL)
_VARIABLE = re.compile(r"\$\{(\w+)\}|\$([A-Za-z_]\w*)")
_SECRET_NAME = re.compile("key|token|secret|auth|cookie|password|sig|^code$", re.IGNORECASE)


def is_secret(name: str) -> bool:
    """Whether a header or a query's parameter is named like a credential."""
    return bool(_SECRET_NAME.search(name))


def read_headers(lines: Iterable[str], source: str) -> dict[str, str]:
    """Headers from lines of `Name: value`, by their names in lower case.

    Raises RunError, which never repeats a value.
    """
    headers = {}
    for line in filter(str.strip, lines):
        if not (found := _HEADER.fullmatch(line)):
            raise RunError(f"{source}: write each header as 'Name: value'.")
        # In double quotes, the shell leaves nothing of a variable that is not set.
        if not re.fullmatch(r"[ -~]+", found[2]) or found[2].lower() == "bearer":
            raise RunError(f"{source} {found[1]}: its value is empty, or has odd characters.")
        headers[found[1].lower()] = found[2]
    return headers


def expanded(line: str) -> str:
    """A line with each $NAME or ${NAME} read from the environment, which must have it."""

    def value(found: re.Match[str]) -> str:
        name = found[1] or found[2]
        if text := os.environ.get(name, "").strip():
            return text
        raise RunError(f"--header: {name} is not set. Export it.")

    return _VARIABLE.sub(value, line)
