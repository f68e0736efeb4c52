"""A project in a git repository: its runtime, its suite, and its files at any commit."""

import os
import re
import sys
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from metrics.history.repository import Repository
from metrics.source.languages import BY_SUFFIX
from metrics.source.roles import suffix_of
from runner.errors import RunError
from trajectories.suites import Suite
from workspaces.errors import WorkspaceError
from workspaces.files import make_folders, scratch_folder
from workspaces.runtimes.protocol import Runtime
from workspaces.runtimes.registry import RUNTIMES, RuntimeName, runtime_of

_LINK, _PROGRAM, _SUBMODULE = "120000", "100755", "160000"
_NOT_THE_PRODUCT = re.compile(r"(^|/)(docs?|examples?|benchmarks?|scripts|vendor|\.[^/]+)/")
_NO_CODE = re.compile(r"(?i)(.*/)?([^./]*|\..*|.*\.(md|rst|txt|json|ya?ml|toml|cfg|ini|xml|lock))")
_CONFIGURATION = re.compile(r"(?i).*requirements.*\.(txt|in)|(?!.*(test|spec))[^/]*|[^/]*\.ini")
_MANIFESTS = frozenset(name for runtime in RUNTIMES.values() for name in runtime.manifests)
# Git itself refuses to check these out.
_UNSAFE = re.compile(r"(?i)(^|/)(\.git|\.{0,2})(/|$)")


class Entry(NamedTuple):
    """A file in a commit. `submodule` is the folder whose repository holds it, if not the top."""

    mode: str
    blob: str
    submodule: str = ""


Files = Mapping[str, Entry]


@dataclass(frozen=True)
class Trees:
    """The files of a repository's commits, with those of submodules that are checked out.

    Nothing in the repository is written.
    """

    repository: Repository
    _listings: dict[str, Files] = field(default_factory=dict)

    def files(self, commit: str) -> Files:
        return {p: e for p, e in self._listing(commit).items() if e.mode != _SUBMODULE}

    def missing_submodules(self, commit: str) -> list[str]:
        return [path for path, entry in self._listing(commit).items() if entry.mode == _SUBMODULE]

    def read(self, files: Files) -> dict[str, bytes]:
        contents: dict[str, bytes] = {}
        for submodule in {entry.submodule for entry in files.values()}:
            blobs = {path: e.blob for path, e in files.items() if e.submodule == submodule}
            found = self._inner(submodule).blobs(list(blobs.values()), sys.maxsize)
            contents.update(zip(blobs, found, strict=True))
        return {path: contents[path] for path in files}

    def write(self, files: Files, target: Path) -> None:
        target.mkdir(parents=True, exist_ok=True)
        for name, content in self.read(files).items():
            make_folders(target, Path(name).parent)
            if files[name].mode == _LINK:
                (target / name).symlink_to(os.fsdecode(content))
            else:
                (target / name).write_bytes(content)
                (target / name).chmod(0o755 if files[name].mode == _PROGRAM else 0o644)

    def _inner(self, submodule: str) -> Repository:
        return replace(self.repository, top=self.repository.top / submodule)

    def _listing(self, commit: str) -> Files:
        if commit not in self._listings:
            self._listings[commit] = dict(self._entries(commit, ""))
        return self._listings[commit]

    def _entries(self, commit: str, submodule: str) -> Iterator[tuple[str, Entry]]:
        listing = os.fsdecode(self._inner(submodule).read("ls-tree", "-r", "-z", commit))
        rows = (row.split("\t", 1) for row in listing.split("\0")[:-1])
        for head, name in (row for row in rows if not _UNSAFE.search(row[1])):
            mode, _, sha = head.split()
            entries = [(path := submodule + name, Entry(mode, sha, submodule))]
            if mode == _SUBMODULE and (self.repository.top / path / ".git").exists():
                with suppress(WorkspaceError):
                    entries = list(self._entries(sha, f"{path}/"))
            yield from entries


@dataclass(frozen=True)
class Project:
    """The project that holds the folder `path` of a repository, as it is at the `tip`."""

    trees: Trees
    tip: str
    path: str
    runtime_name: RuntimeName
    suite: Suite

    @classmethod
    def find(cls, repository: Repository, tip: str, test: str | None) -> "Project":
        """The nearest project at or above the repository's chosen folder."""
        trees = Trees(replace(repository, folder=""))
        paths, chosen = trees.files(tip), PurePosixPath(repository.folder)
        if not any(path.startswith(repository.folder) for path in paths):
            raise RunError(f"--path {chosen}: the tip has no file here. Name a folder that it has.")
        marked = (
            e for e in (chosen, *chosen.parents) if any(str(e / m) in paths for m in _MANIFESTS)
        )
        prefix = "".join(f"{part}/" for part in next(marked, PurePosixPath()).parts)
        runtime = runtime_of(
            {path.removeprefix(prefix) for path in paths if path.startswith(prefix)}
        )
        suite = Suite(RUNTIMES[runtime].test_files, prefix.removesuffix("/"), test)
        return cls(trees, tip, repository.folder, runtime, suite)

    @property
    def runtime(self) -> Runtime:
        return RUNTIMES[self.runtime_name]

    @property
    def prefix(self) -> str:
        return f"{self.suite.folder}/" if self.suite.folder else ""

    def is_source(self, path: str) -> bool:
        """Whether this is the product's own code, in the chosen folder."""
        inner = path.removeprefix(self.path)
        if (
            not path.startswith(self.path)
            or self.suite.holds(path)
            or _NOT_THE_PRODUCT.search(inner)
        ):
            return False
        is_known = self.runtime_name != "other"
        return suffix_of(path) in BY_SUFFIX if is_known else not _NO_CODE.fullmatch(path)

    def is_test(self, path: str) -> bool:
        """Whether this is a test or its data, rather than the configuration at the top."""
        inner = path.removeprefix(self.prefix)
        return self.suite.holds(path) and not _CONFIGURATION.fullmatch(inner)

    def with_tests(self, code: str, tests: str) -> Files:
        """The files of one commit, with the tests and their configuration of another."""
        own = {p: e for p, e in self.trees.files(code).items() if not self.suite.holds(p)}
        return own | {p: e for p, e in self.trees.files(tests).items() if self.suite.holds(p)}

    def write_manifests(self, commit: str, target: Path) -> Path:
        """Write what says which packages a commit needs. Gives the project's folder there."""
        wanted = re.compile(rf"{re.escape(self.prefix)}(requirements/)?[^/]*")
        files = {p: e for p, e in self.trees.files(commit).items() if wanted.fullmatch(p)}
        self.trees.write({p: e for p, e in files.items() if suffix_of(p) != ".go"}, target)
        return target / self.suite.folder

    def published_names(self, commits: Collection[str]) -> tuple[str, ...]:
        """Each name that the repository's packages have at these commits, in any ecosystem."""
        names: set[str] = set()
        for commit in commits:
            files = self.trees.files(commit).items()
            found = {
                p: e for p, e in files if _is_manifest(p) and not (e.submodule or self.is_test(p))
            }
            with scratch_folder() as folder:
                self.trees.write(found, folder)
                for place in {(folder / path).parent for path in found}:
                    names.update(*(each.published_names(place) for each in RUNTIMES.values()))
        return tuple(sorted(names))


def _is_manifest(path: str) -> bool:
    return path.rpartition("/")[2] in _MANIFESTS and not _NOT_THE_PRODUCT.search(path)
