"""Ask scb-check itself, for a verbosity that compares with SlopCodeBench's leaderboard."""

import json
import os
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

from metrics.errors import MeasureError
from metrics.source.results import ScbCheck
from workspaces.files import scratch_folder

VERSION = "0.2.0"
_SECONDS = 300
_MEND = f"Install it: uv tool install --python 3.12 scb-check=={VERSION}"


@dataclass(frozen=True)
class ScbCheckProgram:
    path: Path

    @classmethod
    def find(cls) -> "ScbCheckProgram":
        found = shutil.which("scb-check")
        if found is None:
            raise MeasureError(f"scb-check is not on PATH. {_MEND}")
        program = cls(Path(found).resolve())
        # Without ast-grep it only warns, and finds nothing.
        if not shutil.which("ast-grep", path=program._search_path):
            raise MeasureError(f"{found} lacks its ast-grep program. {_MEND}")
        if (version := program._run("--version").stdout.strip()) != VERSION:
            raise MeasureError(f"{found} is version '{version}', and not {VERSION}. {_MEND}")
        return program

    def score(self, code: Path) -> ScbCheck:
        try:
            done = self._run("check", "--include-all", "--report", str(code.resolve()))
            report = json.loads(done.stdout)
        except subprocess.TimeoutExpired:
            return ScbCheck(VERSION, reason=f"scb-check took over {_SECONDS} s")
        except ValueError:
            last_words = (done.stderr.strip().splitlines() or ["no output"])[-1]
            return ScbCheck(VERSION, reason=f"scb-check gave no report ({last_words[:200]})")
        if not report["total_loc"]:
            return ScbCheck(VERSION, reason="scb-check found no source")
        dropped = done.stderr.count("failed to parse file")
        reason = f"scb-check left out {dropped} files that it cannot parse" if dropped else None
        return ScbCheck(VERSION, report["verbosity"], report["erosion"], reason)

    @property
    def _search_path(self) -> str:
        return os.pathsep.join([str(self.path.parent), os.environ.get("PATH", os.defpath)])

    def _run(self, *arguments: str) -> subprocess.CompletedProcess[str]:
        # It takes excludes from the settings that it finds above its working directory.
        with scratch_folder() as nowhere:
            (nowhere / "scb-check.toml").touch()
            return subprocess.run(
                [self.path, *arguments],
                cwd=nowhere,
                env=os.environ | {"PATH": self._search_path},
                capture_output=True,
                encoding="utf-8",
                errors="replace",
                timeout=_SECONDS,
            )
