"""The Python environment in which a project's guards run."""

import hashlib
import re
import tomllib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from sabotage.audit.ci_installs import installed_by
from sabotage.audit.language import language_of
from sabotage.audit.repository import AuditedRepository
from sabotage.changes import Codebase
from sabotage.errors import AuditError
from workspaces.files import files_under
from workspaces.interpreters import Interpreter, describe
from workspaces.mounts import Mount
from workspaces.runtimes.cache import InstallFailed, one_line
from workspaces.runtimes.protocol import Runtime
from workspaces.runtimes.python.environments import Environment, Environments
from workspaces.runtimes.python.project import LOCK_FILES, Project
from workspaces.runtimes.python.pyproject import interpreter_for
from workspaces.runtimes.python.requirements import Requirements, is_plain
from workspaces.runtimes.registry import RUNTIMES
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
_MANIFESTS = ("pyproject.toml", "setup.py", "setup.cfg")
# A Node or Go project has its own environment in the usual place.
_PLACE = "/opt/python-environment"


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


def runtime_for(code: Codebase, commands: Sequence[str]) -> Runtime | None:
    """The runtime of a Node or Go project, or Node's for one whose guards need that too."""
    language = language_of(code)
    if language in ("node", "go"):
        return RUNTIMES[language]
    calls_node = re.search(r"\b(p?npm|npx|yarn)\b", "\n".join(commands))
    return RUNTIMES["node"] if calls_node and "package.json" in code.files else None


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
    sandbox: Sandbox,
    code: Codebase,
    checkout: Path,
    commands: Sequence[str],
    installs: Sequence[str],
    python: str | None,
) -> ProjectEnvironment:
    """A new environment, with the version of `python` that CI uses if the project accepts it.

    It has what the project declares for its developers, what CI `installs`, and the tools that
    the guards' `commands` name.
    """
    _require_toml(code)
    project = Project(checkout)
    environments = Environments(interpreter_for(sandbox, project.pyproject, python), sandbox)
    output = ""
    for wanted, description in _attempts(project, code, commands, installs):
        try:
            made = environments.provide(wanted, "audit")
        except InstallFailed as failure:
            output = failure.output
        else:
            paths = (str(each.relative_to(made.generated)) for each in files_under(made.generated))
            generated = _modules(made.generated, paths, code)
            mount = Mount(made.folder, _PLACE)
            return ProjectEnvironment(mount, environments.interpreter, description, generated)
    raise AuditError(
        f"The project's requirements cannot be installed ({one_line(output)}). "
        "Make a virtual environment for it, and name that with --env."
    )


def _attempts(
    project: Project, code: Codebase, commands: Sequence[str], installs: Sequence[str]
) -> Iterable[tuple[Requirements, str]]:
    """What to install, each with less than the one before, and the words that say so."""
    files = [path for path in code.files if _REQUIREMENTS.fullmatch(path)]
    groups = [name for name in project.group_names if re.fullmatch(_FOR_DEVELOPERS, name)]
    usual = (*(f"-r {path}" for path in files), *project.dependencies, *project.in_groups(groups))
    usual += tuple(_tools(code, commands))
    lines = (*usual, *installed_by(installs, project, code))
    declaring = [*re.findall(r"(?m)^-r (.*)", "\n".join(lines)), *_MANIFESTS]
    digest = hashlib.sha256(repr([code.files.get(path) for path in declaring]).encode()).hexdigest()
    own = ("-e .",) if _is_package(project, code) else ()
    whole = Requirements((*own, *lines), project.folder, digest, editable=True)
    locked = tuple(project.locked_versions(filter(is_plain, lines)))
    plain, lock = "built from its requirements", next(filter(code.files.get, LOCK_FILES), None)
    attempts: dict[Requirements, str] = {}
    for wanted, description in (
        (replace(whole, constraints=locked), f"{plain} and {lock}" if locked else plain),
        (whole, f"{plain}, since the versions in {lock} could not be installed"),
        (
            replace(whole, lines=(*own, *usual)),
            f"{plain}, since what CI adds could not be installed",
        ),
        (replace(whole, lines=usual), f"{plain}, since the project itself could not be built"),
    ):
        attempts.setdefault(wanted, description)
    return attempts.items()


def _is_package(project: Project, code: Codebase) -> bool:
    has_tables = not {"project", "build-system"}.isdisjoint(project.pyproject)
    return has_tables or "setup.py" in code.files


def _require_toml(code: Codebase) -> None:
    try:
        tomllib.loads(code.files.get("pyproject.toml", "").removeprefix("\ufeff"))
    except tomllib.TOMLDecodeError as error:
        raise AuditError(f"pyproject.toml: this is not valid TOML ({error}).") from error


def _tools(code: Codebase, commands: Sequence[str]) -> list[str]:
    """The tools to install.

    Those that the project's settings name too, so that the plants do not hang on the guards.
    """
    sections = r"(?m)^\[(?:tool\.)?(ruff|flake8|black)\b"
    settings = (
        code.files.get(name, "") for name in ("pyproject.toml", "setup.cfg", "tox.ini", ".flake8")
    )
    named = {*re.findall(r"[\w-]+", "\n".join(commands)), *(["pytest"] if code.python else [])}
    named |= {name for text in settings for name in re.findall(sections, text)}
    named |= {"ruff"} if {"ruff.toml", ".ruff.toml"} & code.files.keys() else set()
    return sorted({_TOOLS[name] for name in named & _TOOLS.keys()})
