"""Build a project's node_modules with its own package manager, in a sandbox, and cache it."""

import json
import re
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any

from workspaces.files import files_under
from workspaces.runtimes.cache import INSTALL_LIMITS, CachedFolder, failed_install
from workspaces.runtimes.manifests import from_json, read_manifest, table
from workspaces.runtimes.protocol import Host, Tools, Wanted
from workspaces.sandboxes import Job

LOCK_FILES = ("pnpm-lock.yaml", "yarn.lock", "package-lock.json", "npm-shrinkwrap.json")

_KEPT_KEYS = ("overrides", "resolutions", "pnpm")
_KINDS = ("peerDependencies", "optionalDependencies", "devDependencies", "dependencies")
# These are slow to install, no test needs them, and some need the project's own published package.
_NOT_FOR_TESTS = re.compile(
    r"(@[\w-]+/)?(eslint|prettier|stylelint|oxlint|oxfmt|semantic-release|typedoc)([-/].*)?"
    r"|@(eslint|typescript-eslint|commitlint|changesets|biomejs|semantic-release|size-limit)/.*"
    r"|@typescript/native-preview|typescript-eslint|husky|lint-staged|size-limit|vitepress|np"
    r"|changelogen|standard-version|release-it|bumpp|automd|unbuild|obuild|siroc|bili"
)
# The major version of pnpm that writes each version of its lock file.
_PNPM = {"5": "7", "6": "8", "9": "10"}
# yarn 1 fetches the addresses in its lock file as they are written.
_YARN_TO_RELAY = (
    r"""sed -E "/\/-\//s#resolved \"https?://[^/]+/#resolved \"$npm_config_registry#" yarn.lock"""
    " > relayed.lock && mv relayed.lock yarn.lock"
)
_SETTINGS = {
    "CI": "true",
    "npm_config_audit": "false",
    "npm_config_fund": "false",
    "npm_config_update_notifier": "false",
    "npm_config_ignore_scripts": "true",
    "YARN_ENABLE_SCRIPTS": "false",
    "YARN_ENABLE_IMMUTABLE_INSTALLS": "false",
    "YARN_NODE_LINKER": "node-modules",
}


def package_of(project: Path) -> dict[str, Any]:
    return from_json(read_manifest(project, "package.json"))


def provide_modules(host: Host, toolchain: Tools, project: Path, wanted: Wanted) -> CachedFolder:
    """A cached folder whose node_modules has what the project's tests need."""
    package = package_of(project)
    files = _lock_files(project) if wanted.is_locked and not wanted.pins else {}
    command = _install_command(manager_of(project)) if files else "npm install --legacy-peer-deps"
    files["package.json"] = json.dumps(
        _manifest(package, wanted, is_alone=not files), sort_keys=True
    )
    inputs = [host.sandbox.isolation, host.python.image, toolchain.versions, host.own_names]
    build = partial(_build, host, toolchain, command, files)
    return CachedFolder.provide("node", [inputs, command, files], build)


def installed_versions(folder: Path) -> tuple[str, ...]:
    """The packages that the project asked for itself, each with the version that it got."""
    package, modules = package_of(folder), folder / "node_modules"
    names = sorted({name for kind in _KINDS for name in table(package, kind)})
    found = {name: package_of(modules / name).get("version") for name in names}
    return tuple(f"{name}@{version}" for name, version in found.items() if version)


def _manifest(package: dict[str, Any], wanted: Wanted, *, is_alone: bool) -> dict[str, Any]:
    """A package.json with only what decides the install, so that few changes need a new one."""
    kinds = {kind: _needed(table(package, kind), wanted) for kind in _KINDS}
    if wanted.pins:
        kinds = {"dependencies": dict(pin.rsplit("@", 1) for pin in wanted.pins)}
    added = table(package_of(wanted.solution), "dependencies") if wanted.solution else {}
    known = {name for kind in _KINDS for name in table(package, kind)}
    kinds["dependencies"] |= {name: added[name] for name in added.keys() - known}
    kept = {key: package[key] for key in _KEPT_KEYS if key in package and not is_alone}
    return {"private": True, **kept, **kinds}


def _needed(packages: Mapping[str, object], wanted: Wanted) -> dict[str, Any]:
    return {
        name: version
        for name, version in packages.items()
        if wanted.with_tools or not _NOT_FOR_TESTS.fullmatch(name)
    }


def _lock_files(project: Path) -> dict[str, str]:
    """The lock file, and what it rests on."""
    for name in LOCK_FILES:
        if text := read_manifest(project, name):
            patches = [str(path.relative_to(project)) for path in files_under(project / "patches")]
            others = {e: read_manifest(project, e) for e in ("pnpm-workspace.yaml", *patches)}
            return {name: text, **{path: more for path, more in others.items() if more}}
    return {}


def manager_of(project: Path) -> str | None:
    """The package that holds the project's pnpm or yarn, with its version. None for npm."""
    files = _lock_files(project)
    manager = str(package_of(project).get("packageManager", ""))
    version = re.fullmatch(r"(\w+)@(\d[\w.-]*)(\+.*)?", manager)
    named = {version[1]: version[2]} if version else {}
    if lock := files.get("pnpm-lock.yaml"):
        major = _PNPM.get(re.sub(r"(?s)\D*(\d+).*", r"\1", lock), "10")
        # Versions before 8 cannot fetch on today's Node, but for the last of 7.
        return f"pnpm@{major if major == '7' else named.get('pnpm', major)}"
    if "__metadata:" in files.get("yarn.lock", ""):
        return f"@yarnpkg/cli-dist@{named.get('yarn', '4')}"
    return "yarn@1" if "yarn.lock" in files else None


def _install_command(manager: str | None) -> str:
    """The install from a lock file. It keeps the versions, and is free to drop or add a package."""
    if manager is None:
        return "npm install"
    if manager.startswith("pnpm"):
        return f"npx --yes {manager} install --no-frozen-lockfile --ignore-scripts"
    if manager == "yarn@1":
        return f"{_YARN_TO_RELAY} && npx --yes yarn@1 install --ignore-scripts --ignore-engines"
    return f"npx --yes --package {manager} yarn install"


def _build(
    host: Host, toolchain: Tools, command: str, files: Mapping[str, str], folder: Path
) -> None:
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    (folder / "node_modules").mkdir()
    if any(table(json.loads(files["package.json"]), kind) for kind in _KINDS):
        job = Job(["sh", "-c", f"{command} >&2"], folder, env=_SETTINGS, limits=INSTALL_LIMITS)
        outcome = host.run_with_index(toolchain.added_to(job))
        if outcome.exit_code != 0:
            raise failed_install(outcome)
