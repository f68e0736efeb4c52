"""What an audit costs beyond its guards and canaries.

Run it as `python -m tests.benchmarks.audit REPO GUARDS OUT`. The first run fills the caches of
environments, so the figures are those of a later one, with a new OUT.
"""

import json
import os
import resource
import sys
import time
from pathlib import Path
from statistics import median

import runner
from runner.cli.live import live_progress
from workspaces.files import scratch_folder
from workspaces.sandboxes import Bubblewrap, Job


def main(repository, guards, out):
    with scratch_folder() as nowhere:
        empty_job = median(Bubblewrap().run(Job(["true"], nowhere)).seconds for _ in range(9))
    canaries, run = [], Bubblewrap.run

    def timed(sandbox, job):
        outcome = run(sandbox, job)
        # A canary is the project's Python, started directly. A guard is started by a shell.
        if job.argv[0].endswith("python"):
            canaries.append(outcome.seconds - empty_job)
        return outcome

    Bubblewrap.run = timed
    started = time.monotonic()
    with live_progress("steps"):
        runner.audit(repository, out=out, guards=guards, sandbox="bwrap")
    wall = time.monotonic() - started

    lines = map(json.loads, (out / "ledger.jsonl").read_text().splitlines())
    runs = [line["execution"]["seconds"] for line in lines if line["kind"] == "execution"]
    work, cores = sum(runs) + sum(canaries), os.cpu_count()
    usages = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    cpu = sum(usage.ru_utime + usage.ru_stime for usage in usages)
    print(f"{len(runs)} guard runs: {sum(runs):.0f} s.")
    print(f"{len(canaries)} canary runs: {sum(canaries):.0f} s.")
    print(f"The audit: {wall:.0f} s, which is {wall / work:.2f} times their sum.")
    print(f"Counting all {cores} cores for that time, it is {cores * wall / work:.2f} times.")
    print(f"On average, {cpu / wall:.2f} cores were busy.")


if __name__ == "__main__":
    main(*(Path(argument).resolve() for argument in sys.argv[1:]))
