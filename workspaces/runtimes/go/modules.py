"""Download a module's dependencies and compile them, in a sandbox, and cache both."""

import re
from collections.abc import Mapping
from functools import partial
from pathlib import Path

from workspaces.files import remove, scratch_folder
from workspaces.runtimes.cache import ENVIRONMENT, INSTALL_LIMITS, CachedFolder, failed_install
from workspaces.runtimes.manifests import read_manifest
from workspaces.runtimes.protocol import Host, Tools
from workspaces.sandboxes import Job, Mount

# A toolchain that go.mod asks for would be fetched, and so differ from run to run.
SETTINGS = {"GOTOOLCHAIN": "local", "GOFLAGS": "-buildvcs=false -modcacherw", "GOWORK": "off"}

_REQUIRED = re.compile(r"(?m)^\s*(?:require\s+)?([\w.~/-]+)\s+(v[\w.+-]+)\s*(?://.*)?$")
# Go ships no compiled library, and compiling it takes longer than most suites do.
_BUILD = """
go mod download all >&2 || exit
for package in testing testing/internal/testdeps net/http encoding/json "$@"; do
    go build "$package" >&2
done
exit 0
"""


def module_name(project: Path) -> str | None:
    found = re.search(r'(?m)^module\s+"?([^\s"]+)', read_manifest(project, "go.mod"))
    return found[1] if found else None


def required_by(project: Path) -> dict[str, str]:
    return dict(_REQUIRED.findall(read_manifest(project, "go.mod")))


def add_requirements(project: Path, solution: Path) -> None:
    """Add to a project's go.mod the modules that only the solution's requires."""
    known = required_by(project)
    if added := [pair for pair in required_by(solution).items() if pair[0] not in known]:
        lines = "".join(f"\nrequire {name} {version}\n" for name, version in added)
        sums = read_manifest(solution, "go.sum")
        for name, more in {"go.mod": lines, "go.sum": sums}.items():
            text = read_manifest(project, name) + more
            remove(project / name)
            (project / name).write_text(text, encoding="utf-8")


def provide_modules(host: Host, toolchain: Tools, project: Path) -> CachedFolder:
    """A cached folder with the project's `modules`, a `build` cache, and its full go.sum."""
    files = {name: read_manifest(project, name) for name in ("go.mod", "go.sum")}
    if not required_by(project) or (project / "vendor").is_dir():
        files = {"go.mod": "module none\n", "go.sum": ""}
    inputs = [host.sandbox.isolation, host.python.image, toolchain.versions, files]
    return CachedFolder.provide("go", inputs, partial(_build, host, toolchain, files))


def _build(host: Host, toolchain: Tools, files: Mapping[str, str], folder: Path) -> None:
    target = Mount(folder, ENVIRONMENT, writable=True)
    inside = host.sandbox.locate(target)
    env = SETTINGS | {"GOMODCACHE": f"{inside}/modules", "GOCACHE": f"{inside}/build"}
    with scratch_folder() as project:
        for name, text in files.items():
            (project / name).write_text(text, encoding="utf-8")
        argv = ["sh", "-c", _BUILD, "sh", *required_by(project)]
        job = Job(argv, project, mounts=[target], env=env, limits=INSTALL_LIMITS)
        outcome = host.run_with_index(toolchain.added_to(job))
        if outcome.exit_code != 0:
            raise failed_install(outcome)
        (folder / "go.sum").write_text(read_manifest(project, "go.sum"), encoding="utf-8")
