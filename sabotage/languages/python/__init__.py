"""Planting in Python: mutation operators, a line tracer, and the canaries of an audit.

The tracer and the canaries are copied into a sandbox, and run on the project's own Python.
"""

from pathlib import Path

TRACER = Path(__file__).with_name("tracer.py")
CANARY_PACKAGE = Path(__file__).with_name("canaries")
