import json
import signal
import subprocess

import pytest

from runner.agents.builtin import anthropic
from runner.agents.builtin.calls import calls_in_text, judge
from runner.agents.builtin.conversation import Call, Message
from tests.support.commands import COMMAND, ledger_of, report, run, run_arguments
from tests.support.model_agents import ModelAgentSuite, turn_file
from tests.support.model_server import PINGS, SILENCE, Failure, Reply, solve_calc
from tests.support.processes import wait_until

PRICES = "input=1000,output=5000,cache_read=100,cache_write=0"
OVERFLOW = Failure(400, "This model's maximum context length is 8 tokens")


class TestBuiltin(ModelAgentSuite):
    @pytest.fixture(params=["openai", "openai-responses", "anthropic"])
    def drive(self, request, calc, out, model_options):
        return lambda *options, code=0: run(
            calc, request.param, out, *model_options, *options, code=code
        )

    def test_tools_and_conduct(self, drive, model):
        model.script = [
            Reply("Too lo", [("write", '{"path": "cut.py", "cont')], truncated=True),
            Reply(calls=[("write", {"path": "calc.py", "content": "print(4)\n"})], streams=False),
            Reply(calls=[("edit", "{'path': 'calc.py', 'old': '4', 'new': '5'}"), ("fly", "{}")]),
            Reply(calls=[("edit", {"path": "calc.py", "old": "9", "new": ""})]),
            Reply(calls=[("read", {"path": "calc.py"}), ("shell", {"command": "touch $TMPDIR/a"})]),
            Reply(calls=[("shell", {"command": "cd $TMPDIR; ls a; sleep 60", "timeout": 1})]),
            Reply("Done."),
        ]
        [row] = drive("--checkpoints", 1, "--setting", "temperature=0.2")
        assert (row["strict_pass_rate"], row["changed_files"]) == (0.5, ["calc.py"])
        names = ["tool_calls", "malformed_strict", "malformed_lenient", "truncated_replies"]
        assert [row[name] for name in names] == [7, 2, 1, 1]
        last = model.requests[-1]["body"]
        assert last["temperature"] == 0.2
        for result in (
            "is malformed",
            "occurs 0 times",
            '"print(5)\\n"',
            "a\\n\\n[met the time limit]",
        ):
            assert result in json.dumps(last)


@pytest.fixture
def drive(calc, out, model_options):
    def one_turn(*options, code=0):
        return run(calc, "openai", out, *model_options, "--checkpoints", 1, *options, code=code)[0]

    return one_turn


@pytest.mark.parametrize(
    ("answer", "stop_reason", "requests"),
    [
        (Reply("Too lo", truncated=True), "truncated", 2),
        (Reply(calls=[("shell", "{")]), "malformed_tool_calls", 5),
        (OVERFLOW, "context_limit", 1),
    ],
)
def test_a_models_own_failing_is_graded(answer, stop_reason, requests, drive, model):
    model.otherwise = answer
    row = drive()
    assert (row["status"], row["stop_reason"], len(model.requests)) == (
        "graded",
        stop_reason,
        requests,
    )


def test_overflow_drops_old_output_and_goes_on(drive, model):
    model.script = [Reply(calls=[("shell", {"command": "seq 1000"})]), OVERFLOW]
    row = drive()
    assert (row["strict_pass_rate"], row["context_overflows"]) == (1, 1)
    assert ["999" in json.dumps(each["body"]["messages"][3]) for each in model.requests[1:3]] == [
        True,
        False,
    ]


@pytest.mark.parametrize(
    ("options", "stop_reason"),
    [(["--token-limit", 300], "token_limit"), (["--cost-limit", 0.4], "cost_limit")],
)
def test_limits_and_prices(options, stop_reason, drive, model, out):
    model.otherwise = Reply(calls=[("shell", {"command": "true"})])
    row = drive("--prices", PRICES, "--setting", "top_p=0.5", *options)
    assert (row["stop_reason"], row["requests"], row["cost_source"]) == (stop_reason, 2, "prices")
    assert row["cost"] == report(out)["summary"]["cost"] == pytest.approx(2 * (0.1 + 0.004 + 0.1))
    assert ledger_of(out)[1]["end"]["usage"]["sampling"] == {"top_p": 0.5}


def test_uncounted_tokens_are_unknown_not_zero(drive, model, out):
    model.script = [solve_calc, Reply("Done.", counted=False)]
    row = drive("--prices", PRICES)
    assert (row["strict_pass_rate"], row["tokens"]["output"], row["cost"]) == (1, None, None)
    assert "left tokens uncounted" in " ".join(report(out)["warnings"])


def test_an_outage_resumes_from_the_last_snapshot(drive, model, out):
    litter = Reply(calls=[("shell", {"command": "touch litter.py"})])
    model.script = [litter, Failure(503)]
    assert drive("--retries", 0, "--prices", PRICES, code=3)["status"] == "not_measured"
    assert drive("--prices", PRICES)["changed_files"] == ["calc.py"]
    assert report(out)["summary"]["discarded_cost"] == pytest.approx(0.204)
    assert "litter" in turn_file(out, "discarded-1/transcript.json").read_text()


def test_a_rejected_key_stops_the_whole_run(drive, model):
    model.otherwise = Failure(401)
    assert "HTTP 401" in drive("--trials", 3, code=3)["reason"]
    assert len(model.requests) == 1


@pytest.mark.parametrize("answer", [SILENCE, PINGS])
def test_a_silent_endpoint_is_an_outage(answer, drive, model):
    model.otherwise = answer
    assert "it was silent" in drive("--agent-timeout", 2, code=3)["reason"]


def test_a_slow_agent_is_graded(drive, model):
    model.script = [solve_calc, Reply(calls=[("shell", {"command": "sleep 60"})])]
    row = drive("--agent-timeout", 3)
    assert (row["stop_reason"], row["strict_pass_rate"]) == ("time_limit", 1)


def test_ctrl_c_does_not_wait_for_the_endpoint(calc, out, model, model_options):
    model.otherwise = SILENCE
    with subprocess.Popen(
        [COMMAND, *run_arguments(calc, "openai", out, *model_options)]
    ) as process:
        wait_until(lambda: model.requests)
        process.send_signal(signal.SIGINT)
        assert process.wait(30) == 130


@pytest.mark.parametrize(
    ("name", "written", "verdict"),
    [
        ("shell", '{"command": "ls", "timeout": 5}', "valid"),
        ("shell", '{"command": "ls", "timeout": "5"}', "repaired"),
        ("shell", '{"command": "ls", "colour": "red"}', "repaired"),
        ("shell", '```json\n{"command": "ls",}\n```', "repaired"),
        ("shell", json.dumps('{"command": "ls"}'), "repaired"),
        ("functions.Shell", '{"command": "ls"}', "repaired"),
        ("shell", '{"command": ["ls"]}', "malformed"),
        ("shell", '{"timeout": 5}', "malformed"),
        ("shell", "ls", "malformed"),
        ("browse", '{"command": "ls"}', "malformed"),
    ],
)
def test_judging_calls(name, written, verdict):
    call = Call(name=name, written=written)
    assert judge(call) == verdict
    assert call.arguments.get("command") == (None if verdict == "malformed" else "ls")


@pytest.mark.parametrize(
    ("text", "verdicts"),
    [
        ('Look: <tool_call>{"name": "read", "arguments": {"path": "a"}}</tool_call>', ["repaired"]),
        ('```json\n{"name": "read", "parameters": {"path": "a"}}\n```', ["repaired"]),
        ("<tool_call>read it</tool_call>", ["malformed"]),
        ('{"name": "Ann"}', []),
        ("All done.", []),
    ],
)
def test_calls_written_as_text(text, verdicts):
    assert list(map(judge, calls_in_text(text))) == verdicts


def test_signed_thinking_goes_back_unchanged():
    deltas = [
        {"type": "thinking_delta", "thinking": "Hm"},
        {"type": "signature_delta", "signature": "s"},
    ]
    start = {
        "type": "content_block_start",
        "index": 0,
        "content_block": {"type": "thinking", "thinking": ""},
    }
    reply = anthropic.assemble(
        [start, *({"type": "content_block_delta", "index": 0, "delta": d} for d in deltas)]
    )
    sent = anthropic.request([reply, Message(role="user", text="Go on.")], "m")["messages"]
    assert sent[0]["content"] == [{"type": "thinking", "thinking": "Hm", "signature": "s"}]
