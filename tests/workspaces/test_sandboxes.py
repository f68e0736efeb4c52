"""The conformance suite that every sandbox passes."""

import os
import shlex
import signal
import threading
from functools import partial

import pytest

from tests.support.commands import report, run
from tests.support.files import write
from tests.support.processes import running, unique_sleep, wait_until
from tests.support.sandboxes import image_for, needs_bubblewrap
from workspaces import WorkspaceError
from workspaces.errors import Cancelled
from workspaces.processes import MIB, Limits
from workspaces.relay.hosts import HostRoute
from workspaces.relay.jobs import open_relay
from workspaces.sandboxes import Bubblewrap, Container, Job, Mount, Unconfined


@pytest.fixture(params=["none", pytest.param("bwrap", marks=needs_bubblewrap), "docker", "podman"])
def make_sandbox(request):
    if request.param in ("none", "bwrap"):
        return {"none": Unconfined, "bwrap": Bubblewrap}[request.param]
    return partial(Container.of, request.param, image_for(request.param))


@pytest.fixture
def sandbox(make_sandbox):
    return make_sandbox()


@pytest.fixture
def isolating(make_sandbox, sandbox):
    if sandbox.isolation == "none":
        pytest.skip("it does not isolate")
    return make_sandbox


@pytest.fixture
def workspace(tmp_path):
    (tmp_path / "work space é").mkdir()
    return tmp_path / "work space é"


def shell(line, workspace, **options):
    return Job(["sh", "-c", line], workspace, **options)


def python(code, sandbox, workspace, **options):
    interpreter = sandbox.python(None)
    line = f"{shlex.quote(str(interpreter.executable))} -c {shlex.quote(code)}"
    return shell(line, workspace, mounts=interpreter.mounts, **options)


def daemon(sleep):
    """A process that leaves its session, ignores SIGTERM and outlives its parent."""
    return f"(setsid sh -c \"trap '' TERM; touch begun; exec {sleep}\" &) "


def test_streams_exit_code_and_files(sandbox, workspace):
    data = os.urandom(MIB)
    outcome = sandbox.run(shell("tee copy; echo oops >&2; exit 7", workspace, stdin=data))
    assert (outcome.exit_code, outcome.limit, outcome.errors) == (7, None, "oops")
    assert outcome.stdout == data == (workspace / "copy").read_bytes()


def test_unread_input_does_not_block_or_cost_output(sandbox, workspace):
    outcome = sandbox.run(shell(f"head -c {MIB} /dev/zero", workspace, stdin=bytes(MIB)))
    assert (outcome.exit_code, len(outcome.stdout)) == (0, MIB)


@pytest.mark.parametrize("stdin", [b"", b"unread"])
def test_signals_and_missing_programs_have_the_shells_codes(stdin, sandbox, workspace):
    assert sandbox.run(shell("kill -9 $$", workspace, stdin=stdin)).exit_code == 137
    assert sandbox.run(Job(["no-such-program"], workspace, stdin=stdin)).exit_code == 127


def test_signals_that_the_caller_ignores_are_not_ignored(sandbox, workspace):
    before = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        assert sandbox.run(shell("kill -INT $$", workspace)).exit_code == 130
    finally:
        signal.signal(signal.SIGINT, before)


def test_environment_and_home_are_fresh(sandbox, workspace, monkeypatch):
    monkeypatch.setenv("CALLERS_SECRET", "s3cret")
    sandbox.run(shell('touch "$HOME/a" "$TMPDIR/b"', workspace))
    outcome = sandbox.run(
        shell('env; find "$HOME" "$TMPDIR" -name a -o -name b', workspace, env={"GIVEN": "1"})
    )
    lines = outcome.stdout.decode().splitlines()
    assert "GIVEN=1" in lines
    assert all("=" in line and "s3cret" not in line for line in lines)


def test_mounts_are_found_where_the_sandbox_says(sandbox, workspace, tmp_path):
    mount = Mount(write(tmp_path / "data", {"file": "hello"}), "/opt/data")
    job = Job(["cat", f"{sandbox.locate(mount)}/file"], workspace, mounts=[mount])
    assert sandbox.run(job).stdout == b"hello"


def test_tools_are_on_the_path(make_sandbox, workspace, tmp_path):
    tool = write(tmp_path / "tool", {"bin/greet": "#!/bin/sh\necho hi"})
    (tool / "bin/greet").chmod(0o755)
    assert make_sandbox(tools=[tool]).run(Job(["greet"], workspace)).stdout == b"hi\n"


@pytest.mark.parametrize(("ending", "limit"), [("exit 0", None), ("sleep 60", "time")])
def test_daemons_die_with_the_job(ending, limit, sandbox, workspace):
    sleep = unique_sleep()
    line = f"{daemon(sleep)}; until [ -e begun ]; do sleep 0.01; done; {ending}"
    outcome = sandbox.run(shell(line, workspace, limits=Limits(seconds=2)))
    assert (outcome.limit, (workspace / "begun").exists()) == (limit, True)
    assert running(sleep) == []


def test_cancelling_ends_everything(sandbox, workspace):
    sleep = unique_sleep()

    def cancel():
        wait_until(lambda: running(sleep))
        sandbox.cancel.set()

    threading.Thread(target=cancel).start()
    with pytest.raises(Cancelled):
        sandbox.run(shell(f"{daemon(sleep)}; sleep 60", workspace))
    assert running(sleep) == []


def test_silence_limit(sandbox, workspace):
    assert (
        sandbox.run(shell("sleep 60", workspace, limits=Limits(silent_seconds=1))).limit
        == "silence"
    )


def test_output_keeps_both_ends(sandbox, workspace):
    line = "echo first; head -c 20000000 /dev/zero; echo last"
    output = sandbox.run(shell(line, workspace, limits=Limits(output_bytes=1000))).stdout
    assert output.startswith(b"first\n")
    assert output.endswith(b"last\n")
    assert b"[19999012 bytes left out]" in output
    assert len(output) < 1100


def test_memory_limit(sandbox, workspace):
    code = "import time; data = b'x' * 300_000_000; time.sleep(60)"
    outcome = sandbox.run(python(code, sandbox, workspace, limits=Limits(memory_bytes=100 * MIB)))
    # An engine enforces the limit without saying so.
    assert (outcome.limit, outcome.exit_code) == (
        None if isinstance(sandbox, Container) else "memory",
        137,
    )


def test_process_limit(sandbox, workspace):
    sleep = unique_sleep()
    line = f"for n in $(seq 40); do {sleep} & done; wait"
    outcome = sandbox.run(shell(line, workspace, limits=Limits(processes=20)))
    assert outcome.limit == "processes" or "Cannot fork" in outcome.errors
    assert running(sleep) == []


def test_file_size_limit(sandbox, workspace):
    sandbox.run(shell("head -c 3000000 /dev/zero > big", workspace, limits=Limits(file_bytes=MIB)))
    assert (workspace / "big").stat().st_size == MIB


def test_stopping_a_job(sandbox, workspace):
    job = shell("touch begun; sleep 60", workspace)
    threading.Thread(
        target=lambda: (wait_until((workspace / "begun").exists), job.stop.set())
    ).start()
    assert sandbox.run(job).limit == "stop"


def test_the_relay_can_be_reached(sandbox, workspace, failing_server):
    code = "import os, http.client as h; c = h.HTTPConnection(os.environ['http_proxy'][7:]); "
    code += f"c.request('GET', 'http://127.0.0.1:{failing_server}/'); print(c.getresponse().status)"
    routes = [HostRoute([f"127.0.0.1:{failing_server}"])]
    with open_relay(sandbox, sandbox.python(None), routes) as relay:
        assert relay.run(python(code, sandbox, workspace)).stdout == b"503\n"


def test_only_the_workspace_can_be_written(isolating, workspace, tmp_path):
    mount = Mount(write(tmp_path / "data", {"file": "hello"}), "/opt/data")
    line = "for f in /opt/data/file /opt/new /new ./new; do touch $f && echo $f; done"
    assert isolating().run(shell(line, workspace, mounts=[mount])).stdout == b"./new\n"


def test_secrets_inside_a_tool_are_covered(isolating, workspace, tmp_path):
    tool = write(tmp_path / "tool", {"open": "shown", "lib/tests/key": "hidden"})
    sandbox = isolating(tools=[tool], secrets=[tool / "lib", tool / "lib/tests"])
    assert sandbox.run(Job(["grep", "-rh", "", str(tool)], workspace)).stdout == b"shown\n"
    assert (sandbox.exposes(tool / "open"), sandbox.exposes(tool / "lib")) == (True, False)


def test_the_hosts_loopback_is_out_of_reach(isolating, workspace, failing_server):
    code = f"import socket; socket.create_connection(('127.0.0.1', {failing_server}))"
    sandbox = isolating()
    assert "ConnectionRefusedError" in sandbox.run(python(code, sandbox, workspace)).errors


def test_failing_to_start_is_not_the_commands_fault(isolating, workspace, tmp_path):
    job = shell("true", workspace, mounts=[Mount(tmp_path / "absent", "/opt/data")])
    with pytest.raises(WorkspaceError, match="the sandbox did not start"):
        isolating().run(job)


@pytest.mark.parametrize("engine", ["docker", "podman"])
def test_a_whole_run_in_containers(engine, calc, out, model_options):
    rows = run(
        calc, "openai", out, *model_options, "--sandbox", engine, "--image", image_for(engine)
    )
    assert [row["strict_pass_rate"] for row in rows] == [1, 1]
    assert report(out)["isolation"] == engine
