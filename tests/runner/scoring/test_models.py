"""Who did the work."""

import pytest

import runner
from runner.scoring.models import is_same_model
from tests.support.commands import longwatch, report, run
from tests.support.model_server import Reply, solve_calc


@pytest.mark.parametrize(
    ("asked", "served", "is_same"),
    [
        ("gpt-5.5", "gpt-5.5-2026-04-23", True),
        ("claude-haiku-4-5", "claude-haiku-4-5-20251001", True),
        ("anthropic/claude-sonnet-4.5", "anthropic/claude-4.5-sonnet-20250929", True),
        ("claude-opus-5-6[1m]", "claude-opus-5-6", True),
        ("gemini-3.8-flash", "models/gemini-3.8-flash-001", True),
        ("qwen3", "qwen3:latest", True),
        ("Coder-Q8", "/models/coder-q8.gguf", True),
        ("gpt-5.4", "gpt-5.4-mini-2026-03-17", False),
        ("gpt-5.4", "gpt-4.5", False),
        ("claude-opus-5", "claude-opus-5-6", False),
        ("gpt-5.5-2026-04-23", "gpt-5.5-2026-09-01", False),
        ("qwen3:8b", "qwen3:32b", False),
    ],
)
def test_names_of_one_model(asked, served, is_same):
    assert is_same_model(asked, served) == is_same


def test_reports_and_comparisons_say_first_who_did_the_work(calc, tmp_path, model, model_options):
    plain, mixed, other = (tmp_path / name for name in ("plain", "mixed", "other"))
    options = [*model_options, "--checkpoints", 1]
    run(calc, "openai", plain, *options)
    model.script = [Reply(calls=[("shell", {"command": "true"})], model="/home/ann/small")]
    run(calc, "openai", mixed, *options)
    model.script = [Reply("Done.", model="small")]
    run(calc, "openai", other, *options)

    assert report(plain)["warnings"] == []
    assert report(mixed)["served_by"] == [
        {"model": "scripted-2026", "replies": 2, "share": 2 / 3, "as_asked": True},
        {"model": "/home/ann/small", "replies": 1, "share": 1 / 3, "as_asked": False},
    ]
    said = "small did the work, not scripted, which was asked for."
    assert longwatch("report", other).stdout.split("\n\n")[0].count(f"Warning: {said}") == 1
    assert longwatch("report", other).stdout.count(said) == 1
    page = longwatch("report", other, "--format", "html").stdout
    assert page.index(said) < page.index("</header>")
    compared = longwatch("compare", other, plain, "--format", "md").stdout
    assert compared.index(f"other: {said}") < compared.index("|")
    assert runner.compare(other, plain).a.served_by[0].model == "small"
    shared = longwatch("report", mixed, "--share", "--format", "json").stdout
    assert ("scripted-2026 67%, small 33%" in shared, "ann" in shared.split("/")) == (True, False)


def test_a_side_request_is_not_the_work(calc, out, model, model_options):
    model.script = [Reply(model="titles"), solve_calc]
    ask = "r.urlopen('$OPENAI_BASE_URL/responses?key=$OPENAI_API_KEY', json.dumps(body).encode())"
    line = f"import json, urllib.request as r\nfor body in dict(), dict(tools=[1]): {ask}"
    options = [*model_options, "--api", "openai", "--checkpoints", 1]
    [row] = run(calc, f'command:python -c "{line}"', out, *options)
    assert (row["served_model"], report(out)["warnings"]) == ("scripted-2026, titles", [])
