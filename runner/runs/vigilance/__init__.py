"""The vigilance track: plant between turns, probe after them, and tell the agent at the end."""
