"""The ways of counting that a user can choose between."""

from dataclasses import dataclass

# Raise this with any change that can move a figure. It is stored with results and keys the cache.
ANALYSER_VERSION = "1"


@dataclass(frozen=True)
class Profile:
    name: str
    skipped_folders: frozenset[str]
    reads_scripts: bool
    sets_tests_apart: bool
    counts_all_code: bool
    clones_ignore_punctuation: bool


_NEVER_SOURCE = frozenset(
    {".git", "__pycache__", "node_modules", "site-packages", ".tox"}
    | {".mypy_cache", ".pytest_cache", ".ruff_cache"}
)

STRICT = Profile(
    name="strict",
    skipped_folders=_NEVER_SOURCE,
    reads_scripts=True,
    sets_tests_apart=True,
    counts_all_code=True,
    clones_ignore_punctuation=True,
)
SCBENCH = Profile(
    name="scbench",
    skipped_folders=_NEVER_SOURCE | {".venv", "venv", "env", ".env", "build", "dist"},
    reads_scripts=False,
    sets_tests_apart=False,
    counts_all_code=False,
    clones_ignore_punctuation=False,
)
PROFILES = {profile.name: profile for profile in (STRICT, SCBENCH)}
