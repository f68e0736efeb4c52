"""Folders of files, written and read whole."""

import textwrap
from pathlib import Path

ROOT = Path(__file__).parents[2]
# What released versions wrote. Never regenerate these folders.
STORED = ROOT / "tests/stored"
FORMAT_1 = STORED / "format-1"
# YAML of under 600 bytes that stands for a billion values.
ALIASES = "k0: &k0 x\n" + "".join(
    f"k{n + 1}: &k{n + 1} [{', '.join([f'*k{n}'] * 10)}]\n" for n in range(9)
)


def write(folder, files):
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        data = content if isinstance(content, bytes) else textwrap.dedent(content).encode()
        path.write_bytes(data)
    return folder


def contents(folder):
    return {
        str(path.relative_to(folder)): path.read_bytes()
        for path in folder.rglob("*")
        if path.is_file() and not path.is_symlink()
    }
