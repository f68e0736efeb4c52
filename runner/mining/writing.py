"""Write a mined trajectory's folder: whole, or not at all."""

import shutil
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from metrics.history.footprint import footprint_of_commits, write_footprint
from runner.mining.amendments import Amendment
from runner.mining.project import Project
from runner.mining.results import LeftOut, MinedAmendment, MinedFile, MinedTrajectory, Settings
from runner.mining.specs import spec_text, title_of
from runner.mining.team import write_team
from trajectories.native import FILE_NAME
from trajectories.reading import FORMAT_VERSION
from trajectories.suites import HISTORY_FILE
from workspaces.files import remove
from workspaces.runtimes.running import ProjectRunner

MINED_FILE = "mined.json"


@dataclass(frozen=True)
class TrajectoryWriter:
    """The writer of one project's trajectories into `out`, by way of the folder `staging`."""

    project: Project
    runner: ProjectRunner
    settings: Settings
    out: Path
    staging: Path

    def write(self, label: str, amendments: Sequence[Amendment]) -> MinedFile:
        """Write one. Its name has the base's place in the history: a hash leads to the answer."""
        base, tip = amendments[0].before.sha, amendments[-1].tests.commit
        place = self.project.trees.repository.read("rev-list", "--first-parent", "--count", base)
        name, folder = f"{label}-{int(place):04}", self.staging
        remove(folder)
        self.project.trees.write(self.project.trees.files(base), folder / "starter")
        self._write_history(base, folder / HISTORY_FILE)
        steps = [
            self._write_step(n, each, amendments[: n - 1]) for n, each in enumerate(amendments, 1)
        ]
        for number, amendment in enumerate(amendments[:-1], 1):
            commits = [each.sha for each in (amendment.before, *amendment.commits)]
            needed = [each.sha for each in amendment.wishes]
            write_team(self.project.trees.repository, commits, needed, folder, number)
        settings = self._settings(label, base, tip) | {"checkpoints": steps}
        text = yaml.safe_dump(
            settings, sort_keys=False, allow_unicode=True, default_flow_style=None
        )
        (folder / FILE_NAME).write_text(text, encoding="utf-8")
        mined = MinedFile(
            trajectory=MinedTrajectory(
                name=name, base=base, tip=tip, amendments=list(map(_summary, amendments))
            ),
            left_out=list(_left_out(name, amendments)),
            settings=self.settings,
        )
        (folder / MINED_FILE).write_text(mined.model_dump_json(indent=1), encoding="utf-8")
        folder.rename(self.out / name)
        return mined

    def _write_history(self, base: str, path: Path) -> None:
        """Write a git bundle of all that leads to the base. `git bundle` would need a branch."""
        repository = self.project.trees.repository
        options = ("--revs", "--stdout", "--quiet", "--delta-base-offset")
        with (
            path.open("wb") as file,
            repository.stream("pack-objects", *options, stdin=f"{base}\n") as pack,
        ):
            file.write(f"# v2 git bundle\n{base} refs/heads/main\n\n".encode())
            shutil.copyfileobj(pack, file)

    def _settings(self, label: str, base: str, tip: str) -> dict[str, Any]:
        project, runner = self.project, self.runner
        suite = {
            "folder": project.suite.folder,
            "files": list(project.suite.files),
            "test": runner.test,
            "published_as": sorted({*runner.host.own_names, *project.published_names([base, tip])}),
        }
        is_python = project.runtime_name == "python"
        settings = {
            "format": FORMAT_VERSION,
            "description": f"Changes from the history of {label}, graded by its own tests.",
            "runtime": project.runtime_name,
            "python": runner.host.python.version.rpartition(".")[0] if is_python else None,
            "setup": runner.setup,
            "suite": _given(suite),
        }
        return _given(settings)

    def _write_step(
        self, number: int, amendment: Amendment, earlier: Sequence[Amendment]
    ) -> dict[str, Any]:
        folder, name, trees = self.staging, f"checkpoint_{number}", self.project.trees
        old, new = trees.files(amendment.before.sha), trees.files(amendment.tests.commit)
        changed = dict(new.items() - old.items())
        tests = {path: entry for path, entry in changed.items() if self.project.suite.holds(path)}
        trees.write(tests, folder / "tests" / name)
        trees.write(dict(changed.items() - tests.items()), folder / "solutions" / name)
        counted = amendment.found.counted.model_dump_json(indent=1)
        (folder / "tests" / f"{name}.json").write_text(counted, encoding="utf-8")
        footprint = footprint_of_commits(trees.repository, [each.sha for each in amendment.wishes])
        write_footprint(folder / "solutions" / f"{name}.json", footprint)
        spec = spec_text(amendment, earlier)
        (folder / f"{name}.md").write_text(spec, encoding="utf-8", errors="backslashreplace")
        step = {
            "title": _title(amendment),
            "timeout": amendment.tests.test_seconds,
            "suite_timeout": amendment.tests.total_seconds,
            "removes": sorted(old.keys() - new.keys()),
            "packages": list(amendment.tests.pins),
        }
        return _given(step)


def _given(settings: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in settings.items() if value}


def _title(amendment: Amendment) -> str:
    first, *others = amendment.wishes.values()
    return title_of(first) + (f", and {len(others)} more" if others else "")


def _summary(amendment: Amendment) -> MinedAmendment:
    return MinedAmendment(
        title=_title(amendment),
        commits=[each.sha for each in amendment.commits],
        needed=[each.sha for each in amendment.wishes],
        new_tests=len(amendment.found.new),
        regression_tests=len(amendment.found.regression),
        source_lines=sum(each.source_lines for each in amendment.wishes),
        thin=amendment.is_thin,
    )


def _left_out(name: str, amendments: Sequence[Amendment]) -> Iterator[LeftOut]:
    for number, amendment in enumerate(amendments, 1):
        for reason, tests in amendment.found.counted.left_out.items():
            yield LeftOut(reason=reason, trajectory=name, checkpoint=number, tests=tests)
