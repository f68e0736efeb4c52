"""Go modules."""

import shlex
from collections.abc import Collection
from functools import cache
from pathlib import Path

from workspaces.files import files_under, remove
from workspaces.interpreters import output_of
from workspaces.runtimes.cache import ENVIRONMENT
from workspaces.runtimes.go.modules import (
    SETTINGS,
    add_requirements,
    module_name,
    provide_modules,
    required_by,
)
from workspaces.runtimes.go.suite import GoSuite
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
from workspaces.runtimes.toolchains import Toolchain, find_toolchain
from workspaces.sandboxes import Mount, Sandbox


class GoRuntime(Runtime):
    name = "go"
    manifests = ("go.mod",)
    test_files = ("*_test.go", "testdata/", "/go.mod", "/go.sum")
    advice = "List every module that it needs in `go.mod`."

    def toolchain(self, sandbox: Sandbox) -> Tools:
        found = find_toolchain(sandbox, "go", _describe, "Install Go 1.19 or newer.")
        return found + Tools(env=SETTINGS)

    def published_names(self, project: Path) -> Collection[str]:
        return [name] if (name := module_name(project)) else []

    def program(self, entry_file: str) -> tuple[str | None, str]:
        package = f"./{Path(entry_file).parent}"
        return shlex.join(["go", "build", "-o", ".program", package]), "./.program"

    def install(self, checkout: Checkout, wanted: Wanted) -> Installation:
        project, toolchain = checkout.project, self.toolchain(checkout.host.sandbox)
        if wanted.solution:
            add_requirements(project, wanted.solution)
        environment = provide_modules(checkout.host, toolchain, project)
        if sums := read_manifest(environment.folder, "go.sum"):
            remove(project / "go.sum")
            (project / "go.sum").write_text(sums, encoding="utf-8")
        mount = Mount(environment.folder, ENVIRONMENT)
        inside = Path(checkout.host.sandbox.locate(mount))
        # Go must be able to write its build cache, so each checkout gets one of links.
        for path in files_under(environment.folder / "build"):
            relative = path.relative_to(environment.folder)
            if len(relative.parts) > 2:
                (checkout.shared.source / relative).parent.mkdir(parents=True, exist_ok=True)
                (checkout.shared.source / relative).symlink_to(inside / relative)
        env = {"GOMODCACHE": f"{inside}/modules", "GOCACHE": f"{checkout.shared_inside}/build"}
        packages = tuple(f"{name}@{version}" for name, version in required_by(project).items())
        return Installation(checkout, toolchain + Tools((mount,), env=env), environment, packages)

    def run_tests(self, installation: Installation, selection: Selection) -> Results:
        return GoSuite(installation, selection).run()


@cache
def _describe(program: str) -> Toolchain:
    root = Path(output_of(program, "env", "GOROOT") or Path(program).resolve().parents[1])
    # Some builds keep the program outside their root, with a link to it.
    real = root / "bin/go" if (root / "bin/go").exists() else Path(program)
    return Toolchain(str(output_of(program, "env", "GOVERSION")), [real.resolve().parent, root])
