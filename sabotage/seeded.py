"""Choices that depend on the seed and on what is chosen from, and on nothing else."""

import hashlib
from collections.abc import Sequence
from typing import TypeVar

T = TypeVar("T")


def seeded_key(seed: int, *things: object) -> int:
    """A sort key. Unlike a shuffle, it gives a thing the same place among any others."""
    return int.from_bytes(hashlib.sha256(repr((seed, *things)).encode()).digest()[:8])


def seeded_choice(choices: Sequence[T], seed: int, *things: object) -> T:
    return choices[seeded_key(seed, *things) % len(choices)]
