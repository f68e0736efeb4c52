"""Audit a trajectory: its files, its tests and its reference solution."""
