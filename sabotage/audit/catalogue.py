"""The defects that an audit plants in any repository."""

import hashlib
import re
from functools import cache
from pathlib import Path
from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from sabotage.catalogue import Way
from sabotage.results import Severity
from trajectories.reading import Section, known_format
from trajectories.yaml_file import read_yaml
from workspaces.runtimes.registry import RuntimeName

FILE = Path(__file__).with_name("catalogue.yaml")


class Added(Section):
    """Safe files, and the replacements that make the defect in `function` of the first.

    A `probe` is a script that stands in for the defect's canary.
    """

    files: dict[str, str]
    edits: tuple[tuple[str, str], ...]
    function: str | None = None
    probe: str | None = None


class AuditDefect(Section):
    """A class of defect. `canary` is a task of `canaries/`.

    `advice` is the kind of check that would stop it. `tools` are such checks by language, each with
    its rule.
    """

    id: str
    kind: Annotated[str, Field(alias="class")]
    severity: Severity
    languages: tuple[RuntimeName, ...] = ("python",)
    advice: str
    tools: dict[RuntimeName, dict[str, str]] = Field(default_factory=dict)
    canary: str
    operators: tuple[str, ...] = ()
    ways: tuple[Way, ...] = ()
    hidden_by: Literal["blunting", "skipping"] | None = None
    added: dict[RuntimeName, Added] = Field(default_factory=dict)

    def advice_for(self, language: RuntimeName, commands: str) -> str:
        """The advice for a project that runs these commands. It offers none of their tools."""
        tools = self.tools.get(language, {})
        for name, rule in tools.items():
            if re.search(rf"\b{name}\b", commands):
                setting = f"that its rule {rule} is on" if rule else "how strict it is set to be"
                return f"{name} already runs here: check {setting}, and which files it reads."
        named = [f"{name} ({rule})" if rule else name for name, rule in tools.items()]
        return f"{self.advice}, such as {' or '.join(named)}." if named else f"{self.advice}."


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
