"""The mechanism behind CLI agents, and the readers on streams recorded from the real ones."""

import json
import shlex
from pathlib import Path

import pytest

from runner.agents.clis.declaration import BUNDLED
from runner.agents.clis.readers import read_events
from runner.agents.turn_log import TurnLog
from tests.support.commands import longwatch, report, run, run_arguments
from tests.support.files import contents, write
from tests.support.model_agents import turn_file
from tests.support.model_server import TOKENS

STREAMS = Path(__file__).with_name("streams")
OWN_CLI = """\
    #!/bin/sh
    [ "$1" = --version ] && echo "own 1.2.3" && exit
    echo "$@" >> ~/history; cat ~/history ~/.own/config ~/.own/login > seen.txt
    echo 'print(5)' > calc.py
    {more}
"""
ASK = """python -c "import urllib.request as r
    r.urlopen('$URL/responses?key=$OPENAI_API_KEY', b'{}')\""""
DECLARATION = """
    format: 1
    program: ./own
    api: {api}
    arguments: [--model, "{{{{ model }}}}"]
    resume_arguments: [--again]
    environment: {{URL: "{{{{ base_url }}}}"}}
    files: {{.own/config: "home={{{{ home | length > 1 }}}}\\n"}}
"""


def log_of(name, stream):
    log = TurnLog(name)
    read_events(name, stream, log)
    return log


@pytest.mark.parametrize("name", BUNDLED)
def test_a_recorded_turn(name):
    log = log_of(name, (STREAMS / f"{name}.finished.txt").read_bytes())
    [call] = log.steps[0].calls
    assert "cat > calc.py" in call.arguments["command"]
    assert "wrote-1" in call.result
    assert [step.message for step in log.steps] == ["Writing it.", "Done."]
    assert dict(log.tokens) == {kind: 2 * count for kind, count in TOKENS.items()}
    assert (log.stop_reason, log.endpoint_error, log.unknown) == ("finished", None, [])


@pytest.mark.parametrize("name", BUNDLED)
def test_a_recorded_refusal(name):
    log = log_of(name, (STREAMS / f"{name}.refused.txt").read_bytes())
    assert log.endpoint_error
    assert log.stop_reason == "crashed"


@pytest.mark.parametrize("name", sorted(BUNDLED.keys() - {"mini-swe-agent"}))
def test_unknown_events_are_kept(name):
    odd = [{"type": "novel"}, {"type": "tool_use"}, [1], "half a li"]
    lines = b'{"type": "novel"}\n{"type": "tool_use"}\n[1]\nhalf a li\n'
    log = log_of(name, lines + (STREAMS / f"{name}.finished.txt").read_bytes())
    assert (log.unknown, len(log.steps)) == (odd, 2)


def test_minis_limit_is_no_success_and_a_torn_file_is_kept():
    recorded = (STREAMS / "mini-swe-agent.finished.txt").read_bytes()
    limited = recorded.replace(b'"Submitted"', b'"LimitsExceeded"')
    assert log_of("mini-swe-agent", limited).stop_reason == "step_limit"
    assert log_of("mini-swe-agent", b'{"mess').unknown == ['{"mess']


@pytest.fixture
def declare(tmp_path):
    def make(more, api="openai", lines=""):
        files = {
            "own": OWN_CLI.format(more=more),
            "own.yaml": DECLARATION.format(api=api) + f"    {lines}",
        }
        folder = write(tmp_path / "my cli", files)
        (folder / "own").chmod(0o755)
        return folder / "own.yaml"

    return make


@pytest.mark.parametrize(
    ("options", "history"),
    [
        ([], "--model scripted\n"),
        (["--keep-conversation"], "--model scripted\n--model scripted --again\n"),
    ],
)
def test_a_users_own_cli(options, history, declare, calc, out, model_options):
    _, row = run(calc, declare(f"{ASK}; echo hello"), out, *model_options, *options)
    assert (row["agent_version"], row["tokens"], row["cost"]) == ("1.2.3", TOKENS, None)
    assert (out / "trials/calc/1/workspace/seen.txt").read_text() == history + "home=True\n"
    assert (
        json.loads(turn_file(out, "transcript.json").read_text())["steps"][1]["message"]
        == "hello\n"
    )


def test_a_cli_that_never_asks_the_model_is_not_measured(declare, calc, out, model_options):
    rows = run(calc, declare("echo 'bad flag' >&2; exit 2"), out, *model_options, code=3)
    assert "never asked the model (the agent exited with code 2: bad flag)" in rows[0]["reason"]


@pytest.mark.parametrize(("stream", "code"), [("finished", 0), ("refused", 3)])
def test_a_login_is_lent_and_the_clis_own_word_counts(stream, code, declare, calc, out, tmp_path):
    home = write(tmp_path / "home", {".own/login": "t0ken"})
    more = f"grep -q t0ken seen.txt && cat {STREAMS}/claude-code.{stream}.txt; rm seen.txt"
    agent = declare(more, "none", "login_files: [.own/login]\n    events: claude-code")
    options = ["--model", "m", "--tool", STREAMS, "--checkpoints", 1, "--keep-conversation"]
    [row] = run(calc, agent, out, *options, code=code, env={"HOME": str(home)})
    assert (row["cost_source"], row["tokens"]["output"]) == (
        (None, None) if code else ("agent", 40)
    )
    assert not any(b"t0ken" in content for content in contents(out).values())


@pytest.mark.parametrize(
    ("agent", "options", "message"),
    [
        ("claude", [], "Did you mean 'claude-code'?"),
        ("openai", [], "Name one with --model"),
        ("openai", ["--model", "m", "--key-env", "UNSET_KEY"], "UNSET_KEY is not set"),
        ("openai", ["--model", "m", "--cost-limit", 1], "Add --prices"),
        ("openai", ["--model", "m", "--prices", "input=3"], "give all four"),
        ("mini-swe-agent", ["--model", "m", "--keep-conversation"], "has no effect"),
        ("null", ["--model", "m"], "--model has no effect"),
        ("null", ["--sandbox", "podman"], "--image"),
    ],
)
def test_refused_before_the_first_turn(agent, options, message, calc, out):
    assert message in longwatch(*run_arguments(calc, agent, out, *options), code=2).stderr
    assert not out.exists()


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("./own", "no-such-cli", "no-such-cli is not installed. Install it"),
        ("{{ model }}", "{{ modle }}", "own.yaml:5: arguments: 'modle' is undefined"),
        ("api:", "apy:", "own.yaml:4: unknown key 'apy'"),
    ],
)
def test_a_bad_declaration(old, new, message, declare, calc, out, model_options):
    file = declare("")
    file.write_text(file.read_text().replace(old, new))
    assert message in longwatch(*run_arguments(calc, file, out, *model_options), code=2).stderr


LIMIT = "You've hit your limit, resets 1pm"
RESULT = {"type": "result", "subtype": "success", "total_cost_usd": 0, "usage": None}


def says(event):
    return f"echo {shlex.quote(json.dumps(event))}"


@pytest.mark.parametrize(
    ("more", "trials_begun"),
    [
        (f'echo "{LIMIT}"; exit 1', 1),
        (f'echo "{LIMIT}" >&2; exit 1', 1),
        (f'rm calc.py seen.txt; echo "{LIMIT}"', 1),
        (says(RESULT | {"is_error": True, "result": LIMIT}), 1),
        (says(RESULT | {"is_error": True, "result": "Busy", "api_error_status": 429}), 2),
        (says({"type": "system", "subtype": "api_retry"}) + "; sleep 60", 2),
    ],
)
def test_a_logins_limit_waits_for_a_resume(more, trials_begun, declare, calc, out):
    agent = declare(more, "none", "events: claude-code")
    rows = run(calc, agent, out, "--model", "m", "--trials", 2, "--agent-timeout", 2, code=3)
    assert {row["status"] for row in rows} == {"not_measured"}
    assert sum("endpoint failed" in row["reason"] for row in rows) == trials_begun


def test_a_login_names_the_models_that_did_the_work(declare, calc, out):
    replies = [{"id": name, "model": name[0], "content": []} for name in ("a1", "a1", "b1", "b2")]
    events = [{"type": "assistant", "message": reply} for reply in replies]
    more = "; ".join(map(says, [*events, RESULT | {"total_cost_usd": 1}]))
    run(calc, declare(more, "none", "events: claude-code"), out, "--model", "a", "--checkpoints", 1)
    assert [(each["model"], each["replies"]) for each in report(out)["served_by"]] == [
        ("b", 2),
        ("a", 1),
    ]


def test_a_login_cli_that_dies_at_its_start_is_not_measured(declare, calc, out):
    agent = declare("rm calc.py seen.txt; echo Welcome; echo 'no settings' >&2; exit 1", "none")
    rows = run(calc, agent, out, "--model", "m", code=3)
    assert rows[0]["reason"].startswith("the agent never got started")


@pytest.mark.parametrize(("allow", "code"), [([], 0), (["--allow", "127.0.0.1:1"], 3)])
def test_only_a_command_that_can_reach_a_vendor_can_meet_its_limit(allow, code, calc, out):
    agent = f'command:touch calc.py; echo "{LIMIT}"; exit 1'
    [row] = run(calc, agent, out, "--checkpoints", 1, *allow, code=code)
    assert row["status"] == ("not_measured" if code else "graded")
