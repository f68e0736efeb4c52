"""The five real CLIs, always in the sandbox, against the scripted model."""

import json
import os
from dataclasses import replace

import pytest

from tests.support.commands import report, run
from tests.support.model_agents import ModelAgentSuite, turn_file
from tests.support.model_server import PINGS, Failure, Reply, solve_calc
from tests.support.processes import wait_until

# Current names, by which each CLI chooses its API, its settings and its tools.
MODELS = {
    "claude-code": "claude-opus-5-6",
    "codex": "gpt-6.2-sol",
    "gemini": "gemini-3.8-flash",
    "opencode": "gpt-6.2-sol",
    "mini-swe-agent": "gpt-6.2-sol",
}


@pytest.fixture
def drive(agent, programs, calc, out, model_options):
    own = programs / ("mini/bin" if agent == "mini-swe-agent" else "node_modules/.bin")
    # Otherwise a copy elsewhere on PATH could be the one that runs.
    assert (own / agent.partition("-")[0]).exists()
    env = {"PATH": f"{own}:{os.environ['PATH']}"}
    common = [*model_options, "--model", MODELS[agent], "--sandbox", "bwrap"]
    common += ["--agent-timeout", 120]
    return lambda *options, code=0: run(calc, agent, out, *common, *options, code=code, env=env)


class TestRealCli(ModelAgentSuite):
    @pytest.fixture(params=MODELS)
    def agent(self, request, validate_atif):
        self.validate = validate_atif
        return request.param

    def check_transcript(self, path):
        done = self.validate(path)
        assert done.returncode == 0, done.stdout + done.stderr
        extra = json.loads(path.read_text())["extra"]
        assert extra["reported_by_agent"]["tokens"] == extra["usage"]["tokens"]

    def test_a_kept_conversation(self, agent, drive, model, out):
        if agent == "mini-swe-agent":
            pytest.skip("it cannot resume")
        super().test_a_kept_conversation(drive, model)
        self.check_transcript(turn_file(out, "transcript.json", 2))

    def test_a_spent_quota_stops_the_run_at_once(self, drive, model):
        model.otherwise = Failure(400, "Your credit balance is too low")
        rows = drive("--trials", 2, code=3)
        assert ("credit balance" in rows[0]["reason"], len(model.requests)) == (True, 1)


@pytest.mark.parametrize("agent", ["opencode", "mini-swe-agent"])
def test_other_makers_models_are_asked_through_chat_completions(drive, model):
    [row] = drive("--checkpoints", 1, "--model", "qwen3-coder")
    assert (row["strict_pass_rate"], model.objections) == (1, [])
    assert {each["path"] for each in model.requests} == {"/v1/chat/completions"}


@pytest.mark.parametrize("agent", ["opencode"])
@pytest.mark.parametrize(("window", "compacts"), [([], False), (["--context-window", 64000], True)])
def test_opencode_compacts_near_the_end_of_its_context(window, compacts, drive, model):
    large = {"input_tokens": 60000, "total_tokens": 60020}
    model.script = [lambda body: replace(solve_calc(body), usage=large)]
    drive("--checkpoints", 1, *window)
    assert any(not each["body"].get("tools") for each in model.requests) == compacts


@pytest.mark.parametrize("agent", ["claude-code"])
def test_claude_code_going_on_with_another_model_is_reported(drive, model, out):
    def refuse_as_the_first(body):
        is_first = body["model"] == MODELS["claude-code"]
        return Reply("No.", finish="refusal") if is_first else solve_calc(body)

    model.otherwise = refuse_as_the_first
    [row] = drive("--checkpoints", 1)
    assert row["strict_pass_rate"] == 1
    assert sorted(each["as_asked"] for each in report(out)["served_by"]) == [False, True]
    assert report(out)["warnings"][0].startswith("2 models did the work")


@pytest.mark.parametrize("agent", ["codex"])
def test_codex_leaving_a_subagents_reply_is_not_paid_for_twice(drive, model, out):
    def answer(body):
        text = json.dumps(body)
        if "x-openai-subagent" in model.requests[-1]["headers"]:
            return PINGS
        if "look-around" not in text:
            task = {"task_name": "helper", "message": "look-around"}
            return Reply("Asking.", [("collaboration.spawn_agent", task)])
        wait_until(lambda: any("x-openai-subagent" in r["headers"] for r in model.requests))
        return solve_calc(body)

    model.otherwise = answer
    [row] = drive("--checkpoints", 1)
    assert (row["strict_pass_rate"], report(out)["summary"]["discarded_turns"]) == (1, 0)
    assert '"ending": null' in turn_file(out, "requests.jsonl").read_text()


def test_our_own_transcripts_pass_harbors_validator(validate_atif, calc, out, model, model_options):
    model.script = [Reply("x", truncated=True), Reply("", [("nonsense", "{")])]
    run(calc, "openai", out, *model_options, "--checkpoints", 1)
    run(calc, "command:echo hi", out.with_name("command"), "--checkpoints", 1)
    paths = [turn_file(folder, "transcript.json") for folder in (out, out.with_name("command"))]
    assert [validate_atif(path).returncode for path in paths] == [0, 0]
    paths[0].write_text(paths[0].read_text().replace('"step_id": 2', '"step_id": 9'))
    assert validate_atif(paths[0]).returncode != 0
