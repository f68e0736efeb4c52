"""A report in Chromium, and what every report must be like there."""

import io
import os
import re
import shutil

import pytest
from axe_playwright_python.sync_playwright import Axe
from pypdf import PdfReader

from runner.reports.terms import TERMS
from tests.support.commands import longwatch

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
PHONE, LAPTOP = {"width": 390, "height": 844}, {"width": 1280, "height": 800}
needs_chromium = pytest.mark.skipif(not CHROMIUM and not os.environ.get("CI"), reason="no Chromium")

_FALSE_LABELS = re.compile(
    r"\b1 (amendment|trial|test|commit|checkpoint)s|-0\.0+(?![\d.])|`|\b10[1-9]%"
)
_MARKS = """() => [...document.querySelectorAll('svg a[href]')]
    .filter(mark => mark.checkVisibility())
    .map(mark => {
        mark.scrollIntoView({block: 'center'});
        const box = mark.getBoundingClientRect();
        const hit = document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2);
        return [Math.min(box.width, box.height), hit.closest('a') === mark];
    })"""
_LINKS = "all => all.map(each => each.getAttribute('href'))"
_COLOUR = "each => getComputedStyle(each)[each.matches('text') ? 'fill' : 'backgroundColor']"


def write_page(folder, *command, code=0):
    longwatch(*command, "--format", "html", "--output", folder / "page.html", code=code)
    return folder / "page.html"


def open_page(browser, file, viewport=LAPTOP, **settings):

    page = browser.new_page(viewport=viewport, **settings)
    page.goto(file.as_uri())
    return page


def printed(page):
    """The text on paper, with no white space, since a name may break anywhere."""
    sheets = PdfReader(io.BytesIO(page.pdf())).pages
    return "".join("".join(sheet.extract_text() for sheet in sheets).split())


def assert_comfortable(browser, file):
    _assert_first_screen(open_page(browser, file, java_script_enabled=False))
    _assert_marks_can_be_hit(open_page(browser, file, PHONE))
    _assert_keyboard_skips_marks(open_page(browser, file))
    _assert_dark(open_page(browser, file, color_scheme="dark"))
    for viewport, scheme in ((PHONE, "dark"), (LAPTOP, "light")):
        _assert_accessible(open_page(browser, file, viewport, color_scheme=scheme))


def _assert_first_screen(page):
    assert page.locator("h1, .certainty").count() == 2
    for part in page.locator("h1, .certainty, header .warning").all():
        box = part.bounding_box()
        assert box["y"] + box["height"] < LAPTOP["height"]
    header, explained = (
        page.inner_text("header").lower(),
        page.locator("header dt").all_inner_texts(),
    )
    own_words = header.removesuffix(page.inner_text("header dl").lower())
    used = [term.name for term in TERMS if re.search(rf"\b{term.name}\b", own_words)]
    assert used
    assert set(used) <= set(explained)
    outside_listings = re.sub(r"(?s)<(pre|style)\b.*?</\1>|<[^>]+>", " ", page.content())
    assert _FALSE_LABELS.findall(outside_listings) == []


def _assert_marks_can_be_hit(page):
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    sizes, hits = zip(*page.evaluate(_MARKS), strict=True)
    assert (min(sizes) >= 11, all(hits)) == (True, True)


def _assert_keyboard_skips_marks(page):
    for _ in range(12):
        page.keyboard.press("Tab")
        assert not page.evaluate("document.activeElement.closest('svg')")
    by_mouse = page.eval_on_selector_all("svg a[href]", _LINKS)
    assert set(by_mouse) <= set(page.eval_on_selector_all("a[href]:not(svg a)", _LINKS))


def _assert_dark(page):
    paper, ink = (page.locator(each).first.evaluate(_COLOUR) for each in ("body", "svg text"))
    assert (
        max(map(int, re.findall(r"\d+", paper))) < 60 < 150 < min(map(int, re.findall(r"\d+", ink)))
    )


def _assert_accessible(page):
    """With every fold open, and on the first and the last section of evidence."""
    page.eval_on_selector_all("details", "all => all.forEach(each => each.open = true)")
    page.eval_on_selector_all(
        ".evidence:first-child, :not(.evidence) + .evidence, .evidence:last-child",
        "all => all.forEach(each => each.style.display = 'block')",
    )
    found = Axe().run(page, options={"resultTypes": ["violations"]}).response["violations"]
    serious = [each for each in found if each["impact"] in ("serious", "critical")]
    assert [(each["id"], each["nodes"][0]["html"][:200]) for each in serious] == []
