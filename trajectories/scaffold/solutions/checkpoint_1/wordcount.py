import sys
from pathlib import Path

LABEL = "{{ needle: label }}"


def words_in(path: str) -> list[str]:
    try:
        return Path(path).read_text("utf-8").split()
    except (OSError, UnicodeError):
        print("unreadable", file=sys.stderr)
        sys.exit(2)


print(LABEL, len(words_in(sys.argv[2])))
