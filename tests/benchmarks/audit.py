"""An audit's time and its share of logic faults caught, beside mutmut's.

Run it as `python -m tests.benchmarks.audit REPO OUT PACKAGE [REQUIREMENT ...]`. PACKAGE is the
folder for mutmut to mutate, and the requirements are what the project's tests need. The audit has
no options, and starts with an empty cache.
"""

import os
import subprocess
import sys
import time
from collections import Counter
from functools import partial
from pathlib import Path

import runner
from runner.cli.live import live_progress
from sabotage.audit.catalogue import audit_defects
from sabotage.audit.language import product_files
from sabotage.audit.proposals import mutants_in
from sabotage.changes import Codebase
from sabotage.seeded import seeded_key
from workspaces.files import scratch_folder
from workspaces.interpreters import uv_program

MUTMUT = "mutmut==3.10.0"
SAMPLE = 60


def audit(repository, out):
    started = time.monotonic()
    with scratch_folder() as cache, live_progress("steps"):
        os.environ["LONGWATCH_CACHE_DIR"] = str(cache)
        report = runner.audit(repository, out=out)
    print(f"The audit: {time.monotonic() - started:.0f} s.")
    logic = [each for each in report.defects if each.kind == "logic" and each.patch]
    for name, count in Counter(guard for each in logic for guard in each.caught_by).items():
        print(f"{name} caught {count} of {len(logic)} logic faults.")


def unproven_edits(project, env):
    """How many of a sample of the audit's own edits the tests catch, proven or not."""
    code, logic = Codebase.of(project), [d for d in audit_defects().values() if d.kind == "logic"]
    edits = [e for d in logic for p in product_files(code, 0) for e in mutants_in(d, code, p, 0)]
    caught = 0
    for edit in [edits[n] for n in sorted(range(len(edits)), key=partial(seeded_key, 0))[:SAMPLE]]:
        edit.make().write_changes(project)
        command = ["timeout", "30", "python", "-B", "-m", "pytest", "-qx", "--failed-first"]
        caught += bool(
            subprocess.run(
                command, cwd=project, env=env, capture_output=True, check=False
            ).returncode
        )
        (project / edit.path).write_bytes(code.files[edit.path].encode())
    print(f"The tests catch {caught} of {SAMPLE} edits, drawn from {len(edits)} with no proof.")


def mutmut(repository, package, requirements):
    with scratch_folder() as scratch:
        project, environment = scratch / "project", scratch / "environment"
        env = os.environ | {"VIRTUAL_ENV": str(environment)}
        env["PATH"] = f"{environment}/bin:{env['PATH']}"

        def run(*command, folder=project):
            return subprocess.check_output(command, cwd=folder, env=env, text=True)

        run("git", "clone", "--quiet", repository, project, folder=scratch)
        run(uv_program(), "venv", "--quiet", "--python", sys.executable, environment)
        run(uv_program(), "pip", "install", "--quiet", "-e", ".", MUTMUT, *requirements)
        unproven_edits(project, env)
        with (project / "setup.cfg").open("a") as settings:
            settings.write(f"\n[mutmut]\nsource_paths={package}\n")
        started = time.monotonic()
        run("mutmut", "run")
        print(f"{MUTMUT}: {time.monotonic() - started:.0f} s.")
        lines = run("mutmut", "results", "--all", "true").splitlines()
    for module in sorted({line.split(".x")[0].strip() for line in lines}):
        print(module, dict(Counter(e.split(": ")[-1] for e in lines if f" {module}.x" in e)))
    print("In all", dict(Counter(line.split(": ")[-1] for line in lines)))


if __name__ == "__main__":
    repository, out, package, *requirements = sys.argv[1:]
    audit(Path(repository), Path(out))
    mutmut(Path(repository).resolve(), package, requirements)
