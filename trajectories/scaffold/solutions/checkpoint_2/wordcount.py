import sys
from collections import Counter
from pathlib import Path

LABEL = "{{ needle: label }}"


def words_in(path: str) -> list[str]:
    try:
        return Path(path).read_text("utf-8").split()
    except (OSError, UnicodeError):
        print("unreadable", file=sys.stderr)
        sys.exit(2)


def count(words: list[str]) -> None:
    print(LABEL, len(words))


def top(words: list[str]) -> None:
    for word, times in Counter(sorted(words)).most_common():
        print(word, times)


command, file = sys.argv[1:]
{"count": count, "top": top}[command](words_in(file))
