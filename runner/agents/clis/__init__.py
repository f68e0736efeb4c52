"""Coding agents that come as a command: a YAML declaration each, over one mechanism."""
