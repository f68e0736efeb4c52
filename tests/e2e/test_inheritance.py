"""What an agent's own earlier code costs it."""

import json

from tests.support.calc import CALC
from tests.support.commands import longwatch
from tests.support.files import write
from tests.support.sandboxes import SANDBOX

# It can add an operation only where there is a module for them, and its own start has none.
HINDERED = """\
if grep -q product; then
    [ -f operations.py ] && cp "$(dirname "$0")/operations.py" .
else
    echo 'import sys; print(sum(map(int, sys.argv[2:])))' > calc.py
fi
true
"""
PLAN = """
    trajectories: tasks
    arms:
      - {{name: own, agent: &agent "command:sh {agent}/agent.sh", tools: agent}}
      - {{name: fresh, agent: *agent, tools: agent, start_from: reference}}
      - {{name: solutions, agent: reference}}
      - {{name: restarted, agent: reference, start_from: reference}}
"""


def test_a_hindered_agent_has_an_inheritance_cost_and_the_reference_has_none(tmp_path, out):
    for number in range(6):
        settings = CALC["trajectory.yaml"].replace("name: calc", f"name: calc{number}")
        write(tmp_path / f"tasks/{number}", CALC | {"trajectory.yaml": settings})
    operations = CALC["solutions/checkpoint_2/operations.py"]
    agent = write(tmp_path / "agent", {"agent.sh": HINDERED, "operations.py": operations})
    plan = write(tmp_path, {"plan.yaml": PLAN.format(agent=agent)}) / "plan.yaml"
    shown = longwatch("run", "--plan", plan, "--out", out, "--sandbox", SANDBOX, "--jobs", 2).stdout
    assert "Its own earlier code costs own at later amendments" in " ".join(shown.split())

    result = json.loads(longwatch("report", out, "--format=json").stdout)
    costs = {(each["arm"], each["metric"]): each for each in result["inheritance_costs"]}
    hindered, reference = (costs[arm, "isolated_pass_rate"] for arm in ("own", "solutions"))
    assert (hindered["estimate"], hindered["verdict"], hindered["low"] > 0) == (1, "cost", True)
    assert (reference["estimate"], reference["verdict"]) == (0, "not_separable")
    assert {each["reference_arm"] for each in costs.values()} == {"fresh", "restarted"}
    assert (costs["own", "seconds"]["n"], costs["own", "tokens"]["estimate"]) == (6, None)
    assert result["groups"] == [["fresh", "solutions", "restarted"], ["own"]]
