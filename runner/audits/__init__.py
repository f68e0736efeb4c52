"""Carry out a guard audit, and store it."""
