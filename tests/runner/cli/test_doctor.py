"""`doctor`, with an agent to try and with a sandbox that is blocked."""

import os
from dataclasses import replace

import pytest

from tests.support.commands import longwatch
from tests.support.files import write
from tests.support.model_server import KEY, Failure, Reply, run_once
from tests.support.sandboxes import SANDBOX, needs_bubblewrap
from workspaces.relay.jobs import reaches_relay
from workspaces.sandboxes import Bubblewrap
from workspaces.sandboxes.bubblewrap import UNBLOCKING


def obliging(**changes):
    return lambda body: replace(run_once(body, "echo yes > ready.txt"), **changes)


@pytest.fixture
def doctor(model_options):
    def said(*options, code=0):
        common = ["--agent", "openai", *model_options, "--sandbox", SANDBOX]
        return " ".join(longwatch("doctor", *common, *options, code=code).stdout.split())

    return said


def test_a_good_endpoint(doctor, model):
    model.otherwise = obliging(usage={"cost": 0.002})
    said = doctor()
    for line in (
        "ok tool call it wrote the file",
        "ok model scripted-2026 answered",
        "ok usage 280 tokens in, 40 out",
        "ok caching 80 tokens read, 0 written",
        "ok cost $0.0040, as the provider billed it",
    ):
        assert line in said
    assert len(model.requests) == 2


@pytest.mark.parametrize(
    ("answer", "code", "lines"),
    [
        (Failure(401), 3, ["failed turn", "HTTP 401", "Check the key"]),
        (Reply("I cannot."), 3, ["failed tool call", "Choose a model that can call tools"]),
        (obliging(model="other"), 0, ["warning model other answered You asked for scripted"]),
        (obliging(counted=False), 0, ["missing usage not reported", "missing cost"]),
        (obliging(usage={"prompt_tokens_details": None}), 0, ["missing caching", "Add --prices"]),
        (obliging(usage={"prompt_tokens_details": {"cached_tokens": 0}}), 0, ["too short to be"]),
    ],
)
def test_what_to_fix(answer, code, lines, doctor, model):
    model.otherwise = answer
    said = doctor(code=code)
    assert [line for line in lines if line not in said] == []
    assert KEY not in said


def test_a_server_that_is_not_there(doctor, model):
    model.close()
    assert "Check --base-url, that the server is up" in doctor(code=3)


def test_a_model_that_never_stops_is_stopped(doctor, model):
    model.otherwise = Reply(calls=[("shell", {"command": "touch ready.txt"})])
    assert ("met its request limit" in doctor(), len(model.requests)) == (True, 6)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--model", "m"], "Name one with --agent"),
        (["--agent", "openai"], "Name one with --model"),
        (["--agent", "null"], "asks no model"),
    ],
)
def test_bad_options(options, message):
    assert message in longwatch("doctor", *options, code=2).stderr


@pytest.mark.parametrize("options", [[], ["--agent", "openai", "--model", "m"]])
def test_a_blocked_sandbox_gets_its_commands_unwrapped(options, tmp_path):
    script = "#!/bin/sh\necho 'bwrap: setting up uid map: Permission denied' >&2; exit 1"
    (write(tmp_path, {"bwrap": script}) / "bwrap").chmod(0o755)
    env = {"PATH": f"{tmp_path}:{os.environ['PATH']}", "COLUMNS": "60"}
    assert UNBLOCKING in longwatch("doctor", *options, env=env, code=3 if options else 0).stdout


class _InAnotherMachine(Bubblewrap):
    """A sandbox that, like Docker Desktop's, sees the relay's folder and not its socket."""

    def run(self, job):
        [folder] = (mount.source for mount in job.mounts if mount.target == "/opt/relay")
        (folder / "socket").unlink()
        return super().run(job)


@needs_bubblewrap
def test_a_sandbox_that_cannot_reach_the_relay_is_found_out():
    assert (reaches_relay(Bubblewrap()), reaches_relay(_InAnotherMachine())) == (True, False)
