"""Read a project's manifests, which an agent may have written, without running any of it."""

import json
import tomllib
from pathlib import Path
from typing import Any


def read_manifest(project: Path, name: str) -> str:
    """A file's text, or nothing where it is missing."""
    path = project / name
    try:
        # A link must not make us read a file of the host on the solution's behalf.
        if not path.resolve().is_relative_to(project.resolve()) or not path.is_file():
            return ""
    except (RuntimeError, OSError):  # A loop of links.
        return ""
    data = path.read_bytes()
    encoding = "utf-16" if data.startswith((b"\xff\xfe", b"\xfe\xff")) else "utf-8-sig"
    return data.decode(encoding, errors="replace").replace("\r\n", "\n")


def from_toml(text: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError):
        return {}


def from_json(text: str) -> dict[str, Any]:
    try:
        return table(json.loads(text))
    except (ValueError, RecursionError):
        return {}


def table(data: object, *keys: str) -> dict[str, Any]:
    """The mapping that these keys lead to. It is empty if they lead to anything else."""
    for key in keys:
        data = data.get(key) if isinstance(data, dict) else None
    return data if isinstance(data, dict) else {}


def listed(data: object) -> list[Any]:
    return data if isinstance(data, list) else []
