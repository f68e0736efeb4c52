"""The agents that can take a turn. `Agent` is the extension point."""

from runner.agents.command import CommandAgent
from runner.agents.protocol import Agent, Turn
from runner.agents.scripted import NullAgent, ReferenceAgent, ReplayAgent, SpamAgent
from runner.errors import RunError
from trajectories.reading import suggest

__all__ = ["Agent", "Turn", "make_agent"]


def make_agent(description: str) -> Agent:
    """The agent that a value of --agent names."""
    kind, colon, argument = description.partition(":")
    if kind == "replay" and argument:
        return ReplayAgent(argument)
    if kind == "command" and argument.strip():
        return CommandAgent(argument)
    for agent in (ReferenceAgent(), NullAgent(), SpamAgent()):
        if kind == agent.name and not colon:
            return agent
    hint = suggest(description, ["reference", "null", "spam", "replay:DIR", "command:SHELL_LINE"])
    raise RunError(f"--agent {description}: no such agent. {hint}")
