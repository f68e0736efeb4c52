"""What an agent can and cannot reach. Every address here is a loopback server of the test's."""

import base64
import functools
import json
import threading
import zipfile
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tests.support.commands import run
from tests.support.files import contents, write
from tests.support.model_agents import turn_file
from tests.support.model_server import KEY, Failure
from tests.support.sandboxes import needs_bubblewrap

PROBE = """
    import http.client, json, os, sys, urllib.parse

    relay = urllib.parse.urlsplit(os.environ["OPENAI_BASE_URL"]).netloc

    def status(method, path, host=relay, key=os.environ["OPENAI_API_KEY"]):
        try:
            connection = http.client.HTTPConnection(host, timeout=20)
            connection.request(method, path, '{"tools": [1]}', {"Authorization": f"Bearer {key}"})
            response = connection.getresponse()
            if method != "CONNECT":
                print(response.read(), file=sys.stderr)
            return response.status
        except OSError:
            return "unreachable"

    print(json.dumps([status(*each) for each in json.load(open(sys.argv[1]))]))
"""


@pytest.fixture
def probe(calc, out, tmp_path, model_options):
    def statuses(requests, *options, also=""):
        tool = write(tmp_path / "tool", {"probe.py": PROBE, "requests.json": json.dumps(requests)})
        agent = f"command:python {tool}/probe.py {tool}/requests.json; {also}"
        common = [*model_options, "--api", "openai", "--tool", tool, "--checkpoints", 1]
        run(calc, agent, out, *common, *options)
        return json.loads(turn_file(out, "stdout.txt").read_text())

    return statuses


@needs_bubblewrap
def test_the_key_is_in_neither_the_sandbox_nor_the_run(probe, model, out):
    model.script = [Failure(400)]
    look = "{ cat /proc/[0-9]*/environ /proc/[0-9]*/cmdline; grep -rs . ~ /opt; } > seen"
    assert probe([["POST", "/v1/chat/completions"]] * 2, also=look) == [400, 200]
    assert model.requests[1]["headers"].get_all("Authorization") == [f"Bearer {KEY}"]
    assert "scripted failure for [key]" in turn_file(out, "stderr.txt").read_text()
    assert b"OPENAI_API_KEY=sk-relay-" in (out / "trials/calc/1/workspace/seen").read_bytes()
    assert not any(KEY.encode() in content for content in contents(out).values())


@needs_bubblewrap
@pytest.mark.parametrize("listed", [False, True])
def test_a_second_server_is_unreachable_unless_listed(listed, probe, failing_server):
    second = f"127.0.0.1:{failing_server}"
    requests = [["GET", "/", second], ["GET", f"http://{second}/"], ["CONNECT", second]]
    found = probe(requests, "--allow", second if listed else "127.0.0.1")
    assert found == (["unreachable", 503, 200] if listed else ["unreachable", 403, 403])


def test_the_key_opens_nothing_but_the_model(probe, model):
    requests = [["POST", "/v1/files"], ["GET", "/v1/models/../files"], ["DELETE", "/v1/responses"]]
    assert probe([*requests, ["POST", "/simple/six/"]]) == [404, 404, 404, 403]
    assert model.requests == []


def test_without_a_sandbox_the_relay_wants_its_stand_in_key(calc, out, model, model_options):
    ask = "import urllib.request as r; r.urlopen('$OPENAI_BASE_URL/responses', b'{}')"
    options = [*model_options, "--api", "openai", "--sandbox", "none", "--checkpoints", 1]
    [row] = run(calc, f'command:python -c "{ask}"', out, *options, code=3)
    assert ("401" in row["reason"], model.requests) == (True, [])


@needs_bubblewrap
def test_ending_every_python_would_not_end_the_way_out(calc, out):
    run(calc, "command:sleep 1; cat /proc/[0-9]*/comm", out, "--checkpoints", 1)
    names = turn_file(out, "stdout.txt").read_text().split()
    assert "relay" in names
    assert not any("python" in name for name in names)


class _PrivateIndex(SimpleHTTPRequestHandler):
    def send_head(self):
        if self.headers["Authorization"] == f"Basic {base64.b64encode(b'me:hunter2').decode()}":
            return super().send_head()
        return self.send_error(401)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def private_index(tmp_path):
    wheel = "own-1-py3-none-any.whl"
    folder = write(
        tmp_path / "index", {"simple/own/index.html": f'<a href="../../{wheel}">{wheel}</a>'}
    )
    with zipfile.ZipFile(folder / wheel, "w") as archive:
        archive.writestr("own.py", "ANSWER = 5")
        archive.writestr("own-1.dist-info/METADATA", "Metadata-Version: 2.1\nName: own\nVersion: 1")
        archive.writestr("own-1.dist-info/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true")
        archive.writestr("own-1.dist-info/RECORD", "")
    handler = functools.partial(_PrivateIndex, directory=folder)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        yield {"UV_INDEX": f"http://me:hunter2@127.0.0.1:{server.server_port}/simple"}
        server.shutdown()


def test_an_agent_installs_from_the_users_indexes_without_their_password(private_index, calc, out):
    line = (
        "uv venv -q && echo own > requirements.txt && uv pip install own six && env && "
        "echo 'import own; print(own.ANSWER)' > calc.py && .venv/bin/python calc.py > answer"
    )
    [row] = run(calc, f"command:{line}", out, "--checkpoints", 1, env=private_index)
    assert (row["strict_pass_rate"], row["changed_files"]) == (
        0.5,
        ["answer", "calc.py", "requirements.txt"],
    )
    assert not any(b"hunter2" in content for content in contents(out).values())


def test_an_index_outage_in_a_turn_is_not_measured(broken_index, calc, out):
    agent = "command:uv venv -q; uv pip install six; touch calc.py"
    [row] = run(calc, agent, out, "--checkpoints", 1, code=3, env=broken_index)
    assert row["reason"] == "the package index failed: HTTP 503"
    assert row["commit"] is None
