"""What each kind of package offers to the route."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Protocol

import httpx


@dataclass(frozen=True)
class Question:
    """A job's GET or HEAD. Its `path` is decoded, with no query, dot segment or final slash."""

    method: str
    path: str
    headers: Mapping[str, str]


class Declined(Exception):
    """An answer of no, which is no fault of the index. The job reads the message."""

    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status


class Ecosystem(Protocol):
    """One kind of package, with its installers and their protocol."""

    def environment(self, url: str) -> Mapping[str, str]:
        """Variables that send the installers to the relay, given its address."""

    def takes(self, path: str) -> bool:
        """Whether a path is this ecosystem's to answer."""

    def answer(self, question: Question) -> httpx.Response:
        """What to send, which the caller closes.

        Raises Declined, or else httpx.HTTPError or WorkspaceError if the index failed.
        """

    def close(self) -> None:
        """Close any connections to the index."""
