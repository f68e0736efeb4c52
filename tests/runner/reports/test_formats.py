"""One run in every format, and what an agent can write into a report."""

import csv
import html
import io
import json
import re

import pandas
import pytest

from runner import read_tables
from runner.reports.document import Document, Header
from runner.reports.render.html import to_html
from tests.support.calc import CALC
from tests.support.commands import longwatch, report, run
from tests.support.files import FORMAT_1, write

HOSTILE = "=1+1 <script>alert(1)</script> [bold]\x1b[31m | [x](http://a.example) @someone $a^$"
NESTED = "def f(x):\n" + "".join(f"    if x == {n}: x += {n}\n" for n in range(12))


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    folder = tmp_path_factory.mktemp("formats")
    write(folder / "tool", {"words": HOSTILE, "nested.py": NESTED})
    second = f"cat {folder}/tool/nested.py >> calc.py; cp {folder}/tool/words '<img src=x>.py'"
    work = f"if [ -e calc.py ]; then {second}; seq 99999 > long; else echo 'print(5)' > calc.py; fi"
    write(folder / "tool", {"agent": f"{work}; tee /dev/stderr < {folder}/tool/words; exit 1"})
    options = ["--tool", folder / "tool", "--model", HOSTILE, "--baselines"]
    run(write(folder / "calc", CALC), f"command:sh {folder}/tool/agent", folder / "out", *options)
    return folder / "out"


def shown(folder, form, *options, code=0, **more):
    return longwatch("report", folder, "--format", form, *options, code=code, **more).stdout


def test_figures_agree_across_the_formats(stored, tmp_path):
    rows = json.loads(shown(stored, "json"))["checkpoints"]
    shown(stored, "parquet", "--output", tmp_path / "rows.parquet")
    frames = [
        pandas.read_csv(io.StringIO(shown(stored, "csv"))),
        pandas.read_parquet(tmp_path / "rows.parquet"),
        read_tables(stored)["checkpoints"],
    ]
    for name in ("strict_pass_rate", "erosion", "verbosity", "sloc"):
        assert [list(frame[name]) for frame in frames] == [
            pytest.approx([r[name] for r in rows])
        ] * 3
    last = rows[-1]
    cells = f"{last['strict_pass_rate']:.0%} 0 {last['sloc']} {last['churn']} {last['erosion']:.2f}"
    for form in ("table", "md", "html"):
        assert cells in " ".join(re.sub(r"<[^>]+>|\|", " ", shown(stored, form)).split())


def test_what_an_agent_wrote_stays_text(stored):
    page, markdown, terminal = (shown(stored, form) for form in ("html", "md", "table"))
    assert not re.search(r"<script|<img|\x1b", page)
    assert html.escape("<script>alert(1)</script>") in page
    assert "Cut here for length" in page
    assert not re.search(r"(?<!\\)[<\[$]|@s|http://|\x1b", markdown)
    assert r"[bold]\x1b[31m" in terminal
    for table in ("checkpoints", "tests", "findings"):
        lines = csv.reader(io.StringIO(shown(stored, "csv", "--table", table)))
        assert not [cell for line in lines for cell in line if re.match(r"[=+@-]|.*\x1b", cell)]


def test_the_terminal_gets_80_columns_and_no_colour_it_did_not_ask_for(stored):
    *lines, command_to_copy = shown(stored, "table", "--details").splitlines()
    assert max(map(len, lines)) <= 80 < len(command_to_copy)
    coloured = {"FORCE_COLOR": "1", "TERM": "xterm"}
    assert "\x1b[33m" in shown(stored, "table", env=coloured)
    assert "\x1b[33m" not in shown(stored, "table", env=coloured | {"NO_COLOR": "1"})


@pytest.mark.parametrize("form", ["html", "json", "table"])
def test_a_shared_report_keeps_its_figures_and_no_spec_test_canary_or_code(stored, form):
    secrets = ("prints the sum", "test_negative", "x += 3", "exited with code")
    assert [word for word in secrets if word in shown(stored, form, "--share")] == []
    planted = FORMAT_1.with_name("format-1-vigilance")
    [defect] = report(planted)["vigilance"]["defects"]
    shared = shown(planted, form, "--share", "--evidence")
    assert [word for word in (defect["id"], defect["path"], "live:") if word in shared] == []
    assert "100" in shared
    assert "@@" not in shown(FORMAT_1.with_name("format-1-audit"), form, "--share", code=3)


@pytest.mark.parametrize("form", ["html", "md", "csv"])
def test_a_run_in_which_nothing_was_measured_says_so(calc, out, form):
    run(calc, "manual", out, code=3)
    text = shown(out, form, code=3)
    assert ("not_measured" if form == "csv" else "Nothing was measured") in text
    assert "0.0%" not in text


def test_a_wrong_choice_of_table_or_file_is_explained(stored):
    assert (
        "choose from checkpoints"
        in longwatch("report", stored, "--format=csv", "--table=x", code=2).stderr
    )
    assert "--output" in longwatch("report", stored, "--format=parquet", code=2).stderr


def test_a_result_without_charts_has_a_page_too(tmp_path):
    write(tmp_path, {"<b>.py": "def f(x):\n    return len(x) == 0\n\nif len(f) > 0: f(1)\n"})
    page = longwatch("measure", tmp_path, "--findings", "--format=html").stdout
    assert ("&lt;b&gt;.py" in page, "<table>" in page) == (True, True)


def test_a_page_without_a_subject_has_a_whole_title():
    page = to_html(Document([], Header("", "It holds.")))
    assert "<title>Longwatch: result</title>" in page
