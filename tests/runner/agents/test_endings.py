"""What each provider's errors and finish reasons are taken to mean."""

import json

import pytest

from runner.agents.endpoints.error_bodies import read_error
from runner.agents.endpoints.meter import meter_for


def google(status, message, *details):
    return {"error": {"status": status, "message": message, "details": list(details)}}


def quota(name):
    return {"violations": [{"quotaId": f"GenerateRequests{name}PerProjectPerModel"}]}


def error(message="Something", **fields):
    return {"error": {"message": message, **fields}}


@pytest.mark.parametrize(
    ("status", "body", "ending"),
    [
        (413, error("Too large: limit 6000 tokens a minute", code="rate_limit_exceeded"), "retry"),
        (413, "<h1>Request Entity Too Large</h1>", "overflow"),
        (429, error("You exceeded your current quota", code="insufficient_quota"), "stop"),
        (429, error("Too many tokens, please wait"), "retry"),
        (429, error("You have hit your rate limit"), "retry"),
        (429, error("You have reached your concurrency limit"), "retry"),
        (429, google("RESOURCE_EXHAUSTED", "Over quota", quota("PerMinute")), "retry"),
        (429, google("RESOURCE_EXHAUSTED", "Over quota", quota("PerDay")), "stop"),
        (400, [google("INVALID_ARGUMENT", "Bad", {"reason": "API_KEY_INVALID"})], "stop"),
        (
            400,
            {"code": "Client specified an invalid argument", "error": "Incorrect API key"},
            "stop",
        ),
        (400, error("Your credit balance is too low", type="invalid_request_error"), "stop"),
        (402, error("Insufficient credits", code=402), "stop"),
        (400, {"code": "Bad", "error": "This model's maximum prompt length is 4096"}, "overflow"),
        (
            400,
            {"object": "error", "message": "max_tokens must be at least 1, got -25."},
            "overflow",
        ),
        (400, error("max_tokens must be at least 1, got -1."), "rejected"),
        (400, error("Anything at all", code="context_length_exceeded"), "overflow"),
        (500, error("Context size has been exceeded", type="server_error"), "overflow"),
        (
            400,
            error(code=400, metadata={"raw": json.dumps(error("prompt is too long"))}),
            "overflow",
        ),
        (400, error("Filtered", code="content_filter"), "refused"),
        (400, error("Not a valid request", code="invalid_prompt"), "rejected"),
        (400, error("Failed to call a function", code="tool_use_failed"), "malformed"),
        (529, error("Overloaded", type="overloaded_error"), "retry"),
        (503, "", "retry"),
        (400, error(code="never_seen"), "rejected"),
        (400, error(type="server_error"), "rejected"),
        (418, "[]", "rejected"),
        (400, "[" * 50_000, "rejected"),
        (200, error(code="never_seen"), "rejected"),
        (200, error(code="invalid_prompt"), "refused"),
        (200, error(code="cyber_policy"), "refused"),
        (200, error(code="server_error"), "retry"),
        (200, error(code=502), "retry"),
        (200, error(code="402"), "stop"),
        (200, {"type": "error", "code": "insufficient_quota", "message": "Spent"}, "stop"),
        (200, {"type": "error", "error": {"message": "It broke"}}, "retry"),
    ],
    ids=lambda value: str(value)[:50],
)
def test_errors(status, body, ending):
    assert read_error(body if isinstance(body, str) else json.dumps(body), status).ending == ending


def test_openrouters_cause_is_shown():
    cause = json.dumps(google("INVALID_ARGUMENT", "A thought_signature is missing"))
    body = error("Provider returned error", code=400, metadata={"raw": cause})
    said = "HTTP 400: Provider returned error: A thought_signature is missing (INVALID_ARGUMENT)"
    assert str(read_error(json.dumps(body), 400)) == said


@pytest.mark.parametrize(
    ("body", "seconds"),
    [
        (google("RESOURCE_EXHAUSTED", "Please retry in 1s.", {"retryDelay": "58s"}), 58),
        (error(metadata={"raw": json.dumps({"retryDelay": "2.5s"})}), 2.5),
        (error("Please try again in 1m2.5s."), 62.5),
        (error("Please try again in 20ms."), 0.02),
        (error("Please retry after 20 seconds."), 20),
        (error("Try again later."), None),
    ],
)
def test_waits_in_a_body(body, seconds):
    assert read_error(json.dumps(body), 429).wait == seconds


REFUSAL = {"type": "message", "content": [{"type": "refusal", "refusal": "No"}]}


@pytest.mark.parametrize(
    ("path", "events"),
    [
        (
            "chat/completions",
            [{"choices": [{"delta": {"refusal": "No"}}]}, {"choices": [{"finish_reason": "stop"}]}],
        ),
        ("responses", [{"status": "completed", "output": [REFUSAL]}]),
        ("models/m:generateContent", [{"promptFeedback": {"blockReason": "OTHER"}}]),
    ],
)
def test_a_refusal_with_no_finish_reason_of_its_own(path, events):
    meter = meter_for(f"/v1/{path}")
    meter.feed(json.dumps(events))
    assert (meter.complete, meter.finish_reason, meter.problem) == (True, "refusal", None)


def test_a_reply_that_anthropic_hands_to_another_model_is_that_models():
    meter = meter_for("/v1/messages")
    meter.feed(json.dumps({"type": "message_start", "message": {"model": "first"}}))
    meter.feed(json.dumps({"content_block": {"type": "fallback", "to": {"model": "second"}}}))
    assert meter.model == "second"


def test_a_failed_response_is_not_judged_by_the_request_that_it_repeats():
    response = {"instructions": "Mind the context window. " * 9000, "error": {"code": "bio_policy"}}
    meter = meter_for("/v1/responses")
    meter.feed(json.dumps({"type": "response.failed", "response": response}))
    assert meter.problem.ending == "refused"
