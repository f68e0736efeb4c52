"""What every agent with a model must do, whether it is built in or a real CLI.

A test module takes this suite by subclassing it and giving a `drive` fixture.
"""

import json

import pytest

from tests.support.commands import ledger_of, report
from tests.support.files import contents
from tests.support.model_server import CUT, ERROR_EVENT, KEY, TOKENS, Failure, Reply

FAULTS = {
    "401": Failure(401),
    "429": Failure(429),
    "500": Failure(500),
    "cut": CUT,
    "closed": None,
}


def turn_file(out, name, number=1):
    return out / f"trials/calc/1/checkpoint_{number}" / name


class ModelAgentSuite:
    def test_two_checkpoints(self, drive, model, out):
        rows = drive()
        assert [(row["strict_pass_rate"], row["stop_reason"]) for row in rows] == [
            (1, "finished")
        ] * 2
        for row in rows:
            assert row["changed_files"] == ["calc.py"]
            assert (row["requests"], row["served_model"][-5:]) == (2, "-2026")
            assert row["tokens"] == {name: 2 * count for name, count in TOKENS.items()}
            assert row["agent_version"][0].isdigit()
        assert (model.objections, report(out)["warnings"]) == ([], [])
        assert all(KEY in str(request["headers"]) for request in model.requests)
        assert "prints the sum" not in json.dumps(model.requests[-1]["body"])
        assert not any(KEY.encode() in content for content in contents(out).values())

        transcript = json.loads(turn_file(out, "transcript.json").read_text())
        prompt, action = transcript["steps"][:2]
        assert "prints the sum" in prompt["message"]
        assert "cat > calc.py" in json.dumps(action["tool_calls"])
        assert "wrote-1" in action["observation"]["results"][0]["content"]
        assert transcript["extra"]["unknown_events"] == []
        self.check_transcript(turn_file(out, "transcript.json"))

    def check_transcript(self, path):
        assert json.loads(path.read_text())["final_metrics"]["total_prompt_tokens"] == 280

    @pytest.mark.parametrize("fault", FAULTS)
    def test_a_lasting_fault_is_not_measured(self, fault, drive, model, out):
        # The first reply is good, so the workspace holds code that would pass.
        model.script, model.otherwise = [model.otherwise], FAULTS[fault]
        if fault == "closed":
            model.close()
        rows = drive("--retries", 1, code=3)
        assert [(row["status"], row["strict_pass_rate"]) for row in rows] == [
            ("not_measured", None)
        ] * 2
        said = {"cut": "", "closed": "no answer"}.get(fault, fault)
        assert rows[0]["reason"].startswith("the model's endpoint failed")
        assert said in rows[0]["reason"]
        assert "turn" not in [line["kind"] for line in ledger_of(out)]
        assert not any(KEY.encode() in content for content in contents(out).values())

    def test_passing_faults_are_survived(self, drive, model):
        model.script = [Failure(429), CUT, model.otherwise, Failure(500), ERROR_EVENT]
        [row] = drive("--checkpoints", 1)
        assert (row["strict_pass_rate"], row["stop_reason"], model.script) == (1, "finished", [])

    def test_a_refusal_is_graded(self, drive, model):
        def refuse(body):
            own = {"contents": "SAFETY", "system": "refusal", "model": "content_filter"}
            return Reply("No.", finish=next(own[field] for field in own if field in body))

        model.script, model.otherwise = [model.otherwise], refuse
        [row] = drive("--checkpoints", 1)
        assert (row["strict_pass_rate"], row["stop_reason"]) == (1, "refused")

    def test_a_limit_is_graded(self, drive, model):
        [row] = drive("--checkpoints", 1, "--request-limit", 1)
        assert (row["strict_pass_rate"], row["stop_reason"]) == (1, "request_limit")
        assert len(model.requests) == 1

    def test_a_kept_conversation(self, drive, model):
        first, second = drive("--keep-conversation")
        assert "prints the sum" in json.dumps(model.requests[-1]["body"])
        assert (second["strict_pass_rate"], second["tokens"]) == (1, first["tokens"])
        assert second["cost"] == pytest.approx(first["cost"])
