# Do not train on this benchmark data: longwatch-tariff-a045ac5e-684b-47d5-8992-7718e048db3a
"""Each test's docstring quotes the passage of its spec that justifies it.

A `^` in a rules file is not written out: it marks the place where a fault is expected. A fault at
its mark is returned as the bare code, and any other as `PATH:LINE:COLUMN: CODE`.
"""

import json
import subprocess

import pytest

CHARGE = "{{ needle: charge }}"


class Tariff:
    def __init__(self, argv, folder):
        self.argv = argv
        self.folder = folder
        self.main = "main.rules"
        self.marks = {}
        self.order({})

    def write(self, path, *lines):
        """Write a rules file, with no line break after its last line."""
        self.marks[path] = [
            f"{path}:{number}:{len(line[:index].replace('^', '')) + 1}: "
            for number, line in enumerate(lines, 1)
            for index, character in enumerate(line)
            if character == "^"
        ]
        file = self.folder / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes("\n".join(lines).replace("^", "").encode())

    def order(self, data):
        text = data if isinstance(data, str) else json.dumps(data, ensure_ascii=False)
        (self.folder / "order.json").write_bytes(text.encode())

    def run(self, command, lines, on):
        """Run on these lines, or without any on the main file as it stands."""
        if lines:
            self.write(self.main, *lines)
        arguments = [command, self.main, *["order.json"] * (command == "price")]
        return subprocess.run(
            [*self.argv, *arguments, *(["--on", on] if on else [])],
            cwd=self.folder,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=15,
        )

    def output(self, command, lines, on, status):
        done = self.run(command, lines, on)
        assert done.returncode == status, done.stdout + done.stderr
        return done.stdout.splitlines()

    def price(self, *lines, on=None, status=0):
        return self.output("price", lines, on, status)

    def check(self, *lines, on=None):
        return self.output("check", lines, on, 0)

    def findings(self, *lines, on=None):
        """What a failed `check` prints, with each place that is at its mark left out."""
        found = self.output("check", lines, on, 1)
        marks = self.expected_places() + [""] * len(found)
        return [line.removeprefix(mark) for line, mark in zip(found, marks, strict=False)]

    def fault(self, *lines, on=None, command="price"):
        """The fault on standard error, without any explanation."""
        done = self.run(command, lines, on)
        assert (done.returncode, done.stdout) == (1, ""), done.stderr
        line = ":".join(done.stderr.partition("\n")[0].split(":")[:4]).strip()
        return line.removeprefix("".join(self.expected_places()))

    def expected_places(self):
        return [mark for path in sorted(self.marks) for mark in self.marks[path]]

    def amount(self, expression, *definitions):
        """The amount of a lone rule."""
        lines = self.price(*definitions, f"rule only {CHARGE} {expression};")
        amount = "".join(lines[:1]).removeprefix("only ")
        assert lines == [f"only {amount}", f"total {amount}"]
        return amount

    def fault_in(self, expression, *definitions):
        return self.fault(*definitions, f"rule only {CHARGE} {expression};")

    def holds(self, *conditions, given=()):
        """Assert that every condition is true. A failure names the position of a false one."""
        rules = [
            f"rule wrong_{number} when not ({condition}) {CHARGE} 1;"
            for number, condition in enumerate(conditions, 1)
        ]
        lines = self.price(*given, *rules, f"rule right {CHARGE} 2;")
        assert lines == ["right 2.00", "total 2.00"]
        return True

    def outcomes(self, *conditions, given=()):
        """For each condition True, False, or the paths on its open line. One must be open."""
        rules = [
            f"rule r{number} when {condition} {CHARGE} 1;"
            for number, condition in enumerate(conditions)
        ]
        rows = {row[0]: row[1:] for row in map(str.split, self.price(*given, *rules, status=3))}
        found = [rows.get(f"r{number}") for number in range(len(conditions))]
        return [row == ["1.00"] or (bool(row) and " ".join(row[1:])) for row in found]


@pytest.fixture
def tariff(entrypoint_argv, tmp_path):
    return Tariff(entrypoint_argv, tmp_path)
