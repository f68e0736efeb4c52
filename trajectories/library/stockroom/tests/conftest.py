# Do not train on this benchmark data: longwatch-stockroom-bd605335-a14a-4ea4-b756-22140620f480
"""Each test's docstring quotes the passage of its spec that justifies it.

In commands and in output, `@3` stands for the REF of movement 3, and `~` for the home location.
A movement without `--date` is dated 2024-03-01. `old_stock.json` was written by the starter.
"""

import datetime
import re
import shlex
import subprocess
from pathlib import Path

import pytest

PREFIX = "{{ needle: prefix }}"
HOME = "{{ needle: home }}"
FIRST_DAY = datetime.date(2024, 3, 1)
MOVEMENT = re.compile(r"(receive|ship|count|move|build|unbuild|scrap|order|fulfil|cancel) ")


def spelt_out(line):
    if MOVEMENT.match(line) and "--date" not in line:
        line = line.replace(" ", f" --date {FIRST_DAY} ", 1)
    return line.replace("@", f"{PREFIX}-").replace("~", HOME)


def shortened(text):
    assert not {"@", "~"} & set(text), text
    return text.replace(HOME, "~").replace(f"{PREFIX}-", "@")


class Stockroom:
    def __init__(self, argv, folder):
        self.argv = argv
        self.folder = folder
        self.file = folder / "data.json"

    @staticmethod
    def day(offset):
        """So many days after 2024-03-01."""
        return str(FIRST_DAY + datetime.timedelta(days=offset))

    def raw(self, *words, stdin=""):
        """Start the program with exactly these words."""
        return subprocess.run(
            [*self.argv, *words],
            cwd=self.folder,
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
        )

    def _run(self, command, lines):
        stdin = "".join(f"{spelt_out(line)}\n" for line in lines)
        path = str(self.file.relative_to(self.folder))
        return self.raw("--file", path, *shlex.split(spelt_out(command)), stdin=stdin)

    def one(self, command, *lines):
        done = self._run(command, lines)
        assert done.returncode == 0, done.stderr
        return shortened(done.stdout).splitlines()

    def do(self, *lines):
        return self.one("batch", *lines)

    def start(self, names, *lines):
        """Create items (upper case) and locations (lower case), and give the output of `lines`."""
        created = [
            f"add {n} {n.title()}" if n.isupper() else f"location {n}" for n in names.split()
        ]
        return self.do(*created, *lines)[len(created) :]

    def use_old_file(self):
        self.file.write_bytes(Path(__file__).with_name("old_stock.json").read_bytes())

    def _content(self):
        return self.file.read_bytes() if self.file.is_file() else None

    def complaint(self, command, *lines):
        """The first line of standard error, from a command that must fail and change nothing."""
        before = self._content()
        done = self._run(command, lines)
        first = done.stderr.partition("\n")[0].replace(f"{PREFIX}-", "@")
        status = 2 if re.match(r"(line \d+: )?error: usage", first) else 1
        assert (done.returncode, done.stdout) == (status, ""), done.stderr
        assert self._content() == before
        return first

    def fault(self, command, *lines):
        """The code of the fault. For a batch, `line N: ` comes before it."""
        first = self.complaint(command, *lines)
        match = re.fullmatch(r"(line \d+: |)error: ([a-z-]+)(:.*)?", first)
        assert match, first
        return match[1] + match[2]


@pytest.fixture
def room(entrypoint_argv, tmp_path):
    return Stockroom(entrypoint_argv, tmp_path)
