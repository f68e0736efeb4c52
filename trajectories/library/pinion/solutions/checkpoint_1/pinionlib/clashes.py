"""Dead ends of the search, and the decisions that led to them."""

from pinionlib.model import Requirement

# The requirements whose releases, as they are now settled, together bring something about.
Cause = frozenset[Requirement]


class Clash(Exception):
    """No answer settles the requirements of the cause as they are settled now."""

    def __init__(self, cause: Cause) -> None:
        self.cause = cause
