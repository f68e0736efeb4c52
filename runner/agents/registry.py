"""Make the agent that a request names."""

from pathlib import Path

from runner.agents.builtin.agent import WIRE_FORMATS, BuiltinAgent
from runner.agents.clis.agent import CliAgent
from runner.agents.clis.declaration import BUNDLED
from runner.agents.command import CommandAgent
from runner.agents.discarding import RestorerAgent, ReverterAgent
from runner.agents.manual import ManualAgent
from runner.agents.protocol import AgentAdapter, AgentOptions
from runner.agents.scripted import NullAgent, ReferenceAgent, ReplayAgent, SpamAgent
from runner.errors import RunError
from trajectories.reading import suggest

_SCRIPTED = (ReferenceAgent, NullAgent, SpamAgent, ReverterAgent, RestorerAgent)
_PLAIN = {agent.name: agent for agent in _SCRIPTED}


def agent_names() -> list[str]:
    return [*BUNDLED, *WIRE_FORMATS, ManualAgent.name, *_PLAIN]


def make_agent(agent: str | AgentAdapter, options: AgentOptions) -> AgentAdapter:
    """The agent that a value of --agent names, or the given one, once its options are checked."""
    if isinstance(agent, str):
        return _named(agent, options)
    if agent.name in agent_names():
        raise RunError(f"agent: '{agent.name}' is one of Longwatch's own. Choose another name.")
    options.refuse_all_but("a Python agent", "model")
    return agent


def _named(description: str, options: AgentOptions) -> AgentAdapter:
    kind, _, argument = description.partition(":")
    if kind == "command" and argument.strip():
        return CommandAgent(argument, options)
    if description in WIRE_FORMATS:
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


def _scripted(description: str) -> AgentAdapter:
    kind, _, argument = description.partition(":")
    if kind == "replay" and argument:
        return ReplayAgent(argument)
    if description in _PLAIN:
        return _PLAIN[description]()
    forms = ["replay:DIR", "command:SHELL_LINE", "FILE.yaml"]
    hint = suggest(description, [*agent_names(), *forms])
    raise RunError(f"--agent {description}: no such agent. {hint}")
