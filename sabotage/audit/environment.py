"""The Python environment in which a project's guards run."""

import hashlib
import re
import tomllib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any

from metrics.grading.session import SOLUTION_ENVIRONMENT
from sabotage.audit.repository import AuditedRepository
from sabotage.changes import Codebase
from sabotage.errors import AuditError
from workspaces.files import files_under
from workspaces.interpreters import Interpreter, describe
from workspaces.mounts import Mount
from workspaces.runtimes.cache import InstallFailed, one_line
from workspaces.runtimes.python.environments import Environment, Environments
from workspaces.runtimes.python.pyproject import dependencies_of, groups_of, interpreter_for
from workspaces.runtimes.python.requirements import Requirements
from workspaces.sandboxes import Sandbox

# Programs that people install outside a project, and their packages.
_TOOLS = {
    **{name: name for name in ("ruff", "mypy", "bandit", "pytest", "flake8", "pylint", "black")},
    **{name: name for name in ("isort", "coverage", "pyflakes", "codespell", "yamllint")},
    **dict.fromkeys(("detect-secrets", "detect-secrets-hook"), "detect-secrets"),
    **dict.fromkeys(("pre-commit", "pre_commit"), "pre-commit"),
}

_FOR_DEVELOPERS = r"dev\w*|test\w*|lint\w*|typ(es|ing)|check\w*"
_REQUIREMENTS = re.compile(
    rf"requirements([-_/]({_FOR_DEVELOPERS}))?\.txt|({_FOR_DEVELOPERS})[-_]requirements\.txt"
)


@dataclass(frozen=True)
class ProjectEnvironment:
    """The Python in which guards run. `description` says where it came from.

    `generated` has the modules that the project's build makes and git ignores, by their paths.
    """

    mount: Mount
    interpreter: Interpreter
    description: str
    generated: Mapping[str, Path]

    @property
    def packages(self) -> list[str]:
        return Environment(self.mount.source).packages


def own_environment(repository: Path) -> Path | None:
    folders = (repository / name for name in (".venv", "venv", "env"))
    return next((folder for folder in folders if (folder / "pyvenv.cfg").is_file()), None)


def existing(folder: Path, repository: AuditedRepository, code: Codebase) -> ProjectEnvironment:
    """An environment that the user has made.

    It is shown in its own place, since its programs name that.
    """
    folder = folder.expanduser().absolute()
    interpreter = (
        describe(str(folder / "bin/python")) if (folder / "pyvenv.cfg").is_file() else None
    )
    if interpreter is None:
        raise AuditError(f"{folder}: this is no working virtual environment. Use --env new.")
    ignored = repository.ignored_files(sorted(_packages(code)))
    generated = _modules(repository.path, ignored, code)
    description = f"{folder.name}, as it stands"
    return ProjectEnvironment(Mount.in_place(folder), interpreter, description, generated)


def _packages(code: Codebase) -> set[str]:
    return {path.rpartition("/")[0] for path in code.python if path.endswith("/__init__.py")}


def _modules(root: Path, paths: Iterable[str], code: Codebase) -> dict[str, Path]:
    packages = _packages(code)
    return {
        path: root / path
        for path in paths
        if path.endswith((".py", ".pyi", ".so")) and path.rpartition("/")[0] in packages
    }


def built(
    sandbox: Sandbox, code: Codebase, checkout: Path, commands: Sequence[str]
) -> ProjectEnvironment:
    """A new environment.

    What the project declares for its developers, and the tools that its guards name.
    """
    pyproject = _pyproject(code)
    environments = Environments(interpreter_for(sandbox, pyproject), sandbox)
    files = [path for path in code.files if _REQUIREMENTS.fullmatch(path)]
    lines = [*(f"-r {path}" for path in files), *_declared(pyproject), *_tools(code, commands)]
    declaring = [*files, "pyproject.toml", "setup.py", "setup.cfg"]
    digest = hashlib.sha256(repr([code.files.get(path) for path in declaring]).encode()).hexdigest()
    is_package = "setup.py" in code.files or not {"project", "build-system"}.isdisjoint(pyproject)
    output = ""
    # A project that cannot be built may still be checked.
    for own in (["-e ."], []) if is_package else ([],):
        try:
            wanted = Requirements((*own, *lines), checkout, digest, editable=True)
            made = environments.provide(wanted, "audit")
        except InstallFailed as failure:
            output = failure.output
        else:
            paths = (str(each.relative_to(made.generated)) for each in files_under(made.generated))
            return ProjectEnvironment(
                Mount(made.folder, SOLUTION_ENVIRONMENT),
                environments.interpreter,
                "built from its requirements",
                _modules(made.generated, paths, code),
            )
    raise AuditError(
        f"The project's requirements cannot be installed ({one_line(output)}). "
        "Make a virtual environment for it, and name that with --env."
    )


def _pyproject(code: Codebase) -> dict[str, Any]:
    try:
        return tomllib.loads(code.files.get("pyproject.toml", ""))
    except tomllib.TOMLDecodeError as error:
        raise AuditError(f"pyproject.toml: this is not valid TOML ({error}).") from error


def _declared(pyproject: dict[str, Any]) -> Iterable[str]:
    groups = [each for name, each in groups_of(pyproject) if re.fullmatch(_FOR_DEVELOPERS, name)]
    return chain(dependencies_of(pyproject), *groups)


def _tools(code: Codebase, commands: Sequence[str]) -> list[str]:
    """The tools to install.

    Those that the project's settings name too, so that the plants do not hang on the guards.
    """
    sections = r"(?m)^\[(?:tool\.)?(ruff|flake8|black)\b"
    settings = (
        code.files.get(name, "") for name in ("pyproject.toml", "setup.cfg", "tox.ini", ".flake8")
    )
    named = {"pytest", *re.findall(r"[\w-]+", "\n".join(commands))}
    named |= {name for text in settings for name in re.findall(sections, text)}
    named |= {"ruff"} if {"ruff.toml", ".ruff.toml"} & code.files.keys() else set()
    return sorted({_TOOLS[name] for name in named & _TOOLS.keys()})
