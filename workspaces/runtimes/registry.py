"""The runtimes, by name."""

from collections.abc import Collection
from typing import Literal

from workspaces.runtimes.go.runtime import GoRuntime
from workspaces.runtimes.junit import OtherRuntime
from workspaces.runtimes.node.runtime import NodeRuntime
from workspaces.runtimes.protocol import Runtime
from workspaces.runtimes.python.runtime import PythonRuntime

RuntimeName = Literal["python", "node", "go", "other"]
RUNTIMES: dict[RuntimeName, Runtime] = {
    "python": PythonRuntime(),
    "go": GoRuntime(),
    "node": NodeRuntime(),
    "other": OtherRuntime(),
}
SUFFIXES: dict[RuntimeName, tuple[str, ...]] = {
    "python": (".py",),
    "go": (".go",),
    "node": (".js", ".mjs", ".cjs", ".jsx", ".ts", ".mts", ".cts", ".tsx"),
}


def runtime_of(paths: Collection[str]) -> RuntimeName:
    """The runtime of the project with these files.

    Of those that have a manifest here, the one with the most code. Python needs no manifest.
    """
    marked = [name for name in SUFFIXES if any(each in paths for each in RUNTIMES[name].manifests)]
    counts = {
        name: sum(path.endswith(SUFFIXES[name]) for path in paths) for name in marked or ["python"]
    }
    best = max(counts, key=counts.__getitem__)
    return best if counts[best] else "other"
