"""The five real CLIs, always in the sandbox, against the scripted model."""

import json
import os

import pytest

from tests.support.commands import run
from tests.support.model_agents import ModelAgentSuite, turn_file
from tests.support.model_server import Failure, Reply

# Names that each CLI knows, so that it offers its usual tools and has a price.
MODELS = {
    "claude-code": "claude-sonnet-4-5",
    "codex": "gpt-5.5",
    "gemini": "gemini-2.5-pro",
    "opencode": "gpt-5.5",
    "mini-swe-agent": "gpt-5.5",
}


class TestRealCli(ModelAgentSuite):
    @pytest.fixture(params=MODELS)
    def agent(self, request):
        return request.param

    @pytest.fixture
    def drive(self, agent, programs, validate_atif, calc, out, model_options):
        self.validate = validate_atif
        own = programs / ("mini/bin" if agent == "mini-swe-agent" else "node_modules/.bin")
        # Otherwise a copy elsewhere on PATH could be the one that runs.
        assert (own / agent.partition("-")[0]).exists()
        env = {"PATH": f"{own}:{os.environ['PATH']}"}
        common = [
            *model_options,
            "--model",
            MODELS[agent],
            "--sandbox",
            "bwrap",
            "--agent-timeout",
            120,
        ]
        return lambda *options, code=0: run(calc, agent, out, *common, *options, code=code, env=env)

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

    def test_a_refusal_is_not_measured(self, drive, model):
        model.otherwise = Failure(400, "Your credit balance is too low")
        # mini-swe-agent asks again until its time is up.
        [row] = drive("--checkpoints", 1, "--agent-timeout", 30, code=3)
        assert "credit balance" in row["reason"]


def test_our_own_transcripts_pass_harbors_validator(validate_atif, calc, out, model, model_options):
    model.script = [Reply("x", truncated=True), Reply("", [("nonsense", "{")])]
    run(calc, "openai", out, *model_options, "--checkpoints", 1)
    run(calc, "command:echo hi", out.with_name("command"), "--checkpoints", 1)
    paths = [turn_file(folder, "transcript.json") for folder in (out, out.with_name("command"))]
    assert [validate_atif(path).returncode for path in paths] == [0, 0]
    paths[0].write_text(paths[0].read_text().replace('"step_id": 2', '"step_id": 9'))
    assert validate_atif(paths[0]).returncode != 0
