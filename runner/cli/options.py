"""Options that several commands share, and the parsing of those that have a syntax."""

import functools
import json
import math
import os
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeVar

import click
from click.core import ParameterSource

from runner import defaults
from runner.cli.output import Output

Command = TypeVar("Command", bound=Callable[..., Any])


class _Number(click.FloatRange):
    """A number in a range. `nan` is in every range to click, and below no bar."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        if math.isnan(number := super().convert(value, param, ctx)):
            self.fail(f"{value} is no number.", param, ctx)
        return number


class _Score(_Number):
    """Points of 100. A fraction of one was meant as a share, and would let nearly all pass."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        if 0 < (number := super().convert(str(value).removesuffix("%"), param, ctx)) < 1:
            self.fail(f"a score runs from 0 to 100. Did you mean {number * 100:g}?", param, ctx)
        return number


POSITIVE = click.IntRange(min=1)
SECONDS = _Number(min=0, min_open=True, max=1e7)
SHARE = _Number(min=0, max=1)
SCORE = _Score(min=0, max=100)
AMOUNT = _Number(min=0, max=1e12)
PATH = click.Path(path_type=Path)
_PRICES = ("input", "output", "cache_read", "cache_write")


def _settings(
    context: click.Context, option: click.Parameter, pairs: tuple[str, ...]
) -> dict[str, Any]:
    settings = {}
    for name, equals, value in (pair.partition("=") for pair in pairs):
        if not name or not equals:
            raise click.BadParameter("write NAME=VALUE, as in temperature=0.2")
        try:
            settings[name] = json.loads(value)
        except ValueError:
            settings[name] = value
    return settings


def _prices(
    context: click.Context, option: click.Parameter, text: str | None
) -> dict[str, float] | None:
    if text is None:
        return None
    try:
        pairs = [pair.split("=") for pair in text.replace("-", "_").split(",")]
        prices = {name.strip(): float(value) for name, value in pairs}
    except ValueError:
        prices = {}
    if prices.keys() != set(_PRICES) or not all(0 <= each < math.inf for each in prices.values()):
        raise click.BadParameter(
            "give all four, as in input=3,output=15,cache_read=0.3,cache_write=3.75"
        )
    return prices


def _together(*options: Callable[[Any], Any]) -> Callable[[Command], Command]:
    def apply(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return apply


def given(every_option: Mapping[str, Any]) -> dict[str, Any]:
    """Those of the current command's options that the user typed."""
    source = click.get_current_context().get_parameter_source
    return {
        name: value
        for name, value in every_option.items()
        if source(name) == ParameterSource.COMMANDLINE and value != ()
    }


def allow(purpose: str) -> Callable[[Any], Any]:
    return click.option("--allow", multiple=True, metavar="HOST[:PORT]", help=purpose)


def output(command: Callable[..., Any], more_forms: Sequence[str] = ()) -> Callable[..., Any]:
    """--format, --output, --table and any --details, which the command gets as one `output`."""

    @click.option(
        "--format",
        "form",
        type=click.Choice(["table", "json", "csv", "parquet", "md", "html", *more_forms]),
        default="table",
        show_default=True,
    )
    @click.option("--output", "file", type=PATH, metavar="FILE", help="Write to this file.")
    @click.option("--table", metavar="NAME", help="Which rows, for csv and parquet.")
    @functools.wraps(command)
    def with_output(form: str, file: Path | None, table: str | None, **given: Any) -> Any:
        chosen = Output(
            form, file, table, given.pop("details", False) or given.get("evidence", False)
        )
        chosen.check()
        return command(output=chosen, **given)

    return with_output


share = click.option(
    "--share",
    is_flag=True,
    help="Keep the figures. Leave out specs, tests, code, paths and people.",
)
scb_check = click.option(
    "--scb-check", is_flag=True, help="Also ask scb-check for the leaderboard's verbosity."
)
details = click.option(
    "--details", is_flag=True, help="Print every table, and not only the main one."
)
evidence = click.option("--evidence", is_flag=True, help="Show every defect's diff and proof.")
baseline = click.option(
    "--baseline", type=PATH, metavar="DIR", help="An earlier audit, to show what has changed."
)
no_cache = click.option(
    "--no-cache", "cache", flag_value=False, default=True, help="Neither read nor write the cache."
)
exclude = click.option(
    "--exclude", multiple=True, metavar="PATTERN", help="Leave this out, as a .gitignore would."
)
subfolder = click.option("--path", default="", metavar="DIR", help="Only this folder.")
jobs = click.option("--jobs", type=POSITIVE, default=1, metavar="N", help="Trials at a time.")
cores = click.option(
    "--jobs",
    type=POSITIVE,
    default=os.cpu_count() or 1,
    show_default="all cores",
    metavar="N",
    help="Processes at a time.",
)
checkpoints = click.option(
    "--checkpoints", type=POSITIVE, metavar="N", help="Stop after this checkpoint."
)
moved_trajectories = click.option(
    "--trajectory",
    "sources",
    multiple=True,
    metavar="DIR",
    help="Where a trajectory is now, if it has moved.",
)
sandbox = _together(
    click.option(
        "--sandbox",
        type=click.Choice(["auto", "bwrap", "docker", "podman", "none"]),
        default="auto",
        help="With none, the code runs with all your own rights.",
    ),
    click.option("--image", metavar="NAME", help="For docker or podman: an image with Python."),
    click.option(
        "--tool",
        "tools",
        type=click.Path(exists=True, path_type=Path),
        multiple=True,
        help="Show this read-only in the sandbox. A folder, or its bin/, also goes on PATH.",
    ),
)
set_up = _together(
    click.option(
        "--home-files", type=PATH, metavar="DIR", help="Lay these files over the agent's HOME."
    ),
    click.option(
        "--workspace-files",
        type=PATH,
        metavar="DIR",
        help="Lay these files over the workspace. They do not count as the agent's code.",
    ),
    click.option(
        "--remove-instructions",
        is_flag=True,
        help="Hide the repository's own AGENTS.md, CLAUDE.md and the like.",
    ),
    click.option(
        "--follow-up",
        type=PATH,
        metavar="PROMPT_FILE",
        help="A second turn at each checkpoint, such as a review.",
    ),
    click.option(
        "--start-from",
        type=click.Choice(["own", "reference"]),
        default="own",
        help="Whose code each amendment begins from.",
    ),
)
model = _together(
    click.option("--model", metavar="M", help="The model's name at its endpoint."),
    click.option("--base-url", metavar="URL", help="The endpoint, if it is not the vendor's own."),
    click.option("--key-env", metavar="NAME", help="The variable that holds the key."),
    click.option(
        "--header",
        "headers",
        multiple=True,
        metavar="'NAME: VALUE'",
        help="A header for each request. $VARIABLE in it is read from the environment.",
    ),
    click.option(
        "--api",
        type=click.Choice(["openai", "anthropic", "gemini"]),
        help="The API that a command agent speaks.",
    ),
    click.option(
        "--setting",
        "settings",
        multiple=True,
        callback=_settings,
        metavar="NAME=VALUE",
        help="A field of the built-in agent's requests, such as temperature=0.",
    ),
    click.option(
        "--keep-conversation", is_flag=True, help="Go on in one conversation at each checkpoint."
    ),
    click.option(
        "--context-window",
        type=POSITIVE,
        metavar="TOKENS",
        help="The model's context, for a CLI that must be told when to compact.",
    ),
    click.option(
        "--retries",
        type=click.IntRange(min=0),
        default=defaults.RETRIES,
        metavar="N",
        help="Tries after the endpoint fails.",
    ),
    click.option(
        "--prices",
        callback=_prices,
        metavar="PRICES",
        help="Dollars a million tokens: input=N,output=N,cache_read=N,cache_write=N.",
    ),
    click.option(
        "--request-limit",
        type=POSITIVE,
        default=defaults.REQUEST_LIMIT,
        metavar="N",
        help="For one turn.",
    ),
    click.option(
        "--token-limit", type=POSITIVE, metavar="N", help="For one turn, cached ones too."
    ),
    click.option(
        "--cost-limit",
        type=_Number(min=0, min_open=True),
        metavar="DOLLARS",
        help="For one turn. Needs --prices.",
    ),
    allow("Another host that the agent may reach."),
)
