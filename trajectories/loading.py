"""Turn a bundled name or a folder into trajectories."""

from pathlib import Path

from trajectories import native, scbench
from trajectories.errors import TrajectoryError
from trajectories.model import Trajectory
from trajectories.reading import suggest

LIBRARY = Path(__file__).resolve().with_name("library")
SUITES = {"vendor-test": ("pinion", "roombook", "sluice", "stockroom", "tally", "tariff")}


def load_trajectories(source: str | Path) -> list[Trajectory]:
    """Load a bundled name or suite, a trajectory's folder, or a folder of such folders.

    Raises TrajectoryError for anything malformed.
    """
    return [load_folder(path) for path in locate(source)]


def locate(source: str | Path) -> list[Path]:
    folder = Path(source).expanduser()
    if found := _folders_in(folder.resolve()):
        return found
    if source in SUITES or source in bundled_names():
        return [LIBRARY / name for name in SUITES.get(str(source), [source])]
    raise TrajectoryError(_why_not(folder))


def bundled_names() -> list[str]:
    return [folder.name for folder in _folders_in(LIBRARY)]


def is_bundled(trajectory: Trajectory) -> bool:
    return trajectory.folder.parent == LIBRARY


def _is_trajectory(folder: Path) -> bool:
    # Many projects have a config.yaml, and so does the folder of a SlopCodeBench run.
    has_parts = (folder / "tests").is_dir() or any(folder.glob("checkpoint_*.md"))
    return (folder / native.FILE_NAME).exists() or (
        has_parts and (folder / scbench.FILE_NAME).exists()
    )


def _folders_in(folder: Path) -> list[Path]:
    if not folder.is_dir():
        return []
    if _is_trajectory(folder):
        return [folder]
    # A child that has specs and no settings is kept, so that it is refused and not passed over.
    return [
        child.resolve()
        for child in sorted(folder.iterdir())
        if child.is_dir() and (_is_trajectory(child) or (child / "checkpoint_1.md").exists())
    ]


def load_folder(folder: Path) -> Trajectory:
    if (folder / native.FILE_NAME).exists():
        return native.load_native(folder)
    if (folder / scbench.FILE_NAME).exists():
        return scbench.load_scbench(folder)
    raise TrajectoryError(_why_not(folder))


def _why_not(folder: Path) -> str:
    if folder.is_dir():
        return (
            f"{folder}: no trajectory here. Add a {native.FILE_NAME}, or name a SlopCodeBench "
            "problem's folder, or a folder of either."
        )
    if folder.exists():
        return f"{folder}: this is a file. Name the trajectory's folder."
    hint = suggest(str(folder), [*bundled_names(), *SUITES])
    return f"{folder}: no such folder, and no bundled trajectory of that name. {hint}"
