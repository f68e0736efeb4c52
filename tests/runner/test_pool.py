import threading
from functools import partial

import pytest

from runner.pool import Pool


@pytest.fixture
def pool():
    return Pool(2, threading.Event())


def test_each_task_runs_once_and_two_at_a_time(pool):
    pair, done = threading.Barrier(2, timeout=30), []

    def task(number):
        pair.wait()
        done.append(number)

    pool.run([partial(task, number) for number in range(6)])
    assert sorted(done) == list(range(6))


def test_an_error_stops_the_others_and_waits_for_them(pool):
    stopped = []

    def fail():
        raise KeyError

    with pytest.raises(KeyError):
        pool.run([lambda: stopped.append(pool.cancel.wait(30)), fail])
    assert stopped == [True]
