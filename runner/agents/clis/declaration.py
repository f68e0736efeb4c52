"""How to start a CLI and read what it says."""

from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Literal

import jinja2
from jinja2.meta import find_undeclared_variables
from jinja2.sandbox import SandboxedEnvironment
from pydantic import AfterValidator, BeforeValidator, Field

from runner.agents.clis.readers import READERS
from runner.agents.endpoints.endpoint import Api
from trajectories.reading import InnerPath, Section, known_format, suggest

BUNDLED = {path.stem: path for path in sorted(Path(__file__).parent.glob("*.yaml"))}

_JINJA = SandboxedEnvironment(undefined=jinja2.StrictUndefined, keep_trailing_newline=True)
_EXAMPLES = {
    **dict.fromkeys(("model", "base_url", "key", "home", "workspace", "prompt"), "x"),
    "context_window": 1,
    "needs_responses": True,
}


def render(template: str, **values: object) -> str:
    return _JINJA.from_string(template).render(**values)


def _renders(template: str) -> str:
    try:
        render(template, **_EXAMPLES)
    except Exception as error:  # A template's expressions can raise anything.
        raise ValueError(f"{error}. A template may use: {', '.join(_EXAMPLES)}") from error
    return template


def _known_reader(name: str) -> str:
    if name not in READERS:
        raise ValueError(f"no reader is called '{name}'. {suggest(name, READERS)}".rstrip("."))
    return name


Template = Annotated[str, AfterValidator(_renders)]
_lower = BeforeValidator(lambda value: value.lower() if isinstance(value, str) else value)


class Declaration(Section):
    """An agent's CLI.

    Its templates may use model, base_url, key, home, workspace, prompt, context_window and
    needs_responses.
    """

    format: Annotated[int, AfterValidator(known_format)] = Field(
        description="The version of this file's format: 1."
    )
    program: str = Field(
        min_length=1, description="The program's name, or its path relative to this file."
    )
    api: Annotated[Api | Literal["none"], _lower] = Field(
        description="The API that it speaks, or `none` if it has a login of its own."
    )
    arguments: tuple[Template, ...] = Field(
        description="Its arguments. The prompt is on standard input, unless one holds it."
    )
    arguments_with: dict[InnerPath, tuple[Template, ...]] = Field(
        default_factory=dict,
        description="Arguments that are added if the workspace or the set-up's HOME has a path.",
    )
    resume_arguments: tuple[Template, ...] | None = Field(
        default=None, description="Arguments that are added to go on with a conversation."
    )
    version_arguments: tuple[str, ...] = Field(
        default=("--version",), description="Arguments that make it print its version."
    )
    install: str | None = Field(default=None, description="A hint for when the program is missing.")
    environment: dict[Annotated[str, Field(pattern=r"^\w+$")], Template] = Field(
        default_factory=dict,
        description="Variables to set, beside the API's usual ones for address and key.",
    )
    files: dict[InnerPath, Template] = Field(
        default_factory=dict, description="Files to write under its HOME, by their paths."
    )
    login_files: tuple[InnerPath, ...] = Field(
        default=(), description="Files of your own HOME to lend it."
    )
    events: Annotated[str, _lower, AfterValidator(_known_reader)] = Field(
        default="text", description="The reader for its output: a bundled agent's name, or `text`."
    )
    events_file: InnerPath | None = Field(
        default=None, description="A file under its HOME to read instead of standard output."
    )
    accumulates: tuple[Literal["cost", "tokens"], ...] = Field(
        default=(), description="What it reports as a total since the conversation began."
    )

    @property
    def takes_prompt_as_argument(self) -> bool:
        return "prompt" in _variables(self.arguments)

    @property
    def takes_context_window(self) -> bool:
        templates = [*self.arguments, *self.environment.values(), *self.files.values()]
        return "context_window" in _variables([*templates, *(self.resume_arguments or ())])


def _variables(templates: Iterable[str]) -> set[str]:
    return {name for each in templates for name in find_undeclared_variables(_JINJA.parse(each))}
