"""The packages that a job may not have, however it spells them."""

import re
from collections.abc import Collection

from workspaces.relay.packages.ecosystem import Declined

# A Go module's path can hold a major version, and the suffix of its repository.
_MODULE_SUFFIX = re.compile(r"([/.]v\d+|\.git)(?=/|$)")


class Refusals:
    """A set of names, each of which stands for its major versions and what is nested in it too."""

    def __init__(self, names: Collection[str]) -> None:
        self._names = {_parts(name): name for name in names}

    def check(self, name: str) -> None:
        """Raise Declined if this package is refused."""
        parts = _parts(name)
        for refused, spelling in self._names.items():
            if parts[: len(refused)] == refused:
                raise Declined(
                    403,
                    f"The relay refuses {spelling}: it is the project that you are working on, "
                    "and a published copy could hold the answer.",
                )


def _parts(name: str) -> tuple[str, ...]:
    # Go writes a capital as `!` and the small letter.
    name = name.lower().replace("!", "").strip("/")
    if not name.startswith("@") and "/" in name:
        name = _MODULE_SUFFIX.sub("", name)
    return tuple(re.sub(r"[-_.]+", "-", part).strip("-") for part in name.split("/"))
