import re
import shlex

import click
import pytest

from runner.cli import main
from runner.plans.plan import Plan
from runner.reports.terms import TERMS
from runner.scoring.metrics import METRICS
from tests.support.manual import PAGES, blocks, commands

TEXTS = {name: path.read_text("utf-8") for name, path in PAGES.items()}


def flags_of(name):
    command = main.get_command(click.Context(main), name)
    return {flag for option in command.params for flag in option.opts if flag.startswith("--")}


def anchors(path):
    headings = re.findall(r"(?m)^#+ (.*)", path.read_text("utf-8"))
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_somewhere_and_commands_exist(page):
    for name, anchor in re.findall(r"\]\((?!https://)([^)#]*)#?([^)]*)\)", TEXTS[page]):
        target = PAGES[page].parent / (name or page)
        assert target.exists(), name
        assert not anchor or anchor in anchors(target), f"{name}#{anchor}"
    for line in commands(page):
        _, command, *words = shlex.split(line, comments=True)
        assert {word for word in words if word.startswith("--")} <= flags_of(command), line


def test_every_page_flag_and_metric_is_mentioned():
    flags = {flag for name in main.list_commands(click.Context(main)) for flag in flags_of(name)}
    assert flags - set(re.findall(r"--[a-z-]+", "".join(TEXTS.values()))) == set()
    assert {"README.md", *re.findall(r"docs/([\w-]+\.md)", TEXTS["README.md"])} == PAGES.keys()
    assert [name for name in METRICS if f"`{name}`" not in TEXTS["statistics.md"]] == []


def test_the_plan_in_the_manual_reads(tmp_path):
    [text] = blocks("vendor-test.md", "yaml")
    (tmp_path / "plan.yaml").write_text(text)
    assert [bar.arm for bar in Plan.read(tmp_path / "plan.yaml").bars] == ["candidate"] * 3


def test_the_glossary_says_what_reports_say():
    glossary = " ".join(TEXTS["glossary.md"].split())
    assert [each.name for each in TERMS if f"**{each.name}:** {each.meaning}" not in glossary] == []
