"""The conformance suite that every sandbox passes, then what bubblewrap adds."""

import os
import shlex
import threading

import pytest

from tests.support import needs_bubblewrap, running, unique_sleep, wait_until, write
from workspaces import WorkspaceError
from workspaces.errors import Cancelled
from workspaces.processes import MIB, Limits
from workspaces.python.interpreters import find_interpreter
from workspaces.sandboxes import Bubblewrap, Job, Mount, Unconfined


@pytest.fixture(params=[Unconfined, pytest.param(Bubblewrap, marks=needs_bubblewrap)])
def sandbox(request):
    return request.param()


@pytest.fixture
def workspace(tmp_path):
    (tmp_path / "work space é").mkdir()
    return tmp_path / "work space é"


def shell(line, workspace, **options):
    return Job(["sh", "-c", line], workspace, **options)


def python(code, workspace, **options):
    interpreter = find_interpreter(None)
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


def test_unread_input_does_not_block(sandbox, workspace):
    assert sandbox.run(shell("true", workspace, stdin=bytes(MIB))).exit_code == 0


def test_signals_and_missing_programs_have_the_shells_codes(sandbox, workspace):
    assert sandbox.run(shell("kill -9 $$", workspace)).exit_code == 137
    assert sandbox.run(Job(["no-such-program"], workspace)).exit_code == 127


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


def test_tools_are_on_the_path(sandbox, workspace, tmp_path):
    tool = write(tmp_path / "tool", {"bin/greet": "#!/bin/sh\necho hi"})
    (tool / "bin/greet").chmod(0o755)
    assert type(sandbox)(tools=[tool]).run(Job(["greet"], workspace)).stdout == b"hi\n"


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
    outcome = sandbox.run(python(code, workspace, limits=Limits(memory_bytes=100 * MIB)))
    assert (outcome.limit, outcome.exit_code) == ("memory", 137)


def test_process_limit(sandbox, workspace):
    sleep = unique_sleep()
    line = f"for n in $(seq 40); do {sleep} & done; wait"
    assert sandbox.run(shell(line, workspace, limits=Limits(processes=20))).limit == "processes"
    assert running(sleep) == []


def test_file_size_limit(sandbox, workspace):
    sandbox.run(shell("head -c 3000000 /dev/zero > big", workspace, limits=Limits(file_bytes=MIB)))
    assert (workspace / "big").stat().st_size == MIB


@needs_bubblewrap
class TestBubblewrap:
    def test_only_the_workspace_can_be_written(self, workspace, tmp_path):
        mount = Mount(write(tmp_path / "data", {"file": "hello"}), "/opt/data")
        line = "for f in /opt/data/file /opt/new /new ./new; do touch $f && echo $f; done"
        assert Bubblewrap().run(shell(line, workspace, mounts=[mount])).stdout == b"./new\n"

    def test_secrets_inside_a_tool_are_covered(self, workspace, tmp_path):
        tool = write(tmp_path / "tool", {"open": "shown", "lib/tests/key": "hidden"})
        sandbox = Bubblewrap(tools=[tool], secrets=[tool / "lib", tool / "lib/tests"])
        outcome = sandbox.run(Job(["grep", "-rh", "", str(tool)], workspace))
        assert outcome.stdout == b"shown\n"
        assert (sandbox.exposes(tool / "open"), sandbox.exposes(tool / "lib")) == (True, False)

    @pytest.mark.parametrize("network", [False, True])
    def test_the_hosts_loopback_needs_network(self, network, workspace, failing_server):
        code = f"import socket; socket.create_connection(('127.0.0.1', {failing_server}))"
        outcome = Bubblewrap().run(python(code, workspace, network=network))
        assert ("ConnectionRefusedError" not in outcome.errors) is network

    def test_failing_to_start_is_not_the_commands_fault(self, workspace, tmp_path):
        job = shell("true", workspace, mounts=[Mount(tmp_path / "absent", "/opt/data")])
        with pytest.raises(WorkspaceError, match="the sandbox did not start"):
            Bubblewrap().run(job)
