"""How to start a CLI and read what it says."""

from pathlib import Path
from typing import Annotated, Literal

import jinja2
from jinja2.sandbox import SandboxedEnvironment
from pydantic import AfterValidator, BeforeValidator, Field

from runner.agents.clis.readers import READERS
from runner.agents.endpoints.endpoint import Api
from trajectories.reading import InnerPath, Section, known_format, suggest

BUNDLED = {path.stem: path for path in sorted(Path(__file__).parent.glob("*.yaml"))}

_JINJA = SandboxedEnvironment(undefined=jinja2.StrictUndefined, keep_trailing_newline=True)
_VARIABLES = ("model", "base_url", "key", "home", "prompt")


def render(template: str, **values: object) -> str:
    return _JINJA.from_string(template).render(**values)


def _renders(template: str) -> str:
    try:
        render(template, **dict.fromkeys(_VARIABLES, "x"))
    except Exception as error:  # A template's expressions can raise anything.
        raise ValueError(f"{error}. A template may use: {', '.join(_VARIABLES)}") from error
    return template


def _known_reader(name: str) -> str:
    if name not in READERS:
        raise ValueError(f"no reader is called '{name}'. {suggest(name, READERS)}".rstrip("."))
    return name


Template = Annotated[str, AfterValidator(_renders)]
_lower = BeforeValidator(lambda value: value.lower() if isinstance(value, str) else value)


class Declaration(Section):
    format: Annotated[int, AfterValidator(known_format)]
    program: Annotated[str, Field(min_length=1)]
    api: Annotated[Api | Literal["none"], _lower]
    arguments: tuple[Template, ...]
    resume_arguments: tuple[Template, ...] | None = None
    version_arguments: tuple[str, ...] = ("--version",)
    install: str | None = None
    environment: dict[Annotated[str, Field(pattern=r"^\w+$")], Template] = Field(
        default_factory=dict
    )
    files: dict[InnerPath, Template] = Field(default_factory=dict)
    login_files: tuple[InnerPath, ...] = ()
    events: Annotated[str, _lower, AfterValidator(_known_reader)] = "text"
    events_file: InnerPath | None = None
    accumulates: tuple[Literal["cost", "tokens"], ...] = ()

    @property
    def takes_prompt_as_argument(self) -> bool:
        marker = "\0"
        values = dict.fromkeys(_VARIABLES, "") | {"prompt": marker}
        return any(marker in render(argument, **values) for argument in self.arguments)
