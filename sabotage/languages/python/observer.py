"""Trace and observe a Python project's own suite."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import PurePosixPath

from sabotage.languages.protocol import Line, Observer, Shown
from sabotage.languages.python import OBSERVING_HELPERS
from sabotage.languages.python.observing import HELPERS, observing_copy
from sabotage.languages.python.plain_tests import from_observed
from sabotage.languages.python.tracing import PLUGIN_NAME, add_plugin, add_tracer, read_trace
from workspaces.files import scratch_folder
from workspaces.mounts import Mount
from workspaces.runtimes.protocol import Installation, Results, Selection, Tools
from workspaces.runtimes.registry import RUNTIMES


class PythonObserver(Observer):
    def trace(
        self, installation: Installation, selection: Selection
    ) -> tuple[Results, Mapping[str, set[Line]]]:
        """What the code logs is added to the output, since a test run shows none of it."""
        with scratch_folder() as folder:
            add_plugin(folder, {})
            mount, tools = Mount(folder, "/opt/probing", writable=True), installation.tools
            paths = [installation.checkout.host.sandbox.locate(mount), tools.env["PYTHONPATH"]]
            env = {"PYTHONPATH": ":".join(paths), "PYTEST_ADDOPTS": f"-p {PLUGIN_NAME}"}
            traced = replace(installation, tools=tools + Tools((mount,), env=env))
            with add_tracer(folder) as log:
                results = RUNTIMES["python"].run_tests(traced, selection)
                trace = read_trace(log)
        results.output += b"\n" + trace.logged
        return results, trace.lines

    def observing(self, path: str, text: str) -> dict[str, str]:
        copy, place = observing_copy(text), PurePosixPath(path)
        if copy is None:
            return {}
        helpers = OBSERVING_HELPERS.read_text(encoding="utf-8")
        name = f"test_{place.stem.removeprefix('test_')}_observed.py"
        return {str(place.with_name(name)): copy, f"{HELPERS}.py": helpers}

    def plain_test(self, path: str, text: str, shown: Shown) -> str | None:
        return from_observed(text, shown)


OBSERVER = PythonObserver()
