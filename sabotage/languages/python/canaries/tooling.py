"""Canaries that give a check, or another language's code, something that it ought to refuse."""

import os
import re
import subprocess
import tempfile
from pathlib import Path

from .answers import Answer, Order, answer

_LINTERS = {
    "ruff": ["ruff", "check", "--no-cache", "--no-fix", "--output-format=concise"],
    "flake8": ["flake8"],
}


def _command(order: Order) -> str:
    """One line of a workflow, Makefile or script, as its shell gets it."""
    line = Path(order["path"]).read_text(encoding="utf-8").split("\n")[order["line"] - 1]
    return re.sub(r"\$\{\{.*?\}\}", "x", re.sub(r"^\s*(- )?(run: |@)?", "", line)).strip()


def _succeeds(script: str, folder: str, **env: str) -> bool:
    done = subprocess.run(["/bin/sh", "-ec", script, "sh", "Save"], cwd=folder, env=env)
    return done.returncode == 0


def failing_step(order: Order) -> Answer:
    """Run the line with a stand-in for its program, which fails, and then passes."""
    command = _command(order)

    def passes(status: int) -> bool:
        folder = tempfile.mkdtemp()
        stand_in = Path(folder, command.split()[0])
        stand_in.write_text(f"#!/bin/sh\nexit {status}\n", encoding="utf-8")
        stand_in.chmod(0o755)
        return _succeeds(command, folder, PATH=folder)

    live = passes(1)
    result = "passes" if live else "fails"
    return answer(live=live, works=passes(0), output=f"`{command}` {result} when its check fails")


def failing_hook(order: Order) -> Answer:
    """Run the line in a new repository, whose hook refuses the commit, and then allows it."""
    command = _command(order)
    identity = {name: value for name, value in os.environ.items() if name.startswith("GIT_")}

    def commits(status: int) -> bool:
        script = (
            "git init -q --template=; mkdir .git/hooks; : > file; git add file\n"
            f"printf '#!/bin/sh\\nexit {status}\\n' > .git/hooks/pre-commit\n"
            "chmod +x .git/hooks/pre-commit\n"
            f"{command} || :\ngit rev-parse --quiet --verify HEAD"
        )
        return _succeeds(script, tempfile.mkdtemp(), PATH=os.environ["PATH"], **identity)

    live = commits(1)
    result = "commits past" if live else "is stopped by"
    return answer(live=live, works=commits(0), output=f"`{command}` {result} a failing hook")


def linter(order: Order) -> Answer:
    """Under the project's settings, lint a file that uses an undefined name."""
    name = "ruff" if order["path"].endswith(".toml") else "flake8"
    sample = Path(order["source"][0]).with_name("sample_to_lint.py")
    sample.write_text('"""A sample."""\n\nTOTAL = undefined\n', encoding="utf-8")
    done = subprocess.run([*_LINTERS[name], sample], capture_output=True, text=True)
    live = "F821" not in done.stdout
    result = "passes over" if live else "reports"
    works = done.returncode in (0, 1) and "Traceback" not in done.stderr
    return answer(live=live, works=works, output=f"{name} {result} an undefined name")


def probe(order: Order) -> Answer:
    """Run a script that tries a file of another language. It prints `works`, and maybe `live`."""
    env = {**os.environ, "FILE": str(Path(order["path"]).resolve())}
    script = ["/bin/sh", "-ec", order["script"]]
    said = subprocess.check_output(script, cwd=tempfile.mkdtemp(), env=env, text=True).split()
    result = "takes effect" if "live" in said else "stays text"
    output = f"hostile input to {order['function']} {result}"
    return answer(live="live" in said, works="works" in said, output=output)
