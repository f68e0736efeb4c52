"""The sandboxes that this machine can test."""

import os

import pytest

from workspaces.sandboxes import why_no_bubblewrap

NO_BUBBLEWRAP = why_no_bubblewrap()
SANDBOX = "none" if NO_BUBBLEWRAP else "bwrap"
# CI must never pass by skipping the sandbox's tests.
needs_bubblewrap = pytest.mark.skipif(
    bool(NO_BUBBLEWRAP) and not os.environ.get("CI"), reason=str(NO_BUBBLEWRAP)
)


def image_for(engine):
    """The image that the developer has named for an engine's tests: one with sh and python3."""
    variable = f"{engine.upper()}_TEST_IMAGE"
    return os.environ.get(variable) or pytest.skip(f"set {variable}, where {engine} runs")
