"""The ways of counting that a user can choose between."""

from dataclasses import dataclass, replace

# Raise this with any change that can move a figure. It is stored with results.
ANALYSER_VERSION = "3"


@dataclass(frozen=True)
class Profile:
    """A way of counting.

    With `trusts_labels`, a folder's name or a file's header can set code aside. With
    `reads_around_errors`, a line that does not parse costs that line and not its file.
    """

    name: str
    skipped_folders: frozenset[str]
    reads_all_languages: bool
    sets_tests_apart: bool
    counts_all_code: bool
    clones_ignore_punctuation: bool
    trusts_labels: bool
    reads_around_errors: bool


_NEVER_SOURCE = frozenset(
    {".git", "__pycache__", "node_modules", "site-packages", ".tox"}
    | {".mypy_cache", ".pytest_cache", ".ruff_cache"}
)

STRICT = Profile(
    name="strict",
    skipped_folders=_NEVER_SOURCE,
    reads_all_languages=True,
    sets_tests_apart=True,
    counts_all_code=True,
    clones_ignore_punctuation=True,
    trusts_labels=True,
    reads_around_errors=True,
)
WORKSPACE = replace(STRICT, trusts_labels=False)
SCBENCH = Profile(
    name="scbench",
    skipped_folders=_NEVER_SOURCE | {".venv", "venv", "env", ".env", "build", "dist"},
    reads_all_languages=False,
    sets_tests_apart=False,
    counts_all_code=False,
    clones_ignore_punctuation=False,
    trusts_labels=False,
    reads_around_errors=False,
)
PROFILES = {profile.name: profile for profile in (STRICT, SCBENCH)}
