"""`longwatch`, but killed outright at each step of the store's writing, and started again.

The first argument is a folder in which it notes the steps that it has died at.
"""

import os
import signal
import sys
from pathlib import Path

import runner.runs.starting  # noqa: F401 - imported once here, and not again after each kill
from runner.cli import main
from runner.store.journal import Journal
from workspaces.git import snapshots

MARKS = Path(sys.argv.pop(1))
append, point_branch = Journal.append, snapshots.write_atomically


def die_once(step):
    if not (MARKS / step).exists():
        (MARKS / step).touch()
        os.kill(os.getpid(), signal.SIGKILL)


def dying_append(journal, record):
    die_once(f"before {record.kind} {journal.length}")
    append(journal, record)
    die_once(f"after {record.kind} {journal.length}")


def dying_point_branch(path, text):
    if path.name == "main":
        ledger = path.parents[3] / "ledger.jsonl"
        die_once(f"objects {len(ledger.read_bytes().splitlines()) if ledger.exists() else 0}")
    point_branch(path, text)


Journal.append, snapshots.write_atomically = dying_append, dying_point_branch
while True:
    if not (child := os.fork()):
        main()
    code = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    if code != -signal.SIGKILL:
        sys.exit(code)
