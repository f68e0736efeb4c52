import json
import time
from dataclasses import replace
from email.utils import formatdate
from types import SimpleNamespace

import pytest

from runner import RunError
from runner.agents.endpoints.backoff import seconds_to_wait, wait_in
from runner.agents.endpoints.endpoint import Endpoint
from runner.agents.endpoints.error_bodies import read_error
from runner.agents.endpoints.meter import meter_for
from runner.agents.endpoints.record import Exchange, outage
from runner.agents.endpoints.requests import ModelRequest
from runner.defaults import RETRIES


@pytest.mark.parametrize(
    ("api", "base", "path", "url"),
    [
        ("openai", "http://localhost:1", "/v1/responses", "http://localhost:1/v1/responses"),
        ("openai", "http://localhost:1/v1/", "/v1/responses", "http://localhost:1/v1/responses"),
        (
            "openai",
            "http://localhost:1/v2/ai",
            "/v1/responses",
            "http://localhost:1/v2/ai/responses",
        ),
        ("anthropic", "http://localhost:1/v1", "/v1/messages", "http://localhost:1/v1/messages"),
        (
            "anthropic",
            "http://localhost:1/api",
            "/v1/messages",
            "http://localhost:1/api/v1/messages",
        ),
    ],
)
def test_addresses(api, base, path, url):
    assert Endpoint.resolve(api, base, None).url_for(path) == url


@pytest.mark.parametrize(
    ("base", "message"),
    [
        ("https://models.invalid/v1", "OPENAI_API_KEY is not set"),
        ("https://me:s3cret@models.invalid", "no password or key"),
        ("http://localhost/v1?key=s3cret", "no password or key"),
        ("localhost:8080", "must look like"),
    ],
)
def test_bad_endpoints(base, message):
    with pytest.raises(RunError, match=message) as caught:
        Endpoint.resolve("openai", base, None)
    assert "s3cret" not in str(caught.value)


@pytest.mark.parametrize(("host", "is_asked"), [("api.mistral.ai", False), ("m.invalid", True)])
def test_a_stream_is_asked_for_its_usage_where_it_may_be(host, is_asked):
    body = b'{"stream": true, "stream_options": {}}'
    incoming = SimpleNamespace(path="/v1/chat/completions", headers=[], body=body)
    sent = json.loads(ModelRequest.of(incoming, Endpoint("openai", f"https://{host}")).body)
    assert sent.get("stream_options") == ({"include_usage": True} if is_asked else None)


def test_waits_in_headers():
    assert wait_in({"retry-after": "7"}) == 7
    assert wait_in({"retry-after-ms": "1500", "retry-after": "7"}) == 1.5
    assert 90 < wait_in({"retry-after": formatdate(time.time() + 100, usegmt=True)}) < 101
    assert wait_in({"retry-after": "soon"}) is None


@pytest.mark.parametrize("asked", [None, 0.02, 1])
def test_the_default_retries_wait_for_minutes(asked):
    waits = [seconds_to_wait(failures, asked) for failures in range(1, RETRIES + 1)]
    assert 160 < sum(waits) < 330
    assert waits[0] <= 1.25
    assert len({seconds_to_wait(4, asked) for _ in range(20)}) > 1


def test_a_wait_that_is_asked_for_is_kept():
    assert 70 <= seconds_to_wait(2, 70) <= 70.25
    assert seconds_to_wait(6, 0) <= 0.25


@pytest.mark.parametrize(
    ("path", "event"),
    [
        (
            "/v1/chat/completions",
            {
                "usage": {
                    "prompt_tokens": 6,
                    "completion_tokens": 4,
                    "prompt_tokens_details": {"cached_tokens": 2, "cache_write_tokens": 3},
                }
            },
        ),
        (
            "/v1/chat/completions",
            {
                "usage": {
                    "prompt_tokens": 1,
                    "completion_tokens": 4,
                    "total_tokens": 10,
                    "cache_read_input_tokens": 2,
                    "cache_creation_input_tokens": 3,
                }
            },
        ),
        (
            "/v1/responses",
            {
                "usage": {
                    "input_tokens": 6,
                    "output_tokens": 4,
                    "input_tokens_details": {"cached_tokens": 2, "cache_write_tokens": 3},
                }
            },
        ),
        (
            "/v1/messages",
            {
                "usage": {
                    "input_tokens": 1,
                    "output_tokens": 4,
                    "cache_read_input_tokens": 2,
                    "cache_creation_input_tokens": 3,
                }
            },
        ),
    ],
)
def test_tokens_mean_the_same_in_each_api(path, event):
    meter = meter_for(path)
    meter.feed(json.dumps(event).encode())
    assert dict(meter.tokens) == {"input": 1, "cache_read": 2, "cache_write": 3, "output": 4}


def test_geminis_thoughts_are_output():
    meter = meter_for("/v1beta/models/m-1.5:generateContent")
    usage = {"promptTokenCount": 1, "candidatesTokenCount": 2, "thoughtsTokenCount": 3}
    meter.feed(json.dumps({"usageMetadata": usage}).encode())
    assert meter.tokens.output == 5


def exchange(at, status=200, failure=None, tools=True, until=None, retried=False):
    meter = meter_for("/v1/messages")
    meter.complete = status == 200 and not failure
    problem = failure and replace(read_error(failure, status), message=failure)
    heard = until or at
    return Exchange(
        "/v1/messages", tools, {}, meter, at, heard, heard, status, problem, was_retried=retried
    )


@pytest.mark.parametrize(
    ("exchanges", "limit", "verdict"),
    [
        ([exchange(0, 500, "down"), exchange(1)], None, None),
        ([exchange(0), exchange(1, 404, "no title", tools=False)], None, None),
        ([exchange(0, 500, "down"), exchange(1, tools=False)], None, "down"),
        ([exchange(0, 400, "prompt is too long")], None, None),
        ([exchange(0, 429, "too many tokens a minute")], None, "too many tokens a minute"),
        ([exchange(0), exchange(1, None)], None, "it did not finish its last reply"),
        ([exchange(0), exchange(1, None, until=99)], None, None),
        ([exchange(0, until=99), exchange(1, None)], None, None),
        ([exchange(0, until=99), exchange(1, 500, "a subagent's")], None, None),
        ([exchange(0), exchange(98, 429, "busy", retried=True), exchange(99, None)], None, None),
        ([exchange(98), exchange(99, 429, "busy")], None, "busy"),
        ([exchange(99, None)], None, "it did not finish its last reply"),
        ([exchange(0), exchange(1, None)], "memory", None),
        ([exchange(0), exchange(1, 400, "refused")], "memory", "refused"),
        ([exchange(0), exchange(90, None)], "time", None),
        ([exchange(0), exchange(40, None)], "time", "it was silent for the last 60 s of the turn"),
        ([exchange(98, 500, "down"), exchange(99, None)], "time", "down"),
        ([exchange(0, 429, "busy"), exchange(5)], "time", None),
        ([exchange(0, 429, "busy"), exchange(30)], "time", "its failures took 30 s of the turn"),
    ],
)
def test_telling_an_outage_from_a_slow_agent(exchanges, limit, verdict):
    problem = outage(exchanges, 100, limit, crashed=False)
    assert (problem and problem.message) == verdict


def test_dying_of_a_side_request_is_an_outage():
    exchanges = [exchange(0), exchange(1, 500, "no summary", tools=False)]
    assert outage(exchanges, 100, None, crashed=True).message == "no summary"
