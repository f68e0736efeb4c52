"""The built-in agent against a real server and a real model, small enough for a CPU."""

import os
import socket
import subprocess
from contextlib import suppress
from pathlib import Path

import httpx
import pytest

from runner.agents.builtin.agent import WIRE_FORMATS
from runner.runs.rehearsal import rehearse
from runner.runs.requests import AgentRequest
from tests.support.commands import run
from tests.support.processes import wait_until


@pytest.fixture(scope="module")
def server():
    if not (os.environ.get("LLAMA_SERVER") and os.environ.get("LLAMA_MODEL")):
        pytest.skip("set LLAMA_SERVER to llama.cpp's llama-server, and LLAMA_MODEL to a GGUF file")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    url = f"http://127.0.0.1:{port}"
    argv = [
        os.environ["LLAMA_SERVER"],
        "--model",
        os.environ["LLAMA_MODEL"],
        "--jinja",
        "--offline",
        *("--chat-template-file", Path(__file__).with_name("tools.jinja")),
    ]
    argv += ["--host", "127.0.0.1", "--port", str(port), "--ctx-size", "2048", "--parallel", "1"]

    def is_up():
        with suppress(httpx.HTTPError):
            return httpx.get(f"{url}/health").is_success

    with subprocess.Popen(argv, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            wait_until(is_up)
            yield url
        finally:
            process.kill()


@pytest.mark.parametrize("agent", WIRE_FORMATS)
def test_the_model_calls_a_tool(agent, server):
    length = "max_output_tokens" if agent == "openai-responses" else "max_tokens"
    settings = {"temperature": 0, length: 80}
    request = AgentRequest.of(
        agent=agent, model="local", base_url=server, settings=settings, request_limit=2
    )
    turn = rehearse(request, print)
    assert (turn.fault, turn.wrote_file, turn.usage.requests) == (None, True, 2)
    assert turn.end.conduct.tool_calls > turn.end.conduct.malformed_strict == 0
    assert turn.usage.tokens.cache_read > 0


@pytest.mark.parametrize("agent", WIRE_FORMATS)
def test_a_prompt_that_cannot_fit(agent, server, calc, out):
    (calc / "checkpoint_1.md").write_text("Add numbers. " * 2000)
    [row] = run(calc, agent, out, "--model", "local", "--base-url", server, "--checkpoints", 1)
    assert row["stop_reason"] == "context_limit"
