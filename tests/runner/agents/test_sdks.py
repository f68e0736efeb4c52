"""Our wire formats and the scripted server, held to the vendors' own SDKs."""

from functools import cache
from typing import get_args

import jsonschema
import pytest
from pydantic import TypeAdapter

from runner.agents.builtin.agent import WIRE_FORMATS
from runner.agents.endpoints.endings import ending_of, rule_for
from tests.support.commands import run
from tests.support.model_dialects import DIALECTS
from tests.support.model_server import Reply

CALL = "shell", {"command": "true"}


@cache
def sdk_types(agent):
    """The types of a request and of a stream's event. The SDKs take seconds to import."""
    if agent == "anthropic":
        from anthropic.types import RawMessageStreamEvent, message_create_params

        return message_create_params.MessageCreateParamsStreaming, RawMessageStreamEvent
    from openai.types import chat, responses

    if agent == "openai":
        return (
            chat.completion_create_params.CompletionCreateParamsStreaming,
            chat.ChatCompletionChunk,
        )
    return (
        responses.response_create_params.ResponseCreateParamsStreaming,
        responses.ResponseStreamEvent,
    )


def closed_schema(kind):
    """A type's schema, in which no object takes a key that the SDK does not name."""
    schema = TypeAdapter(kind).json_schema()
    for each in [schema, *schema["$defs"].values()]:
        if "properties" in each:
            each["additionalProperties"] = False
    return jsonschema.Draft202012Validator(schema)


@pytest.mark.parametrize("agent", WIRE_FORMATS)
def test_requests_are_the_sdks(agent, calc, out, model, model_options):
    model.script = [
        Reply("Both.", [CALL, ("fly", "{")], reasoning="Hm."),
        Reply("Too lo", truncated=True),
        Reply('<tool_call>{"name": "read", "arguments": {"path": "a"}}</tool_call>'),
        Reply("", [CALL], streams=False),
    ]
    run(calc, agent, out, *model_options, "--checkpoints", 1)
    validator, last = closed_schema(sdk_types(agent)[0]), model.requests[-1]["body"]
    validator.validate(last)
    assert (model.script, model.objections) == ([], [])
    assert not validator.is_valid(last | {"tools": [last["tools"][0] | {"colour": "red"}]})


@pytest.mark.parametrize("agent", WIRE_FORMATS)
def test_the_scripted_streams_are_the_sdks(agent):
    dialect = next(each for part, each in DIALECTS.items() if part in WIRE_FORMATS[agent][1].PATH)
    body = {"messages": [], "stream_options": {"include_usage": True}}
    _, events = dialect(Reply("Hi", [CALL], reasoning="Hm.", model="m"), 1, body)
    adapter = TypeAdapter(sdk_types(agent)[1])
    assert all(adapter.validate_python(event) for event in events if event != "[DONE]")


def literals(kind):
    return (
        [kind] if isinstance(kind, str) else [s for each in get_args(kind) for s in literals(each)]
    )


def test_every_finish_reason_in_the_sdks_is_known():
    from anthropic.types.beta import BetaStopReason
    from google.genai.types import FinishReason
    from openai.types.chat.chat_completion import Choice
    from openai.types.responses.response import IncompleteDetails

    kinds = [
        Choice.model_fields["finish_reason"].annotation,
        IncompleteDetails.model_fields["reason"].annotation,
    ]
    reasons = [name for kind in [*kinds, BetaStopReason] for name in literals(kind)]
    unknown = {name for name in [*reasons, *FinishReason.__members__] if not ending_of(name)}
    assert unknown == {"FINISH_REASON_UNSPECIFIED", "OTHER", "IMAGE_OTHER", "NO_IMAGE"}


def test_of_openais_failed_responses_only_the_passing_ones_are_retried():
    from openai.types.responses import ResponseError

    codes = literals(ResponseError.model_fields["code"].annotation)
    retried = {code for code in codes if rule_for(200, [code], "").ending == "retry"}
    assert retried == {"server_error", "rate_limit_exceeded", "vector_store_timeout"}
