"""The mechanism behind CLI agents, and the readers on streams recorded from the real ones."""

import json
from pathlib import Path

import pytest

from runner.agents.clis.declaration import BUNDLED
from runner.agents.clis.readers import read_events
from runner.agents.turn_log import TurnLog
from tests.support.commands import longwatch, run, run_arguments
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
