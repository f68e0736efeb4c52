"""Node projects."""

import shlex
from collections.abc import Collection
from functools import cache
from pathlib import Path

from workspaces.files import remove
from workspaces.interpreters import output_of
from workspaces.runtimes.cache import ENVIRONMENT
from workspaces.runtimes.node.installing import (
    LOCK_FILES,
    installed_versions,
    package_of,
    provide_modules,
)
from workspaces.runtimes.node.suite import NodeSuite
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


class NodeRuntime(Runtime):
    name = "node"
    manifests = ("package.json",)
    test_files = (
        *("test/", "tests/", "__tests__/", "__mocks__/", "__snapshots__/", "__fixtures__/"),
        *("*.test.*", "*.spec.*", "*.test-d.*", "/test.*js", "jest.*", "vitest.*", "vite.config.*"),
        *("babel.config.*", ".babelrc*", "tsconfig*.json", "/package.json", "/pnpm-workspace.yaml"),
        *(f"/{name}" for name in LOCK_FILES),
    )
    built = ("dist", "build", "coverage", ".next", ".turbo", ".pnpm-store", ".yarn/cache")
    advice = "List every package that it needs in `package.json`."

    def toolchain(self, sandbox: Sandbox) -> Tools:
        return find_toolchain(sandbox, "node", _describe, "Install Node 20 or newer, with npm.")

    def published_names(self, project: Path) -> Collection[str]:
        name = package_of(project).get("name")
        return [name] if isinstance(name, str) and name else []

    def program(self, entry_file: str) -> tuple[str | None, str]:
        return None, shlex.join(["node", entry_file])

    def install(self, checkout: Checkout, wanted: Wanted) -> Installation:
        toolchain = self.toolchain(checkout.host.sandbox)
        environment = provide_modules(checkout.host, toolchain, checkout.project, wanted)
        mount = Mount(environment.folder, ENVIRONMENT)
        inside = Path(checkout.host.sandbox.locate(mount), "node_modules")
        # A folder of links, since test runners keep their caches in node_modules.
        remove(modules := checkout.project / "node_modules")
        modules.mkdir()
        for entry in (environment.folder / "node_modules").iterdir():
            (modules / entry.name).symlink_to(inside / entry.name)
        packages = installed_versions(environment.folder)
        has_lock = any((checkout.project / name).exists() for name in LOCK_FILES)
        tools = Tools((mount,), (str(inside / ".bin"),), {"CI": "true", "NO_COLOR": "1"})
        pins = () if has_lock and wanted.is_locked else packages
        return Installation(checkout, tools + toolchain, environment, packages, pins)

    def run_tests(self, installation: Installation, selection: Selection) -> Results:
        return NodeSuite(installation, selection).run()


@cache
def _describe(program: str) -> Toolchain:
    # A version manager's shim is not the program. The prefix itself may be a home folder.
    real = Path(output_of(program, "--print", "process.execPath") or program).resolve()
    version = output_of(program, "--version")
    return Toolchain(f"node {version}", [real.parent, real.parents[1] / "lib"])
