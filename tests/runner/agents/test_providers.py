"""What providers really send, replayed on loopback through whole runs."""

import json
import time
from dataclasses import replace

import pytest

from runner.agents.builtin.agent import WIRE_FORMATS
from tests.support.commands import ledger_of, report, run
from tests.support.model_server import PINGS, Events, Failure, Reply, solve_calc
from tests.support.processes import wait_until

PRICES = ["--prices", "input=1000,output=5000,cache_read=100,cache_write=0"]
LONG_OUTPUT = Reply(calls=[("shell", {"command": "seq 1000"})], reasoning="Look first.")
OVERFLOW = Failure(400, "prompt is too long")
# An agent that asks once with tools, and then does as `more` says.
ASKER = """\
import json, os, time, urllib.request
def ask(**more):
    body = json.dumps({{"input": [{{"type": "additional_tools", "tools": [1]}}], **more}})
    url, key = os.environ["OPENAI_BASE_URL"], os.environ["OPENAI_API_KEY"]
    return urllib.request.urlopen(f"{{url}}/responses?key={{key}}", body.encode())
open("calc.py", "w").write("print(5)")
ask(stream=True).read()
{more}
"""


@pytest.fixture
def drive(calc, out, model_options):
    def one_turn(agent="openai", *options, code=0):
        return run(calc, agent, out, *model_options, "--checkpoints", 1, *options, code=code)[0]

    return one_turn


@pytest.fixture
def drive_asker(drive, tmp_path):
    def one_turn(more="", code=0):
        (script := tmp_path / "asker.py").write_text(ASKER.format(more=more))
        return drive(f"command:python {script}", "--api", "openai", "--tool", script, code=code)

    return one_turn


def chunks(*deltas):
    choices = [*({"delta": each} for each in deltas), {"delta": {}, "finish_reason": "tool_calls"}]
    return Events([{"choices": [choice]} for choice in choices])


def call(name, command, **more):
    function = {"name": "shell", "arguments": json.dumps({"command": command})}
    return {"tool_calls": [{"index": 0, "id": name, "function": function, **more}]}


def failed(code):
    response = {"status": "failed", "error": {"code": code, "message": "Not this"}}
    return Events([{"type": "response.failed", "response": response}])


def turns_begun(out):
    return sum(line["kind"] in ("turn", "failure") for line in ledger_of(out))


class TestFaultsAreNoScores:
    @pytest.mark.parametrize("streams", [True, False])
    def test_deepseek_running_short_is_an_outage(self, streams, drive, model):
        short = Reply("Let m", finish="insufficient_system_resource", streams=streams)
        model.otherwise = short
        assert "insufficient_system_resource" in drive("openai", "--retries", 0, code=3)["reason"]
        model.script, model.otherwise = [short], solve_calc
        row = drive()
        assert (row["strict_pass_rate"], row["failed_requests"], row["tokens"]["output"]) == (
            1,
            1,
            60,
        )

    def test_groqs_413_is_a_rate_limit(self, drive, model):
        model.script = [Failure(413, "Request too large", error={"code": "rate_limit_exceeded"})]
        row = drive()
        assert (row["strict_pass_rate"], row["context_overflows"]) == (1, 0)

    @pytest.mark.parametrize("agent", WIRE_FORMATS)
    def test_an_unknown_finish_reason_is_neither_graded_nor_paid_again(self, agent, drive, model):
        model.otherwise = Reply("Done.", finish="moon_phase")
        assert "'moon_phase', which Longwatch does not know" in drive(agent, code=3)["reason"]
        assert len(model.requests) == 1

    def test_an_agent_that_goes_on_past_an_unknown_reason_is_stopped(self, drive_asker, model):
        model.otherwise = Reply("Hm.", finish="moon_phase")
        assert "moon_phase" in drive_asker("while True: ask().read()", code=3)["reason"]
        assert len(model.requests) == 8

    def test_geminis_wait_in_the_body_is_kept(self, drive, model):
        times = []
        busy = Failure(429, headers={}, error={"details": [{"retryDelay": "2s"}]})
        model.script = [lambda _, a=a: times.append(time.monotonic()) or a for a in (busy, Reply())]
        assert drive()["stop_reason"] == "finished"
        assert times[1] - times[0] >= 2

    @pytest.mark.parametrize(
        ("answer", "advice"),
        [
            (Failure(429, error={"code": "insufficient_quota"}), "Add credit"),
            (Failure(400, error={"details": [{"reason": "API_KEY_INVALID"}]}), "Check the key"),
            (failed("insufficient_quota"), "Add credit"),
        ],
    )
    def test_a_spent_quota_or_a_bad_key_stops_the_run(self, answer, advice, drive, model):
        model.otherwise = answer
        assert advice in drive("openai-responses", "--trials", 3, code=3)["reason"]
        assert len(model.requests) == 1

    def test_openais_reasoning_models_are_sent_to_responses(self, drive, model):
        reason = drive("openai", "--model", "gpt-6.2-sol", code=3)["reason"]
        assert ("--agent openai-responses" in reason, len(model.requests)) == (True, 1)

    def test_a_fault_in_the_relay_is_not_the_agents(self, drive_asker, monkeypatch):
        monkeypatch.setattr("runner.agents.endpoints.requests._offers_tools", None)
        assert "a fault in Longwatch's relay" in drive_asker(code=3)["reason"]


class TestTheModelsOwnDoing:
    @pytest.mark.parametrize(
        ("agent", "answer"),
        [
            ("anthropic", Reply("No", [("shell", {"command": "touch a.py"})], finish="refusal")),
            ("openai", Reply(finish="content_filter")),
            ("openai-responses", failed("invalid_prompt")),
            ("openai-responses", failed("bio_policy")),
        ],
    )
    def test_a_refusal_is_graded_and_reported(self, agent, answer, drive, model, out):
        model.script = [solve_calc, answer]
        row = drive(agent)
        assert (row["stop_reason"], row["changed_files"]) == ("refused", ["calc.py"])
        assert "refused to go on in 1 of 1 turns" in " ".join(report(out)["warnings"])
        assert len(model.requests) == 2

    @pytest.mark.parametrize(
        "message", ["The maximum prompt length is 4096", "max_tokens must be at least 1, got -250"]
    )
    def test_an_overflow_in_other_words(self, message, drive_asker, model):
        model.otherwise = Failure(400, message)
        assert drive_asker()["stop_reason"] == "context_limit"

    def test_a_call_that_the_server_could_not_parse_gets_another_try(self, drive, model):
        model.script = [Failure(400, error={"code": "tool_use_failed"})]
        row = drive()
        assert (row["strict_pass_rate"], row["malformed_lenient"]) == (1, 1)


class TestNoTurnIsPaidTwice:
    @pytest.mark.parametrize(("code", "status"), [("invalid_prompt", 0), ("never_seen", 3)])
    def test_for_a_failed_response(self, code, status, drive_asker, model, out):
        model.otherwise = failed(code)
        drive_asker(code=status)
        assert (len(model.requests), turns_begun(out)) == (1, 1)

    @pytest.mark.parametrize("ending", ["", "raise SystemExit(1)"])
    def test_for_a_reply_that_the_agent_left(self, ending, drive_asker, model, out):
        model.script = [Reply("Done."), PINGS]
        row = drive_asker(f"time.sleep(1); ask(stream=True).readline(); {ending}")
        assert (row["status"], row["failed_requests"], turns_begun(out)) == ("graded", 0, 1)

    @pytest.mark.parametrize(
        ("step", "requests"),
        [("runner.agents.builtin.loop.run_tool", 1), ("runner.agents.conclusion.write_atif", 2)],
    )
    def test_for_a_fault_of_the_machine(self, step, requests, drive, model, out, monkeypatch):
        def fail(*_, **__):
            raise OSError("the disk is full")

        monkeypatch.setattr(step, fail)
        assert drive("openai", *PRICES, code=3)["reason"] == "the disk is full"
        assert len(model.requests) == requests
        assert report(out)["summary"]["discarded_cost"] == pytest.approx(0.204 * requests)

    def test_for_another_trials_spent_quota(self, calc, out, model, model_options):
        def once_the_other_has_failed(body):
            wait_until(lambda: any('"failure"' in p.read_text() for p in out.rglob("ledger.jsonl")))
            return solve_calc(body)

        model.script = [once_the_other_has_failed, Failure(402)]
        rows = run(calc, "openai", out, *model_options, "--trials", 3, "--jobs", 2, code=3)
        assert [row["checkpoint"] for row in rows if row["status"] == "graded"] == [1]
        assert len(model.requests) == 3

    def test_for_a_side_request_beside_tools_in_the_input(self, drive_asker, model):
        model.script = [Reply("Done."), Failure(404)]
        assert drive_asker("try: ask(input=[])\nexcept OSError: pass")["status"] == "graded"


class TestWhatGoesBack:
    def test_geminis_parallel_calls_at_one_index(self, drive, model):
        signed = {"extra_content": {"google": {"thought_signature": "s"}}}
        model.script = [chunks(call("a", "touch a.py", **signed), call("b", "touch b.py")), Reply()]
        row = drive()
        assert (row["changed_files"], row["malformed_strict"]) == (["a.py", "b.py"], 0)
        sent = model.requests[1]["body"]["messages"][2]["tool_calls"]
        assert [each.get("extra_content") for each in sent] == [signed["extra_content"], None]

    @pytest.mark.parametrize("name", ["reasoning", "reasoning_content"])
    def test_reasoning_keeps_its_name(self, name, drive, model):
        model.script = [chunks({name: "Let me "}, {name: "see."}, call("a", "true")), Reply()]
        drive()
        sent = model.requests[1]["body"]["messages"][2]
        assert {key: sent[key] for key in sent if "reason" in key} == {name: "Let me see."}

    def test_mistrals_thinking(self, drive, model):
        def thought(text):
            return {"type": "thinking", "thinking": [{"type": "text", "text": text}]}

        deltas = [{"content": [thought("H")]}, {"content": [thought("m")]}, {"content": "So."}]
        model.script = [chunks(*deltas, call("a", "true")), Reply()]
        drive()
        sent = model.requests[1]["body"]["messages"][2]["content"]
        assert sent == [thought("Hm"), {"type": "text", "text": "So."}]

    def test_openrouters_details_and_those_that_outlast_an_overflow(self, drive, model):
        claude = {"type": "reasoning.text", "format": "anthropic-claude-v1", "index": 0}
        gemini = {
            "type": "reasoning.encrypted",
            "data": "x",
            "format": "google-gemini-v1",
            "index": 0,
        }
        pieces = [
            claude | {"text": "H"},
            claude | {"text": "m"},
            claude | {"signature": "s"},
            gemini,
        ]
        details = [{"reasoning_details": [piece]} for piece in pieces]
        model.script = [chunks(*details, call("a", "seq 1000")), OVERFLOW, Reply()]
        drive()
        sent = [each["body"]["messages"][2]["reasoning_details"] for each in model.requests[1:]]
        assert sent == [[claude | {"text": "Hm", "signature": "s"}, gemini], [gemini]]

    @pytest.mark.parametrize(("agent", "stays"), [("anthropic", False), ("openai-responses", True)])
    def test_reasoning_after_old_steps_are_dropped(self, agent, stays, drive, model):
        model.script = [LONG_OUTPUT, LONG_OUTPUT, OVERFLOW]
        assert (drive(agent)["strict_pass_rate"], model.objections) == (1, [])
        sent = ["Look first." in json.dumps(each["body"]) for each in model.requests[2:4]]
        assert sent == [True, stays]

    @pytest.mark.parametrize(("name", "marks"), [("anthropic/claude-sonnet-5.6", 1), ("grok", 0)])
    def test_only_claude_is_asked_to_cache(self, name, marks, drive, model):
        drive("openai", "--model", name)
        last = [json.dumps(each["body"]["messages"][-1]) for each in model.requests]
        assert [each.count("cache_control") for each in last] == [marks] * 2


class TestCounting:
    def test_reasoning_outside_the_completion_is_output(self, drive, model):
        model.otherwise = Reply("Done.", usage={"total_tokens": 1140})
        row = drive("openai", *PRICES)
        assert (row["tokens"]["output"], row["cost"]) == (1000, pytest.approx(5.104))

    @pytest.mark.parametrize(
        ("usage", "cost", "source"),
        [
            ({"cost": 0.5}, 0.5, "provider"),
            (
                {"cost": 0.1, "is_byok": True, "cost_details": {"upstream_inference_cost": 2}},
                2.1,
                "provider",
            ),
            ({"cost_in_usd_ticks": 25 * 10**8}, 0.25, "provider"),
            ({"cost": 0}, 0.204, "prices"),
            ({"cost": {"total": "?"}}, 0.204, "prices"),
        ],
    )
    def test_the_providers_bill_comes_first(self, usage, cost, source, drive, model):
        model.otherwise = Reply("Done.", usage=usage)
        row = drive("openai", *PRICES)
        assert (row["cost"], row["cost_source"]) == (pytest.approx(cost), source)

    def test_the_bill_holds_the_cost_limit(self, drive, model):
        model.otherwise = replace(LONG_OUTPUT, usage={"cost": 3})
        row = drive("openai", *PRICES, "--cost-limit", 5)
        assert (row["stop_reason"], row["cost"]) == ("cost_limit", 6)

    @pytest.mark.parametrize(("last", "warns"), [(4050, True), (6000, False)])
    def test_ollama_cutting_the_prompt(self, last, warns, drive, model, out):
        counts = [{"prompt_tokens": count} for count in (2000, 4096, last)]
        replies = [LONG_OUTPUT, LONG_OUTPUT, Reply("Done.")]
        model.script = [replace(reply, usage=n) for reply, n in zip(replies, counts, strict=True)]
        drive()
        assert ("no more than 4,096 tokens" in " ".join(report(out)["warnings"])) == warns
