"""Lay a plant out as the project's formatter would, so that its layout gives nothing away."""

import shutil
import subprocess
from pathlib import Path

from .answers import Order

_FORMATTERS = (["ruff", "format", "--no-cache"], ["black", "--quiet"])


def find_formatter(order: Order) -> list[str]:
    """The command that leaves most of these files as they are. Empty if there is none."""
    for command in _FORMATTERS:
        if shutil.which(command[0]):
            checks = [subprocess.run([*command, "--check", "--", path]) for path in order["paths"]]
            if 2 * sum(check.returncode == 0 for check in checks) > len(checks):
                return command
    return []


def format_files(order: Order) -> dict[str, str]:
    subprocess.run([*order["command"], "--", *order["paths"]], check=True)
    return {path: Path(path).read_bytes().decode() for path in order["paths"]}
