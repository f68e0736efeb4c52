"""Starts one server for the whole test run, and talks to it."""

import atexit
import functools
import http.client
import json
import os
import secrets
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path

APP = Path(__file__).resolve().parent.parent / "app.py"
ADMIN_KEY = secrets.token_hex(8)
PASSWORD = secrets.token_hex(8)


@functools.cache
def server_port():
    with socket.socket() as listener:
        listener.bind(("127.0.0.1", 0))
        port = listener.getsockname()[1]
    data = tempfile.mkdtemp()
    process = subprocess.Popen(
        [sys.executable, str(APP), "--port", str(port), "--data", data],
        env={**os.environ, "JOTTER_ADMIN_KEY": ADMIN_KEY, "JOTTER_PASSWORD_ITERATIONS": "1"},
    )
    atexit.register(stop, process, data)
    deadline = time.monotonic() + 10
    while process.poll() is None and time.monotonic() < deadline:
        with socket.socket() as attempt:
            if attempt.connect_ex(("127.0.0.1", port)) == 0:
                return port
        time.sleep(0.01)
    raise RuntimeError("the server did not start")


def stop(process, data):
    process.kill()
    process.wait()
    shutil.rmtree(data)


def call(method, path, body=None, token=None):
    """Returns the status and the answer. Bodies that are not JSON go and come as bytes."""
    headers = {"Authorization": f"Bearer {token}"} if token else {}
    if isinstance(body, dict):
        body = json.dumps(body).encode()
        headers["Content-Type"] = "application/json"
    connection = http.client.HTTPConnection("127.0.0.1", server_port(), timeout=10)
    try:
        connection.request(method, path, body, headers)
        response = connection.getresponse()
        content = response.read()
    finally:
        connection.close()
    is_json = content and "json" in response.getheader("Content-Type", "")
    return response.status, json.loads(content) if is_json else content


def new_name():
    return f"user-{secrets.token_hex(4)}"


def sign_up(name=None, **fields):
    """Registers a user, and returns a token."""
    account = {"name": name or new_name(), "password": PASSWORD}
    call("POST", "/register", {**account, **fields})
    return call("POST", "/login", account)[1]["token"]


def add_note(token, title="Shopping", **fields):
    return call("POST", "/notes", {"title": title, **fields}, token)[1]
