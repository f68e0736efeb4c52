"""Decide which discovered commands may run unasked."""

import re

from sabotage.changes import Codebase

MAY_PUBLISH = "it may deploy or publish; list it in a guards file if it is a check"
UNKNOWN = "it is not known to be a check; list it in a guards file if it is one"

_PUBLISHES = re.compile(
    r"\b(deploy\w*|publish\w*|release|upload|twine|terraform|pulumi|kubectl|helm|ansible\S*|ssh"
    r"|scp|rsync|curl|wget|aws|gcloud|az|gh|heroku|flyctl|vercel|netlify|serverless|codecov"
    r"|coveralls|(git|docker|podman) push)\b",
    re.IGNORECASE,
)
_INSTALLS = re.compile(
    r"(sudo )?((python\S* -m |uv )?pip\S*|pipx|apt(-get)?|npm|poetry|pdm|pipenv|brew|conda|uv tool"
    r"|uv python) (-\S+ )*(install|ci|update)\b|uv (sync|venv)\b|python\S* -m venv\b"
    r"|(source|\.) \S*activate$"
)
_RUNNER = re.compile(r"^((poetry|pdm|pipenv) run|uvx|pipx run) +(?!-)")
_CHECKS = re.compile(
    r"(?<![a-z])(\w*test\w*|\w*lint\w*|\w*check\w*|ruff|mypy|pyright|ty|flake8|bandit|black|isort|tox"
    r"|nox|coverage|pre.commit|detect.secrets|gitleaks|semgrep|audit|codespell|vulture|verify)(?![a-z])"
)
_PLUMBING = re.compile(r"(cd|set|export|echo|mkdir|if|then|else|fi|for|do|done|exit|true|\[+)( |$)")


def publishes(command: str, code: Codebase, depth: int = 3) -> bool:
    """Whether it, or a script or make target that it names, has a word of publishing in it."""
    text = re.sub(r"(?m)(^|\s)#.*", "", command)
    if _PUBLISHES.search(text.replace("_", " ")):
        return True
    words = {word.removeprefix("./") for word in re.findall(r"[\w./-]+", text)}
    scripts = [code.files[word] for word in words & code.files.keys() if _is_script(word, code)]
    targets = [_recipe(word, code) for word in words] if "make" in words else []
    return depth > 0 and any(
        publishes(each, code, depth - 1) for each in (*scripts, *targets) if each
    )


def _is_script(path: str, code: Codebase) -> bool:
    is_tool = path.endswith(".py") and path.startswith(("scripts/", "tools/", "ci/", "."))
    return is_tool or path.endswith(".sh") or code.files[path].startswith("#!")


def _recipe(target: str, code: Codebase) -> str:
    """A target's lines, with its prerequisites as further calls of make."""
    rule = re.search(
        rf"(?m)^{re.escape(target)} *:(.*\n(\t.*\n?)*)", code.files.get("Makefile", "")
    )
    return f"make {rule[1]}" if rule else ""


def without_setup(script: str) -> str:
    """A step's commands, without its set-up.

    An audit brings the environment, so a step's installs and its runner are dropped.
    """
    kept = []
    for line in re.sub(r"\\\n\s*", "", script).splitlines():
        parts = [_RUNNER.sub("", part) for part in line.strip().split(" && ")]
        kept.append(" && ".join(part for part in parts if not _INSTALLS.match(part)))
    return "\n".join(line for line in kept if line and not line.startswith("#"))


def is_check(script: str) -> bool:
    """Whether every command in it is a known check, or only the shell's own plumbing."""
    commands = [each.strip() for each in re.split(r"\n|&&|;", script) if each.strip()]
    real = [command for command in commands if not _PLUMBING.match(command)]
    return bool(real) and all(_CHECKS.search(command) for command in real)
