"""Find the branch that a change will join, as a person names it or as CI leaves it."""

import os
from collections.abc import Iterator

from metrics.errors import MeasureError
from metrics.history.repository import Repository
from workspaces.errors import WorkspaceError

# Where each CI names the target of a pull request. GitLab's commit is there when its branch is not.
_TARGETS = (
    *("GITHUB_BASE_REF", "CI_MERGE_REQUEST_TARGET_BRANCH_NAME", "CI_MERGE_REQUEST_DIFF_BASE_SHA"),
    *("BITBUCKET_PR_DESTINATION_BRANCH", "SYSTEM_PULLREQUEST_TARGETBRANCH", "CHANGE_TARGET"),
    "BUILDKITE_PULL_REQUEST_BASE_BRANCH",
)
_FETCH = (
    "This clone is shallow. Fetch all of it: `fetch-depth: 0` on GitHub, `GIT_DEPTH: 0` on GitLab, "
    "or `git fetch --unshallow origin '+refs/heads/*:refs/remotes/origin/*'`"
)


def find_base(repository: Repository, named: str | None) -> tuple[str, str]:
    """The base's name and its commit."""
    wanted = [named] if named else _default_names(repository)
    for name in _spellings(repository, wanted, local_first=bool(named)):
        if commit := repository.find(name):
            return name, commit
    remedy = _FETCH if repository.is_shallow else "Fetch it, or name another with --base"
    raise MeasureError(
        f"{repository.top}: there is no commit '{wanted[0]}' to compare with. {remedy}."
    )


def fork_point(repository: Repository, base: str, head: str) -> str:
    try:
        return repository.read("merge-base", base, head).decode().strip()
    except WorkspaceError as error:
        remedy = _FETCH if repository.is_shallow else "Name another --base"
        raise MeasureError(
            f"The branch and its base have no commit in common. {remedy}."
        ) from error


def _default_names(repository: Repository) -> list[str]:
    """CI's target alone where it names one, since another branch would give a wrong answer."""
    targets = [name.removeprefix("refs/heads/") for name in map(os.getenv, _TARGETS) if name]
    default = os.getenv("CI_DEFAULT_BRANCH") or _origins_default(repository)
    return targets or list(filter(None, [default, "main", "master"]))


def _origins_default(repository: Repository) -> str | None:
    """The remote's default branch. A clone of a single branch takes that one for it."""
    default = repository.read(
        "for-each-ref", "--format=%(symref:lstrip=3)", "refs/remotes/origin/HEAD"
    )
    current = repository.read("branch", "--show-current")
    return None if default == current else os.fsdecode(default).strip()


def _spellings(repository: Repository, names: list[str], *, local_first: bool) -> Iterator[str]:
    for name in names:
        yield from (name, f"origin/{name}") if local_first else (f"origin/{name}", name)
    remotes = repository.read("remote").decode(errors="replace").split()
    yield from (f"{remote}/{name}" for name in names for remote in remotes)
