"""The reasons for which a request is refused."""

from collections.abc import Iterable
from http import HTTPStatus
from typing import Any

STATUSES = {
    "invalid": HTTPStatus.BAD_REQUEST,
    "no_user": HTTPStatus.UNAUTHORIZED,
    "forbidden": HTTPStatus.FORBIDDEN,
    "not_found": HTTPStatus.NOT_FOUND,
    "closed": HTTPStatus.CONFLICT,
    "conflict": HTTPStatus.CONFLICT,
    "exists": HTTPStatus.CONFLICT,
    "in_use": HTTPStatus.CONFLICT,
    "not_held": HTTPStatus.CONFLICT,
    "no_dates": HTTPStatus.UNPROCESSABLE_ENTITY,
    "overlapping_parts": HTTPStatus.UNPROCESSABLE_ENTITY,
    "past": HTTPStatus.UNPROCESSABLE_ENTITY,
    "too_long": HTTPStatus.UNPROCESSABLE_ENTITY,
    "too_many": HTTPStatus.UNPROCESSABLE_ENTITY,
    "too_small": HTTPStatus.UNPROCESSABLE_ENTITY,
    "unknown_room": HTTPStatus.UNPROCESSABLE_ENTITY,
}


class Fault(Exception):
    def __init__(self, code: str, details: dict[str, Any] | None = None) -> None:
        self.status = STATUSES[code]
        self.body = {"error": code, **(details or {})}


def require(condition: object, code: str = "invalid") -> None:
    if not condition:
        raise Fault(code)


def refuse_over(culprits: Iterable[int], code: str) -> None:
    """Refuse the request if any bookings stand against it, and say which."""
    if ids := sorted(set(culprits)):
        raise Fault(code, {"with": ids})
