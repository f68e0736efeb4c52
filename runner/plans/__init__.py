"""A test of several agents, with its bars written down beforehand."""
