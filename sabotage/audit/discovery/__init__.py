"""Find a repository's guards, and say what was left out."""

import re
from collections.abc import Sequence

from sabotage.audit.discovery import hooks
from sabotage.audit.discovery.found import Discovery
from sabotage.audit.discovery.gitlab import PIPELINE, gitlab_jobs
from sabotage.audit.discovery.jobs import CiJob, JobReader
from sabotage.audit.discovery.lefthook import lefthook_commands
from sabotage.audit.discovery.tasks import project_tasks
from sabotage.audit.discovery.workflows import workflow_jobs
from sabotage.audit.guards import CANNOT_RUN
from sabotage.audit.repository import AuditedRepository
from sabotage.changes import Codebase
from workspaces.interpreters import find_interpreter

__all__ = ["Discovery", "discover"]

_OTHER_CI = re.compile(
    r"\.circleci/config\.yml|\.travis\.yml|Jenkinsfile|\.?azure-pipelines\.yml|\.drone\.yml"
    r"|bitbucket-pipelines\.yml|\.buildkite/pipeline\.yml|\.?appveyor\.yml|\.woodpecker\.ya?ml"
)


def discover(repository: AuditedRepository, code: Codebase) -> Discovery:
    found = Discovery(has_ci=PIPELINE in code.files)
    jobs = [*workflow_jobs(code, repository.branch, found), *gitlab_jobs(code, found)]
    found.python = _python(jobs)
    reader = JobReader(code, found)
    for job in sorted(jobs, key=lambda job: _rank(job, found.python)):
        reader.offer(job)
    for path in filter(_OTHER_CI.fullmatch, code.files):
        found.leave_out(path, f"{CANNOT_RUN} this CI is not read; list its checks in a guards file")
    hooks.pre_commit_service(code, found)
    hooks.pre_commit_hooks(repository, code, found)
    hooks.husky_hooks(repository, code, found)
    lefthook_commands(repository, code, found)
    hooks.git_hooks(repository, code, found)
    project_tasks(code, found)
    return found


def _rank(job: CiJob, python: str | None) -> tuple[bool, ...]:
    """The order in which jobs are read, since the first of those that are alike counts."""
    return job.stage != "ci", bool(job.paths), job.python not in (None, python)


def _python(jobs: Sequence[CiJob]) -> str:
    """A version that CI uses and this machine has. Longwatch's own is the first choice."""
    own = ".".join(find_interpreter(None).version.split(".")[:2])
    named = [job.python for job in jobs if job.python and re.fullmatch(r"3\.1\d", job.python)]
    usable = (each for each in sorted(set(named))[::-1] if find_interpreter(each).satisfies(each))
    return own if own in named else next(usable, own)
