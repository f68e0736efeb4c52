"""Python projects, made with uv, Poetry, PDM, Hatch or pip, and tested with pytest or unittest."""

import re
import shlex
from collections.abc import Collection
from pathlib import Path

from workspaces.errors import WorkspaceError
from workspaces.interpreters import launchers
from workspaces.runtimes.cache import ENVIRONMENT, one_line
from workspaces.runtimes.manifests import read_manifest
from workspaces.runtimes.protocol import (
    Checkout,
    Installation,
    Results,
    Runtime,
    Selection,
    Tools,
    Wanted,
)
from workspaces.runtimes.python.environments import UV_SETTINGS, Environments
from workspaces.runtimes.python.project import LOCK_FILES, Project, name_of
from workspaces.runtimes.python.requirements import Requirements, is_plain
from workspaces.runtimes.python.suite import SETTINGS_FILES, PytestSuite
from workspaces.sandboxes import Mount

_RUNNER = ("pytest", "pytest-timeout")
# The last pytest that takes what old suites do, and it runs on today's Pythons.
_FOR_OLD_SUITES = ("pytest<8",)
_NEEDS_BUILDING = re.compile(
    r"(?i)setuptools.scm|hatch.vcs|dynamic.versioning|versioneer|cython|maturin|scikit.build"
    r"|meson.python|ext.modules|entry_points"
)
_BUILD = 'SETUPTOOLS_SCM_PRETEND_VERSION=1 uv pip install -q --no-deps --target "$SITE" -e .'


class PythonRuntime(Runtime):
    name = "python"
    manifests = ("pyproject.toml", "setup.py", "setup.cfg", "requirements.txt")
    test_files = (
        *("tests/", "/test/", "/testing/", "test_*.py", "*_test.py", "tests.py", "conftest.py"),
        *(f"/{name}" for name in (*SETTINGS_FILES, *LOCK_FILES)),
        *("/requirements/", "/*requirements*.txt"),
    )
    advice = (
        "Declare every package that it needs where the project declares the others, and install "
        "packages only into a virtual environment."
    )

    def published_names(self, project: Path) -> Collection[str]:
        return [name_of(name)] if (name := Project(project).name) else []

    def default_setup(self, project: Path) -> str | None:
        declared = "".join(read_manifest(project, name) for name in self.manifests[:3])
        return _BUILD if _NEEDS_BUILDING.search(declared) else None

    def program(self, entry_file: str) -> tuple[str | None, str]:
        return None, shlex.join(["python", entry_file])

    def install(self, checkout: Checkout, wanted: Wanted) -> Installation:
        host, project = checkout.host, Project(checkout.project)
        requirements = _requirements(project, wanted, tuple(filter(is_plain, host.own_names)))
        environment = Environments(host.python, host.sandbox).provide(requirements, "suite")
        mount, site = Mount(environment.folder, ENVIRONMENT), f"{checkout.shared_inside}/site"
        inside = host.sandbox.locate(mount)
        python = f"{inside}/bin/python"
        programs = launchers(python, host.python.uv, checkout.scratch / "tools")
        _describe(project, checkout.shared.source / "site", python)
        roots = [str(checkout.inside / root) for root in project.import_roots]
        env = {"VIRTUAL_ENV": inside, "SITE": site, "PYTHONHASHSEED": "0"}
        tools = Tools(
            (*host.python.mounts, mount, programs),
            (f"{inside}/bin", f"{site}/bin", host.sandbox.locate(programs)),
            UV_SETTINGS | env | {"PYTHONPATH": ":".join([*roots, site])},
        )
        packages = tuple(environment.packages)
        return Installation(checkout, tools, environment, packages, pins=packages)

    def install_nothing(self, checkout: Checkout) -> Installation:
        """An empty virtual environment with pip, which the set-up command can write."""
        python, inside = checkout.host.python, f"{checkout.shared_inside}/environment"
        programs = launchers(python.executable, python.uv, checkout.scratch / "tools")
        path = (f"{inside}/bin", checkout.host.sandbox.locate(programs))
        tools = Tools((*python.mounts, programs), path, UV_SETTINGS | {"VIRTUAL_ENV": inside})
        installation = Installation(checkout, tools)
        command = ["uv", "venv", "--seed", "--no-project", f"--python={python.executable}", inside]
        if (outcome := installation.set_up(shlex.join(command))).exit_code != 0:
            raise WorkspaceError(f"cannot make a Python environment: {one_line(outcome.errors)}")
        return installation

    def run_tests(self, installation: Installation, selection: Selection) -> Results:
        return PytestSuite(installation, selection).run()


def _requirements(project: Project, wanted: Wanted, own_names: tuple[str, ...]) -> Requirements:
    lines, constraints = list(wanted.pins), []
    if not wanted.pins:
        lines = [*project.dependencies, *project.test_dependencies, *_RUNNER]
        constraints = project.locked_versions(lines)
    if not wanted.is_locked:
        lines = [re.sub(r"^([^;<>=!~(]*)[^;]*", r"\1", line) for line in lines]
        constraints = list(_FOR_OLD_SUITES)
    if wanted.solution:
        known = set(map(name_of, [*lines, *project.dependencies]))
        lines += [e for e in Project(wanted.solution).dependencies if name_of(e) not in known]
    return Requirements(
        tuple(sorted(set(lines))), constraints=tuple(constraints), without=own_names
    )


def _describe(project: Project, site: Path, python: str) -> None:
    """Write what installing the project would: its name and version, entry points and commands.

    A real build would cost more than many suites do, at every run.
    """
    (site / "bin").mkdir(parents=True)
    if not project.name:
        return
    folder = site / f"{name_of(project.name).replace('-', '_')}-{project.version}.dist-info"
    folder.mkdir()
    points = "".join(
        f"[{group}]\n" + "".join(f"{name} = {target}\n" for name, target in entries.items())
        for group, entries in project.entry_points.items()
    )
    metadata = f"Metadata-Version: 2.1\nName: {project.name}\nVersion: {project.version}\n"
    for name, text in {"METADATA": metadata, "entry_points.txt": points, "RECORD": ""}.items():
        (folder / name).write_text(text, encoding="utf-8")
    for name, target in project.entry_points["console_scripts"].items():
        call = f"import pkgutil, sys\nsys.exit(pkgutil.resolve_name({target!r})())\n"
        script = site / "bin" / Path(name).name
        script.write_text(f"#!{python}\n{call}", encoding="utf-8")
        script.chmod(0o755)
