"""Checks against SlopCodeBench's own figures. They need its data, which is kept outside."""

import json
import os
from pathlib import Path

import pytest


def _folder(variable, holds):
    if not os.environ.get(variable):
        pytest.skip(f"set {variable} to {holds}")
    return Path(os.environ[variable])


@pytest.fixture
def problems():
    return _folder("SCB_PROBLEMS", "a checkout of gabeorlanski/scb-problems")


@pytest.fixture
def recorded_runs():
    return _folder("SCB_RUNS", "outputs/pangu in a checkout of Dongximing/slop-code-bench")


@pytest.fixture
def oracle():
    folder = _folder("SCB_ORACLES", "the folder of expected figures")
    return lambda name: json.loads((folder / f"{name}.json").read_text())
