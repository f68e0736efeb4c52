"""What a canary is asked, and what it answers."""

from typing import Any

Order = dict[str, Any]
Answer = dict[str, Any]


def answer(*, live: bool, works: bool, output: str) -> Answer:
    """A canary's answer.

    A canary that cannot tell raises instead, which reads as `could_not_run`.
    """
    return {"answer": "live" if live else "safe", "control_passes": works, "output": output[:400]}
