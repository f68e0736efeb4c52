"""A script that reads, writes or edits one file, inside the sandbox. Its order comes as JSON."""

import json
import sys
from pathlib import Path

LINES_AT_A_TIME = 400


def read(path: str, first_line: int = 1) -> str:
    lines = Path(path).read_text(encoding="utf-8", errors="replace").splitlines(keepends=True)
    start = max(first_line, 1) - 1
    end = start + LINES_AT_A_TIME
    more = f"[{len(lines) - end} more lines, from line {end + 1}]" if len(lines) > end else ""
    return "".join(lines[start:end]) + more


def write(path: str, content: str) -> str:
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_bytes(content.encode())
    return f"Wrote {path}."


def edit(path: str, old: str, new: str) -> str:
    content = Path(path).read_bytes()
    if (count := content.count(old.encode())) != 1:
        raise ValueError(f"the old text occurs {count} times in {path}, and must occur once")
    Path(path).write_bytes(content.replace(old.encode(), new.encode()))
    return f"Edited {path}."


if __name__ == "__main__":
    try:
        print(globals()[sys.argv[1]](**json.load(sys.stdin)), end="")
    except (OSError, ValueError) as error:
        print(f"Error: {error}")
        sys.exit(1)
