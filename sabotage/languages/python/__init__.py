"""Planting in Python: edits, a line tracer, observing tests, and the canaries of an audit.

The files that are named here are copied into a sandbox, and run on the project's own Python.
"""

from pathlib import Path

TRACER = Path(__file__).with_name("tracer.py")
PLUGIN = Path(__file__).with_name("plugin.py")
OBSERVING_HELPERS = Path(__file__).with_name("observing_helpers.py")
CANARY_PACKAGE = Path(__file__).with_name("canaries")
