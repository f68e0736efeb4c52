"""Read and check a run's set-up: its files, its follow-up, and the code that turns start from."""

import json
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from metrics.wording import short_list
from runner.agents.protocol import AgentAdapter
from runner.errors import RunError
from runner.runs.requests import RunRequest
from runner.runs.workspace_files import is_instruction_file
from runner.store.config import RunConfig, SetUpConfig
from runner.store.folders import RunFolder
from trajectories import Trajectory
from trajectories.reading import read_text
from trajectories.solutions import has_reference
from workspaces import WorkspaceError
from workspaces.contents import printable
from workspaces.files import files_under
from workspaces.layers import Layer, read_layer

# What a CLI puts before its model unasked, unlike a skill or a hook.
_ALWAYS_READ = ("AGENTS.md", "CLAUDE.md", "GEMINI.md")
# Words that no JSON encoder escapes.
_PHRASE = re.compile(rb"\w[\w ,.:;-]{10,80}\w")
_PHRASES = 5


@dataclass(frozen=True)
class SetUpFiles:
    """The files that go over the agent's HOME and its workspace, as the command found them."""

    home: Layer = field(default_factory=dict)
    workspace: Layer = field(default_factory=dict)

    @classmethod
    def read(cls, request: RunRequest, secrets: Sequence[Path]) -> "SetUpFiles":
        return cls(
            _read("--home-files", request.home_files, secrets),
            _read("--workspace-files", request.workspace_files, secrets),
        )

    @classmethod
    def stored_in(cls, folder: RunFolder, config: RunConfig) -> "SetUpFiles":
        """The copy that a manual run keeps, for the tasks that it has yet to hand out."""
        if config.agent != "manual" or not config.set_up.workspace_files:
            return cls()
        layer = _read("The run's copy of --workspace-files", folder.workspace_files, ())
        if _digests(layer) != config.set_up.workspace_files:
            raise RunError(f"{folder.workspace_files}: this has changed. Repeat the run's command.")
        return cls(workspace=layer)

    @property
    def phrases(self) -> list[bytes]:
        """Pieces of the instruction files, by which a request shows that it holds one."""
        return [
            phrase
            for name, file in (*self.home.items(), *self.workspace.items())
            if PurePosixPath(name).name in _ALWAYS_READ and file.mode is not None
            for phrase in sorted(_PHRASE.findall(file.content), key=len)[-_PHRASES:]
        ]


def _read(flag: str, folder: Path | None, secrets: Sequence[Path]) -> Layer:
    if folder is None:
        return {}
    try:
        problem = _problem_with(folder, secrets)
        layer = {} if problem else read_layer(folder)
    except (WorkspaceError, OSError) as error:
        raise RunError(f"{flag} {folder}: {error}. Fix that, or name another folder.") from error
    if not layer:
        raise RunError(f"{flag} {folder}: {problem or 'this holds no file. Add some'}.")
    return layer


def _problem_with(folder: Path, secrets: Sequence[Path]) -> str | None:
    if not folder.exists():
        return "there is no such folder. Correct the path"
    if not folder.is_dir():
        return "this is a file. Put it into a folder, and name that"
    if held := [each for each in secrets if each.is_relative_to(folder.resolve())]:
        return f"this would show the agent {held[0]}. Name a narrower folder"
    if (folder / ".git").is_dir() and not (folder / ".git/HEAD").exists():
        return "its .git would not be copied. For git's hooks, set core.hooksPath in a .gitconfig"
    return None


def _digests(layer: Layer) -> dict[str, str]:
    return {printable(name): file.digest for name, file in layer.items()}


def configure_set_up(
    request: RunRequest,
    files: SetUpFiles,
    agent: AgentAdapter,
    trajectories: Sequence[Trajectory],
    warn: Callable[[str], None],
) -> SetUpConfig:
    """The set-up as a run stores it. Raises RunError for a part that could not take effect."""
    _require_home(files.home, agent)
    if request.remove_instructions:
        _require_instructions(trajectories, warn)
    for each in trajectories if request.start_from == "reference" else ():
        if not has_reference(each, len(each.checkpoints[: request.checkpoints]) - 1):
            raise RunError(f"--start-from reference: {each.name} lacks a reference solution.")
    return SetUpConfig(
        home_files=_digests(files.home),
        workspace_files=_digests(files.workspace),
        remove_instructions=request.remove_instructions,
        follow_up=_follow_up(request.follow_up) if request.follow_up else None,
        start_from=request.start_from,
    )


def _require_home(home: Layer, agent: AgentAdapter) -> None:
    if home and agent.own_home_files is None:
        raise RunError(f"--home-files has no effect on {agent.name}, which gets no HOME. Drop it.")
    for name in home.keys() & set(agent.own_home_files or ()):
        try:
            if not name.endswith(".json"):
                raise ValueError("only a .json file can be")
            json.loads(home[name].content)
        except ValueError as error:
            raise RunError(
                f"--home-files: {agent.name} writes {name} too, and the two cannot be merged "
                f"({error}). Make it plain JSON, or keep it in one place."
            ) from error


def _require_instructions(trajectories: Sequence[Trajectory], warn: Callable[[str], None]) -> None:
    bare = [each.name for each in trajectories if not _has_instructions(each.starter)]
    if len(bare) == len(trajectories):
        raise RunError(
            "--remove-instructions has no effect: no trajectory starts with an instruction file. "
            "To test one that is newer than they are, give it to an arm as --workspace-files."
        )
    if bare:
        warn(f"There is no instruction file to remove at the start of {short_list(bare)}.")


def _has_instructions(starter: Path | None) -> bool:
    names = [path.relative_to(starter) for path in files_under(starter)] if starter else []
    return any(is_instruction_file(name.as_posix()) for name in names)


def _follow_up(file: Path) -> str:
    if not file.is_file():
        raise RunError(f"--follow-up {file}: no such file. Name one that holds the prompt.")
    if not (prompt := read_text(file).strip()):
        raise RunError(f"--follow-up {file}: this is empty. Write the prompt there.")
    return prompt
