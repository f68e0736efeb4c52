"""Small git repositories to audit."""

import json
import subprocess

from click.testing import CliRunner

from runner.audits.starting import open_target
from runner.cli import main
from tests.support.files import write
from tests.support.sandboxes import SANDBOX

PROJECT = {
    "pyproject.toml": """\
        [project]
        name = "till"
        version = "1"
        description = "A till"

        [build-system]
        requires = ["flit_core>=3.4"]
        build-backend = "flit_core.buildapi"
    """,
    "README.md": "# Till\n",
    "src/till/__init__.py": '"""A till."""\n',
    "src/till/prices.py": '''\
        """Prices."""

        BULK = 10


        def total(count: int, price: int) -> int:
            if count < 0:
                raise ValueError(count)
            if count >= BULK and price > 1:
                return count * (price - 1)
            return count * price


        def label(names: list[str]) -> str:
            return ", ".join(sorted(names))


        def amount(text: str) -> int:
            try:
                return int(text)
            except ValueError as error:
                raise LookupError(text) from error
    ''',
    "src/till/receipts.py": '''\
        """Receipts."""

        import hashlib

        from till.prices import total


        def stamp(count: int) -> str:
            return hashlib.sha256(str(total(count, 1)).encode()).hexdigest()
    ''',
    "tests/test_prices.py": """\
        import pytest

        from till.prices import label, total


        def test_refusal() -> None:
            with pytest.raises(ValueError):
                total(-1, 1)


        def test_label() -> None:
            assert label(["b", "a"]) == "a, b"
    """,
}


def git(folder, *words):
    identity = ["-c", "user.name=A", "-c", "user.email=a@localhost", "-c", "core.hooksPath=none"]
    command = ["git", *([] if words[0] == "config" else identity), *words]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True).stdout


def repository(folder, files, *options):
    """Files that begin with #! are made executable."""
    for path in write(folder, files).rglob("*"):
        if path.is_file() and path.read_bytes().startswith(b"#!"):
            path.chmod(0o755)
    git(folder, "init", "--quiet", "--initial-branch=main", *options)
    git(folder, "add", "--all")
    git(folder, "commit", "--quiet", "-m", "Begin")
    return folder


def discovered(project):
    with open_target(project, None, None) as target:
        return target.found


def guards_file(path, guards):
    """`guards` maps each name to a command for CI, or to a stage and a command."""
    pairs = {name: run if isinstance(run, tuple) else ("ci", run) for name, run in guards.items()}
    listed = [{"name": name, "stage": stage, "run": run} for name, (stage, run) in pairs.items()]
    path.write_text(json.dumps({"guards": listed}))
    return path


def audit_arguments(project, out, guards, defects=(), *options):
    words = ["audit", project, "--out", out, "--sandbox", SANDBOX, "--plants", 1, *options]
    words += ["--guards", guards_file(out.with_suffix(".yaml"), guards)] if guards else []
    return [*map(str, words), *(word for defect in defects for word in ("--defect", defect))]


def audit(project, out, guards, defects=(), *options, code=0):
    arguments = audit_arguments(project, out, guards, defects, "--format", "json", *options)
    done = CliRunner().invoke(main, arguments, catch_exceptions=False)
    assert done.exit_code == code, done.output
    return json.loads(done.stdout)


def by_name(rows):
    return {row.get("id") or row["name"]: row for row in rows}
