"""What a discovered command is: an install, a check, or something that must not run unasked."""

import re

from sabotage.audit.calls import with_called
from sabotage.changes import Codebase

MAY_PUBLISH = "it may deploy or publish; list it in a guards file if it is a check"
CHANGES_THE_MACHINE = "it needs sudo or a container, or removes files outside the repository"
UNKNOWN = "it is not known to be a check, so it runs only to prepare for later ones"

_PUBLISHES = re.compile(
    r"\b(deploy\w*|publish\w*|release|upload|twine|terraform|pulumi|kubectl|helm|ansible\S*|ssh"
    r"|scp|rsync|curl|wget|aws|gcloud|az|gh|heroku|flyctl|vercel|netlify|serverless|codecov"
    r"|coveralls|(git|docker|podman) push)\b",
    re.IGNORECASE,
)
_OUTSIDE = re.compile(r"\b(sudo|docker|podman|systemctl)\s|\brm\s+(-\S+\s+)*[\"']?[/~$]")
_INSTALLS = re.compile(
    r"(sudo )?((python\S* -m |uv )?pip\S*|pipx|apt(-get)?|p?npm|yarn|poetry|pdm|pipenv|brew|conda"
    r"|uv tool|uv python|go|pre-commit) (-\S+ )*(install|i|ci|update|get)(\s|$)|uv (sync|venv)\b"
    r"|python\S* -m venv\b|(source|\.) \S*activate$|corepack |go mod download|yarn( +--\S+)*$"
    r"|poetry (sync|config|env|self)\b|pdm sync\b|.*\btox\b.* --notest\b"
)
_CHECKS = re.compile(
    r"(?<![a-z])(\w*test\w*|\w*lint\w*|\w*check\w*|ruff|mypy|pyright|ty|flake8|bandit|black|isort|tox"
    r"|nox|coverage|pre.commit|detect.secrets|gitleaks|semgrep|audit|codespell|vulture|verify|jest"
    r"|mocha|tsc|tsgo|prettier|biome|vet|gofmt|typos|zizmor|diff.cover|git diff)(?![a-z])"
)
_BUILDS = re.compile(r"\b(build|compile|generate)\b(?![_/.-])|^make$")
_PLUMBING = re.compile(
    r"(cd|set|export|echo|printf|mkdir|cp|mv|cat|ls|touch|if|else|fi|for|done|exit|true|:|\[+)( |$)"
    r"|\w+=\S*$|.* (--version|freeze|list)$"
)
_READS_COVERAGE = re.compile(
    r"coverage (report|combine|xml|html|json|lcov)|diff-cover|go tool cover"
)
_RUNS_TESTS = re.compile(r"pytest|unittest|coverage run|go test|vitest|jest")
_READS_THE_TREE = re.compile(r"git diff.* --(exit-code|quiet)|git status.* --porcelain")


def why_unsafe(command: str, code: Codebase) -> str | None:
    """Why a command must not run unasked, from the words in it and in all that it calls."""
    # A hook's id, such as `detect-aws-credentials`, says nothing of what it does.
    text = re.sub(r"pre-commit run \S+", "", without_installs(with_called(command, code)))
    if _PUBLISHES.search(text.replace("_", " ")):
        return MAY_PUBLISH
    return CHANGES_THE_MACHINE if _OUTSIDE.search(text) else None


def installs_in(script: str) -> list[str]:
    return [part for line in _lines(script) for part in _parts(line) if _INSTALLS.match(part)]


def without_installs(script: str) -> str:
    """A step's commands without its installs, since an audit's set-up stands in for those."""
    lines = _lines(script)
    # A block of the shell's may not be left empty.
    filler = [":"] if any(re.search(r"\b(then|do|else)$", line) for line in lines) else []
    kept = (
        " && ".join([part for part in _parts(line) if not _INSTALLS.match(part)] or filler)
        if installs_in(line)
        else line
        for line in lines
    )
    return "\n".join(filter(None, kept))


def _lines(script: str) -> list[str]:
    lines = re.sub(r"\\\n\s*", "", script).splitlines()
    return [line.rstrip() for line in lines if not line.lstrip().startswith("#")]


def _parts(line: str) -> list[str]:
    return re.split(" && |; " if _INSTALLS.match(line.strip()) else " && ", line.strip())


def _real(script: str) -> list[str]:
    commands = (each.strip() for each in re.split(r"\n|&&|;", script))
    bare = (re.sub(r"^(then|do)( +|$)|^if +(?!\[)", "", command) for command in commands)
    return [command for command in bare if command and not _PLUMBING.match(command)]


def is_check(script: str) -> bool:
    """Whether one of its commands is known to object to bad code, as a build does too."""
    return is_build(script) or any(map(_CHECKS.search, _real(script)))


def is_build(script: str) -> bool:
    return any(map(_BUILDS.search, _real(script)))


def reads_coverage(script: str, code: Codebase) -> bool:
    """Whether it judges the coverage of tests that an earlier step ran."""
    text = with_called(script, code)
    return bool(_READS_COVERAGE.search(text)) and not _RUNS_TESTS.search(text)


def reads_the_tree(script: str) -> bool:
    """Whether all that it does is to object to files that earlier steps changed."""
    others = [each for each in _real(script) if "git " not in each]
    return bool(_READS_THE_TREE.search(script)) and not others
