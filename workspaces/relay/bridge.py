"""A script that joins a loopback port in the sandbox to the relay's socket, then runs a command.

    bridge SOCKET PORT COMMAND...

It runs on whichever Python the sandbox has, and imports nothing of Longwatch.
"""

import os
import signal
import socket
import sys
import threading
from contextlib import suppress

PR_SET_NAME = 15


def pump(source: socket.socket, target: socket.socket) -> None:
    with suppress(OSError):
        while chunk := source.recv(1 << 16):
            target.sendall(chunk)
    with suppress(OSError):
        target.shutdown(socket.SHUT_WR)


def join(one: socket.socket, other: socket.socket) -> None:
    """Carry bytes both ways until both sides have finished."""
    back = threading.Thread(target=pump, args=(other, one), daemon=True)
    back.start()
    pump(one, other)
    back.join()


def _carry(client: socket.socket, path: str) -> None:
    with client, socket.socket(socket.AF_UNIX) as relay, suppress(OSError):
        client.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        relay.connect(path)
        join(client, relay)


def _serve(path: str) -> None:
    with suppress(OSError, ImportError, AttributeError):
        import ctypes

        ctypes.CDLL(None).prctl(PR_SET_NAME, b"relay", 0, 0, 0)
    listener = socket.socket(fileno=0)
    while True:
        threading.Thread(target=_carry, args=(listener.accept()[0], path), daemon=True).start()


def _start(path: str, port: int, command: list[str]) -> None:
    listener = socket.create_server(("127.0.0.1", port))
    if child := os.fork():
        os.waitpid(child, 0)
        # Python ignores these two, and the command would inherit that.
        for number in (signal.SIGPIPE, signal.SIGXFSZ):
            signal.signal(number, signal.SIG_DFL)
        os.execv("/bin/sh", ["sh", "-c", 'exec "$@"', "sh", *command])
    if os.fork():
        os._exit(0)
    os.dup2(listener.fileno(), 0)
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    os.setsid()
    # Under another name, since agents end their own servers with `pkill -f python`.
    os.execve(sys.executable, ["relay", "-S", __file__, path], {"PYTHONHOME": sys.base_prefix})


if __name__ == "__main__":
    if len(sys.argv) == 2:
        _serve(sys.argv[1])
    _start(sys.argv[1], int(sys.argv[2]), sys.argv[3:])
