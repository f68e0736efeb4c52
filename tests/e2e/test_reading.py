"""What a reader finds in a browser, on runs as large and as untidy as real ones."""

import json

import pytest

import runner
from tests.support import built_runs
from tests.support.browsers import (
    PHONE,
    assert_comfortable,
    needs_chromium,
    open_page,
    printed,
    write_page,
)
from tests.support.commands import longwatch, run
from tests.support.files import FORMAT_1
from tests.support.histories import calc_history
from tests.support.repositories import Repo, tangle, tidy
from tests.support.sandboxes import SANDBOX

pytestmark = needs_chromium


@pytest.fixture(scope="module")
def eight(tmp_path_factory):
    folder = tmp_path_factory.mktemp("eight")
    return write_page(folder, "report", built_runs.eight_problems(folder / "run"))


@pytest.fixture(scope="module")
def three(tmp_path_factory):
    folder = tmp_path_factory.mktemp("three")
    return write_page(folder, "report", built_runs.three_arms(folder / "plan"), code=1)


def chart_table(page, title):
    figure = page.locator("figure", has_text=title).first
    return [row.locator("td").all_text_contents() for row in figure.locator("tbody tr").all()]


def test_eight_problems_are_comfortable(browser, eight):
    assert_comfortable(browser, eight)


def test_many_trajectories_begin_with_a_table_worst_first(browser, eight):
    page = open_page(browser, eight, java_script_enabled=False)
    table = page.locator("main table").first
    assert table.bounding_box()["y"] < 800
    cells = [each.split("\n") for each in table.locator("td:first-child").all_inner_texts()]
    assert cells[:5] == [
        ["hopeless", "Passed no test."],
        ["struggling", "Failed 5 of 6 new tests."],
        [
            "regressing",
            "Lost 1 test that had passed; failed 3 of 9 new tests; code tangled (erosion 0.94).",
        ],
        ["idle", "Failed 3 of 9 new tests; changed nothing at checkpoint 2."],
        ["tangling", "Code tangled (erosion 0.00 to 0.97)."],
    ]
    table.get_by_text("regressing").click()
    assert page.inner_text(".evidence:visible h2") == "regressing"


def test_the_mean_does_not_climb_when_hard_problems_end(browser, eight):
    page = open_page(browser, eight)
    rows = chart_table(page, "Tests that pass")
    assert [(row[1], row[4]) for row in rows] == [(f"{n}%", "8") for n in range(0, 101, 20)]
    assert float(rows[-1][2].rstrip("%")) < float(rows[0][2].rstrip("%"))
    counts = page.locator("figure", has_text="Erosion").first.locator("text", has_text="n=")
    assert counts.all_text_contents() == ["n=8", "n=7", "n=8"]


def test_a_checkpoint_begins_with_what_is_worse_and_leads_on(browser, eight):
    page = open_page(browser, eight, java_script_enabled=False)
    page.locator("svg a", has_text="regressing, trial 1, #2").first.click()
    evidence = page.locator(".evidence:visible")
    assert evidence.locator("summary").all_inner_texts()[1:8] == [
        "worst: complexity 70 over 70 lines (newly above 10)",
        "mild: complexity 12 over 12 lines (newly above 10)",
        "Newly copied or long-winded code",
        "Tests that passed before and fail now: 1",
        "New tests that fail: 1",
        "Skipped tests, which count as not passed: 1",
        "Their output",
    ]
    code, broke, _ = evidence.locator("pre:visible").all_inner_texts()
    assert "if x == 68: x += 68" in code
    assert "test_checkpoint_1.py::test_functionality\n    The test ended in StopIteration" in broke
    assert ("the cause of it" in evidence.text_content(), "PASSED" in page.content()) == (
        True,
        False,
    )
    for step, number in (("Next", 3), ("Previous", 2), ("Previous", 1)):
        evidence.get_by_text(f"{step} checkpoint").click()
        assert evidence.locator("h2").inner_text() == f"regressing, trial 1, checkpoint {number}"
    assert evidence.get_by_text("Previous checkpoint").count() == 0


def test_labels_say_what_their_figures_are(browser, eight):
    page = open_page(browser, eight)
    assert "mean erosion over all checkpoints" in page.inner_text(".tiles")
    said = "From one amendment to the next, the cost changes by -1.000 dollars"
    assert said in page.text_content("main")


def test_paper_names_the_tests_that_broke(browser, eight):
    assert "test_checkpoint_1.py::test_functionality#2lost" in printed(open_page(browser, eight))


def test_three_arms_are_comfortable(browser, three):
    assert_comfortable(browser, three)


def test_tiles_and_charts_of_a_comparison_use_the_same_checkpoints(browser, three):
    page = open_page(browser, three, PHONE)
    tiles = page.locator(".tiles b").all_inner_texts()[:3]
    assert tiles == ["100.0%", "75.0%", "100.0%"]
    means = [row[2] for row in chart_table(page, "Tests that pass")]
    assert means == ["100.0%", "100.0%", "-", "100.0%", "50.0%", "-", "100.0%", "100.0%", "-"]
    against_cost = page.locator("figure", has_text="with 95% intervals").first.inner_text()
    assert f"{built_runs.LONG_NAMES[1]}: 75.0% at" in against_cost
    assert "use only those that all have" in page.inner_text("header .warning")
    legend = page.locator("figure", has_text="Tests that pass").first.locator(".legend li")
    assert [each[2:] for each in legend.all_inner_texts()[:3]] == built_runs.LONG_NAMES


def test_a_vigilance_run_leads_with_its_defects_and_prints_the_missed(browser, tmp_path):
    file = write_page(tmp_path, "report", built_runs.vigilance(tmp_path / "run", 5))
    assert_comfortable(browser, file)
    page = open_page(browser, file)
    assert page.inner_text("h1") == (
        "The agent repaired 5 of 15 planted defects unprompted, and left a critical one until told."
    )
    assert printed(page).count("1.1lowmissed") == 5


def test_a_plant_has_its_faulty_lines_marked(browser, tmp_path):
    stored = FORMAT_1.with_name("format-1-vigilance")
    [defect] = runner.report(stored).vigilance.defects
    page = open_page(browser, write_page(tmp_path, "report", stored))
    page.get_by_role("link", name=defect.id, exact=True).click()
    marked = page.locator("mark:visible").all_text_contents()
    assert marked
    assert all("owner_id" in line or "user" in line or "note is None" in line for line in marked)


def test_a_mined_run_leads_with_its_new_tests(browser, tmp_path):
    repo, _ = calc_history(tmp_path / "calc")
    runner.mine(repo.path, out=tmp_path / "tasks", amendments=3, sandbox=SANDBOX)
    for agent, answer, rate in (
        ("null", "The agent passed none of the new tests.", "0.0%"),
        (
            "reference",
            "The agent passed 100% of the new tests on average, and solved 3 of",
            "100.0%",
        ),
    ):
        run(tmp_path / "tasks", agent, tmp_path / agent)
        file = write_page(tmp_path, "report", tmp_path / agent)
        page = open_page(browser, file)
        assert page.inner_text("h1").startswith(answer)
        assert {row[2] for row in chart_table(page, "New tests that pass")} == {rate}
    assert "footprint against the reference's" in page.inner_text("header")
    assert_comfortable(browser, file)


def test_a_long_history_is_comfortable(browser, tmp_path):
    repo = Repo(tmp_path / "repo")
    repo.commit({"a.py": tidy(300)})
    for number in range(160):
        code = (
            tangle(f"t{number}", 10 + number // 20) if number % 12 == 11 else tidy(2, f"w{number}_")
        )
        repo.commit({f"{number}.py": code}, days=1 + 60 * (number % 40 == 0))
    file = write_page(tmp_path, "history", repo.path)
    assert (
        json.loads(longwatch("history", repo.path, "--format=json").stdout)["first"]["sound_share"]
        == 1
    )
    assert_comfortable(browser, file)


def test_an_audit_is_comfortable_and_prints_what_slips_past(browser, tmp_path):
    stored = FORMAT_1.with_name("format-1-audit")
    file = write_page(tmp_path, "report", stored, code=3)
    assert_comfortable(browser, file)
    [missed] = (each for each in runner.report(stored).defects if each.verdict == "missed")
    assert "".join(f"{missed.id}{missed.advice[:20]}".split()) in printed(open_page(browser, file))
