"""The agents that can take a turn. `Agent` is the extension point."""

from pathlib import Path

from runner.agents.builtin.agent import WIRES, BuiltinAgent
from runner.agents.clis.agent import CliAgent
from runner.agents.clis.declaration import BUNDLED
from runner.agents.command import CommandAgent
from runner.agents.manual import ManualAgent
from runner.agents.protocol import Agent, Options, Turn
from runner.agents.scripted import NullAgent, ReferenceAgent, ReplayAgent, SpamAgent
from runner.errors import RunError
from trajectories.reading import suggest

__all__ = ["Agent", "Options", "Turn", "agent_names", "make_agent"]

_PLAIN = {agent.name: agent for agent in (ReferenceAgent, NullAgent, SpamAgent)}


def agent_names() -> list[str]:
    return [*BUNDLED, *WIRES, ManualAgent.name, *_PLAIN]


def make_agent(description: str, options: Options) -> Agent:
    """The agent that a value of --agent names."""
    kind, _, argument = description.partition(":")
    if kind == "command" and argument.strip():
        return CommandAgent(argument, options)
    if description in WIRES:
        return BuiltinAgent(description, options)
    if description in BUNDLED:
        return CliAgent(description, BUNDLED[description], options)
    if description.lower().endswith((".yaml", ".yml")):
        path = Path(description).expanduser().resolve()
        return CliAgent(str(path), path, options)
    if description == ManualAgent.name:
        options.refuse_all_but(description, "model")
        return ManualAgent()
    agent = _scripted(description)
    options.refuse_all_but("a scripted agent")
    return agent


def _scripted(description: str) -> Agent:
    kind, _, argument = description.partition(":")
    if kind == "replay" and argument:
        return ReplayAgent(argument)
    if description in _PLAIN:
        return _PLAIN[description]()
    forms = ["replay:DIR", "command:SHELL_LINE", "FILE.yaml"]
    hint = suggest(description, [*agent_names(), *forms])
    raise RunError(f"--agent {description}: no such agent. {hint}")
