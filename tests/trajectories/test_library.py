import ast

import pytest

from trajectories import load_trajectories
from trajectories.loading import bundled_names

STEPS = [
    pytest.param(trajectory, step, id=f"{name}-{step.number}")
    for name in bundled_names()
    for trajectory in load_trajectories(name)
    for step in trajectory.checkpoints
]


@pytest.mark.parametrize(("trajectory", "step"), STEPS)
def test_fifteen_tests_each_quote_their_spec(trajectory, step):
    module = ast.parse((trajectory.tests / step.test_file).read_text("utf-8"))
    quotes = [ast.get_docstring(node) for node in module.body if isinstance(node, ast.FunctionDef)]
    spec = " ".join(step.spec.split())
    assert len(quotes) >= 15
    assert [quote for quote in quotes if " ".join(quote.split()) not in spec] == []
