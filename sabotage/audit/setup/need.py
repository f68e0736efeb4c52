"""One thing that a guard needs installed."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

# In a need's variables, the folder into which it was installed. Its script has it as $STORE.
STORE = "{store}"


@dataclass(frozen=True)
class Need:
    """One install, which fills a folder. `what` says what it downloads, and from where.

    `files` are put into the folder first, and `inputs` is all else that decides the result. Its
    `script` and its guards both get `env`. Then the first gets `installing`, and they get `using`.
    Guards write into the folder if it `is_written`.
    """

    what: str
    script: str
    env: Mapping[str, str] = field(default_factory=dict)
    installing: Mapping[str, str] = field(default_factory=dict)
    using: Mapping[str, str] = field(default_factory=dict)
    files: Mapping[str, str] = field(default_factory=dict)
    inputs: tuple[str, ...] = ()
    hosts: tuple[str, ...] = ()
    mirrors: tuple[Path, ...] = ()
    is_written: bool = False

    @property
    def key(self) -> str:
        return hashlib.sha256(repr(self).encode()).hexdigest()[:12]
