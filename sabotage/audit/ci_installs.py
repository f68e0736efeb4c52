"""The Python packages that a project's CI installs, read from its commands."""

import re
import shlex
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import pairwise, takewhile

from sabotage.changes import Codebase
from workspaces.runtimes.manifests import table
from workspaces.runtimes.python.project import Project, name_of
from workspaces.runtimes.python.requirements import is_plain

# These have stand-ins, or only choose among tox's environments.
_NOT_NEEDED = re.compile(r"poetry.*|pdm|pipenv|pipx?|uv|tox-gh.*")
_NAMES_GROUPS = re.compile(
    r"(?:--(?:only-)?group|--with|--extras?|--only|-[EG])[= ]([\w,-]+)|\.\[(.*?)\]"
)
_TAKES_NO_VALUE = re.compile(r"-[Uqv]+|--(upgrade|quiet|user|system|pre|no-(deps|cache\S*)|\S+=.*)")


def installed_by(installs: Sequence[str], project: Project, code: Codebase) -> Iterator[str]:
    """Lines for the installer: the groups, extras, files and packages that the commands name."""
    text = "\n".join(installs)
    names = re.findall(r"[\w-]+", " ".join(map("".join, _NAMES_GROUPS.findall(text))))
    if "--all-extras" in text:
        names += table(project.pyproject, "project", "optional-dependencies")
    if "--all-groups" in text:
        names += project.group_names
    yield from project.in_groups(names)
    yield from (f"-r {path}" for path in re.findall(r" -r ?(\S+)", text) if path in code.files)
    for arguments in re.findall(r"\b(?:pip3?|pipx|uv tool) install (.*)", text):
        with suppress(ValueError):
            yield from _packages(arguments)


def _packages(arguments: str) -> Iterator[str]:
    """Only words that are surely packages, since a stranger may own any other name."""
    lexer = shlex.shlex(re.sub(r" \d>.*", "", arguments), posix=True, punctuation_chars=True)
    lexer.whitespace_split = True
    words = takewhile(lambda word: word[:1] not in "();<>|&$`", lexer)
    for before, word in pairwise(["", *words]):
        is_value = before.startswith("-") and not _TAKES_NO_VALUE.fullmatch(before)
        if is_plain(word) and not is_value and not _NOT_NEEDED.fullmatch(name_of(word)):
            yield word
