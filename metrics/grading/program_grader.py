"""Grade with black-box tests a program that its runtime builds and starts."""

import os
import shlex
import shutil
import time
from collections.abc import Collection
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from pathlib import Path

from metrics.errors import GraderError
from metrics.grading.grader import Grader
from metrics.grading.results import Grade
from metrics.grading.session import PytestOverrides, PytestSetup
from trajectories import Checkpoint
from workspaces.files import scratch_folder
from workspaces.runtimes.cache import ENVIRONMENT, InstallFailed, one_line
from workspaces.runtimes.protocol import Installation, Wanted
from workspaces.runtimes.python.environments import Environment
from workspaces.runtimes.running import SetupFailed
from workspaces.sandboxes import Mount

# The tests' own job has these two already.
_TAKEN = (ENVIRONMENT, "/opt/tools")


class ProgramGrader(Grader):
    """The runner of black-box tests, on a program with another runtime or a command of its own."""

    def grade(
        self,
        checkpoint: Checkpoint,
        solution: Path,
        digest: str,
        shares: int = 1,
        only: Collection[str] | None = None,
    ) -> tuple[Grade, bytes]:
        """The grade and pytest's output. A program that cannot be built fails its tests."""
        started, installation, install_output, causes = time.monotonic(), None, None, []
        if need := self.unmet_needs(checkpoint):
            raise GraderError(need)
        build, start = self.project.runtime.program(self.trajectory.entry_file)
        project = replace(self.project, setup=self.trajectory.setup or build)
        with ExitStack() as stack:
            fill = partial(shutil.copytree, solution, symlinks=True)
            try:
                installation = stack.enter_context(project.prepared(fill, Wanted()))
            except InstallFailed as failure:
                install_output = failure.output
            except SetupFailed as failure:
                causes = [f"it cannot be built: {one_line(str(failure))}"]
            launcher = Mount(stack.enter_context(scratch_folder()) / "start", "/opt/start")
            launcher.source.write_bytes(self._script(installation, self.trajectory.start or start))
            launcher.source.chmod(0o755)
            setup = self._with_program(checkpoint, solution, installation, launcher)
            grade, output = self._graded(setup, install_output, shares, only, started)
        packages = (*grade.instrument.test_packages, *self.toolchain_versions)
        changes = {
            "instrument": grade.instrument.model_copy(update={"test_packages": packages}),
            "solution_packages": installation.packages if installation else (),
            "causes": (*causes, *grade.causes),
        }
        return grade.model_copy(update=changes), output

    def _with_program(
        self, step: Checkpoint, solution: Path, built: Installation | None, launcher: Mount
    ) -> PytestSetup:
        environment, mounts = self._bare_environment(), [launcher]
        if built:
            solution = built.checkout.root
            mounts += [
                built.checkout.shared,
                *(m for m in built.tools.mounts if m.target not in _TAKEN),
            ]
        if built and built.environment:
            environment = Environment(built.environment.folder, built.environment.seal)
        own = [mount for mount in mounts if mount not in self.environments.interpreter.mounts]
        overrides = PytestOverrides(launcher=self.environments.sandbox.locate(launcher), mounts=own)
        return replace(self._pytest_setup(step, solution, environment), overrides=overrides)

    def _script(self, built: Installation | None, start: str) -> bytes:
        """A program that is given the entry file's path, and runs `start` from any folder."""
        if built is None:
            return b"#!/bin/sh\necho 'The program was not built.' >&2\nexit 127\n"
        root, tools = built.checkout.root, built.tools
        words = [
            f'"$top"/{shlex.quote(word)}' if _is_path(root, word) else shlex.quote(word)
            for word in shlex.split(start)
        ]
        lines = [
            "#!/bin/sh",
            f"top=${{1%/{shlex.quote(self.trajectory.entry_file)}}}; shift",
            *(f"export {name}={shlex.quote(value)}" for name, value in tools.env.items()),
            *(f'PATH={shlex.quote(folder)}:"$PATH"' for folder in reversed(tools.path)),
            f'exec {" ".join(words)} "$@"\n',
        ]
        return os.fsencode("\n".join(lines))


def _is_path(root: Path, word: str) -> bool:
    """Whether a word names something in the workspace. A bare one, such as `serve`, does not."""
    return word[:1] != "/" and ("/" in word or "." in word) and os.path.lexists(root / word)
