"""The conformance suite that every executor passes."""

import threading
from functools import partial

import pytest

from runner.executors import LocalExecutor


@pytest.fixture(params=[LocalExecutor])
def executor(request):
    return request.param(2, threading.Event())


def test_each_task_runs_once_and_two_at_a_time(executor):
    pair, done = threading.Barrier(2, timeout=30), []

    def task(number):
        pair.wait()
        done.append(number)

    executor.run([partial(task, number) for number in range(6)])
    assert sorted(done) == list(range(6))


def test_an_error_stops_the_others_and_waits_for_them(executor):
    stopped = []

    def fail():
        raise KeyError

    with pytest.raises(KeyError):
        executor.run([lambda: stopped.append(executor.cancel.wait(30)), fail])
    assert stopped == [True]
