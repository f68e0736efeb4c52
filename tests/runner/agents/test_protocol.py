"""The conformance suite that every agent passes, then what each one does."""

import pytest

from runner import RunError
from runner.agents.errors import AgentUnavailable
from runner.agents.protocol import AgentOptions, TurnContext
from runner.agents.registry import make_agent
from tests.support.files import contents, write
from trajectories import load_trajectories
from workspaces.processes import Limits


@pytest.fixture
def workspace(tmp_path):
    return write(tmp_path / "workspace", {"old.py": "", "env/pyvenv.cfg": ""})


@pytest.fixture
def take_turn(calc, workspace, sandbox, tmp_path):
    def take(description, number=1, seconds=60):
        agent, [trajectory] = make_agent(description, AgentOptions()), load_trajectories(calc)
        agent.prepare(trajectory, trajectory.checkpoints, sandbox, print)
        records = tmp_path / "records"
        records.mkdir(exist_ok=True)
        step = trajectory.checkpoints[number - 1]
        limits = Limits(seconds=seconds)
        return agent.take_turn(
            TurnContext(
                trajectory,
                step,
                "Do it.",
                7,
                workspace,
                records,
                tmp_path,
                tmp_path / "receipt",
                sandbox,
                limits,
            )
        )

    return take


@pytest.mark.parametrize(
    "description", ["null", "spam", "reference", "replay:own", "command:cat > a"]
)
def test_conformance(description, take_turn, calc, workspace):
    before = contents(write(calc, {"replays/own/checkpoint_1/calc.py": "x"}))
    assert make_agent(description, AgentOptions()).name == description
    assert take_turn(description).stop_reason == "finished"
    first = contents(workspace)
    take_turn(description)
    assert contents(workspace) == first
    assert "env/pyvenv.cfg" in first
    assert contents(calc) == before


def test_reference_adds_and_removes(take_turn, workspace):
    take_turn("reference")
    take_turn("reference", 2)
    assert set(contents(workspace)) == {"old.py", "env/pyvenv.cfg", "calc.py", "operations.py"}


@pytest.mark.parametrize("step", ["checkpoint_1", "checkpoint_1/snapshot", "calc/checkpoint_1"])
def test_replay_replaces_the_workspace_or_leaves_it_alone(step, take_turn, workspace, tmp_path):
    recording = write(tmp_path / "recording", {f"{step}/new.py": ""})
    take_turn(f"replay:{recording}")
    assert take_turn(f"replay:{recording}", 2).detail == "there was nothing to replay"
    assert set(contents(workspace)) == {"new.py", "env/pyvenv.cfg"}


def test_replay_refuses_partial_solutions(take_turn, calc):
    with pytest.raises(RunError, match="Use --agent reference"):
        take_turn(f"replay:{calc / 'solutions'}")


def test_a_command_can_commit(take_turn):
    assert take_turn("command:git init -q && git add old.py && git commit -qm work").exit_code == 0


def test_command_gets_the_prompt_the_seed_and_python(take_turn, workspace, tmp_path):
    take_turn("command:cat; python -c 'print(6 * 7)' > answer; echo $SEED >&2")
    assert (workspace / "answer").read_text() == "42\n"
    records = contents(tmp_path / "records")
    assert (records["stdout.txt"], records["stderr.txt"]) == (b"Do it.", b"7\n")


@pytest.mark.parametrize(
    ("line", "seconds", "stop_reason"),
    [
        ("touch begun; exit 3", 60, "crashed"),
        ("touch a; no-such-linter", 60, "crashed"),
        ("sleep 60", 1, "time_limit"),
    ],
)
def test_command_stop_reasons(line, seconds, stop_reason, take_turn):
    assert take_turn(f"command:{line}", seconds=seconds).stop_reason == stop_reason


@pytest.mark.parametrize(
    "line", ["no-such-agent --go", "python /absent/agent.py", "sh /absent/agent.sh"]
)
def test_a_missing_program_is_not_a_turn(line, take_turn):
    with pytest.raises(AgentUnavailable, match="never got started"):
        take_turn(f"command:{line}")
