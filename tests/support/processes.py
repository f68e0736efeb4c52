"""Processes that a test starts, kills, waits for and looks for."""

import os
import subprocess
import sys
import time
from collections import Counter

import psutil


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.02)


def unique_sleep():
    """A command whose processes can be told from all others on the machine."""
    return f"sleep 300.{int.from_bytes(os.urandom(4))}"


def running(command):
    return [p for p in psutil.process_iter(["cmdline"]) if p.info["cmdline"] == command.split()]


def run_through_kills(arguments, marks):
    """Repeat a command that dies at the first step of writing that it has not died at yet."""
    marks.mkdir()
    command = [sys.executable, "-m", "tests.support.dying", str(marks), *arguments]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return Counter(mark.name.split()[0] for mark in marks.iterdir())
