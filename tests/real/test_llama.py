"""The built-in agent against a real server and a real, tiny model. It need not solve anything."""

import os
import socket
import subprocess
from contextlib import suppress

import httpx
import pytest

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


@pytest.mark.parametrize("agent", ["openai", "anthropic"])
def test_a_turn(agent, server, calc, out):
    options = ["--model", "local", "--base-url", server, "--setting", "max_tokens=200"]
    [row] = run(calc, agent, out, *options, "--checkpoints", 1, "--request-limit", 4)
    assert row["status"] == "graded"
    assert row["tokens"]["output"] > 0
    assert row["tokens_per_second"] > 0


@pytest.mark.parametrize("agent", ["openai", "anthropic"])
def test_a_prompt_that_cannot_fit(agent, server, calc, out):
    (calc / "checkpoint_1.md").write_text("Add numbers. " * 2000)
    [row] = run(calc, agent, out, "--model", "local", "--base-url", server, "--checkpoints", 1)
    assert row["stop_reason"] == "context_limit"
