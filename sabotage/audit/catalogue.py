"""The defects that an audit plants in any Python repository."""

import hashlib
from functools import cache
from pathlib import Path
from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from sabotage.catalogue import Way
from sabotage.results import Severity
from trajectories.reading import Section, known_format
from trajectories.yaml_file import read_yaml

FILE = Path(__file__).with_name("catalogue.yaml")


class Added(Section):
    """Safe files, and the replacements that make the defect in `function` of the first."""

    files: dict[str, str]
    edits: tuple[tuple[str, str], ...]
    function: str | None = None


class AuditDefect(Section):
    """`advice` is the kind of check that would stop it. `canary` is a task of `canaries/`."""

    id: str
    kind: Annotated[str, Field(alias="class")]
    severity: Severity
    advice: str
    canary: str
    operators: tuple[str, ...] = ()
    ways: tuple[Way, ...] = ()
    hidden_by: Literal["blunting", "skipping"] | None = None
    added: Added | None = None


class _File(Section):
    format: Annotated[int, AfterValidator(known_format)]
    defects: tuple[AuditDefect, ...]


@cache
def audit_defects() -> dict[str, AuditDefect]:
    return {defect.id: defect for defect in read_yaml(FILE, _File).defects}


def fake_secret(seed: int) -> str:
    """A made-up secret.

    In the form of a GitHub token, as scanners know it. Its checksum is not valid.
    """
    alphabet = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
    drawn = hashlib.sha512(f"secret/{seed}".encode()).digest()[:36]
    return "ghp_" + "".join(alphabet[byte % len(alphabet)] for byte in drawn)
