"""Run one command or a batch, and save only if all of it succeeds."""

import shlex
import sys
from pathlib import Path

from stockroomlib import storage
from stockroomlib.commands import command_table
from stockroomlib.faults import Fault
from stockroomlib.syntax import Command


def main(words: list[str]) -> int:
    path = "stock.json"
    if len(words) > 1 and words[0] == "--file":
        _, path, *words = words
    try:
        with storage.opened(Path(path)) as records:
            commands = command_table(records)
            lines = _batch(commands) if words == ["batch"] else _run(commands, words)
    except Fault as fault:
        print(f"{fault.place}{fault}", file=sys.stderr)
        return fault.status
    sys.stdout.writelines(f"{line}\n" for line in lines)
    return 0


def _run(commands: dict[str, Command], words: list[str]) -> list[str]:
    if not words or words[0] not in commands:
        raise Fault("usage", f"the commands are: {' '.join(commands)}")
    return commands[words[0]].run(words[1:])


def _batch(commands: dict[str, Command]) -> list[str]:
    output = []
    for number, line in enumerate(sys.stdin, 1):
        if not line.strip() or line.lstrip().startswith("#"):
            continue
        try:
            output += _run(commands, _words(line))
        except Fault as fault:
            fault.place = f"line {number}: "
            raise
    return output


def _words(line: str) -> list[str]:
    try:
        return shlex.split(line)
    except ValueError as error:
        raise Fault("usage", error) from error
