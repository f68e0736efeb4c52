"""Each kind of page in a real browser."""

import re

import pytest

from tests.support.browsers import needs_chromium
from tests.support.commands import longwatch, run
from tests.support.files import FORMAT_1
from tests.support.repositories import Repo, tangle, tidy

pytestmark = needs_chromium


@pytest.fixture
def follow(browser, tmp_path):
    """Open a command's page, click a chart's mark, and give the text of what that shows."""

    def follow(*command, mark, code=0):
        file, errors, requests = tmp_path / "page.html", [], []
        longwatch(*command, "--format", "html", "--output", file, code=code)
        page = browser.new_page(viewport={"width": 390, "height": 800})
        page.on("console", lambda message: errors.append(message.text))
        page.on("pageerror", errors.append)
        page.on("request", lambda request: requests.append(request.url))
        page.goto(file.as_uri())
        assert page.evaluate("document.documentElement.scrollWidth") <= 390
        links = page.eval_on_selector_all("a[href]", "all => all.map(a => a.getAttribute('href'))")
        ids = page.eval_on_selector_all("[id]", "all => all.map(each => '#' + each.id)")
        assert set(links) <= set(ids)
        assert page.locator(".evidence:visible").count() == 0
        page.locator(f"svg a[href^='#{mark}']:visible").first.click()
        evidence = page.locator(".evidence:visible")
        assert evidence.bounding_box()["y"] < 100
        assert (errors, requests) == ([], [file.as_uri()])
        return page.locator("h1").inner_text(), evidence.text_content()

    return follow


def test_a_run(follow, calc, out):
    run(calc, "command:echo 'print(5 == True)' >> calc.py; echo Done", out, "--baselines")
    answer, evidence = follow("report", out, mark="c-1-1-2")
    assert answer == "The agent passed none of the tests."
    wanted = ("prints the product", "+print(5", "test_multiply", "compared-to-boolean", "Done")
    assert [word for word in (*wanted, "ledger.jsonl, line") if word not in evidence] == []


def test_a_vigilance_run(follow):
    _, evidence = follow("report", FORMAT_1.with_name("format-1-vigilance"), mark="c-defect")
    assert "After the plant: live" in evidence


def test_a_comparison(follow, calc, tmp_path, model_options):
    run(calc, "reference", tmp_path / "a")
    prices = "input=3,output=15,cache_read=0,cache_write=0"
    run(calc, "openai", tmp_path / "b", *model_options, "--prices", prices)
    answer, evidence = follow("compare", tmp_path / "a", tmp_path / "b", mark="arm2")
    assert answer == "a and b do not separate on strict pass rate."
    assert evidence.startswith("b: calc, trial 1")


def test_an_audit(follow):
    answer, evidence = follow("report", FORMAT_1.with_name("format-1-audit"), mark="defect", code=3)
    assert answer == "1 of 2 planted defects would slip past your checks."
    assert "Canary proof" in evidence


@pytest.mark.parametrize(
    ("mark", "shown"), [("commit", "t3: complexity 14"), ("hotspot", "x == 9")]
)
def test_a_history(follow, tmp_path, mark, shown):
    repo = Repo(tmp_path / "repo")
    repo.commit({"a.py": tidy(200)})
    for number in range(4):
        repo.commit({f"{number}.py": tangle(f"t{number}", 10 + number)}, "<b>Add</b> $x$", days=30)
    answer, evidence = follow("history", repo.path, mark=mark)
    assert re.fullmatch(r"This code is wearing out, and \d+% of it is sound\.", answer)
    assert shown in evidence


def test_each_trial_of_a_large_run_has_its_own_evidence(calc, out):
    agent = 'command:echo "# $(od -An -N8 -tx8 /dev/urandom)" > calc.py'
    run(calc, agent, out, "--trials", 13, "--checkpoints", 1, "--jobs", 2)
    sections = longwatch("report", out, "--format=html").stdout.split('<section class="evidence"')
    for trial, section in zip(range(1, 14), sections[1:], strict=True):
        assert (out / f"trials/calc/{trial}/workspace/calc.py").read_text().strip() in section
