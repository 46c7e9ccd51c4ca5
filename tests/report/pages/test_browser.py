"""The HTML report in a real Chromium."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

CHROMIUM = next(
    filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None
)
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="no Chromium is installed")


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def show(browser, tmp_path):
    """Opens a report, and fails the test on any error, alert or request for another file."""
    troubles, opened = [], []

    def open_page(pages, width=1280, **options):
        path = tmp_path / "report.html"
        path.write_text(pages.html, encoding="utf-8")
        page = browser.new_page(viewport={"width": width, "height": 900}, offline=True, **options)
        for event in ("pageerror", "console", "dialog", "requestfailed"):
            page.on(event, lambda trouble: troubles.append(trouble))
        page.goto(path.as_uri())
        opened.append(page)
        return page

    yield open_page
    for page in opened:
        page.close()
    assert troubles == []


def test_a_row_is_found_and_named_on_hover(show, usarrests):
    page = show(usarrests)
    x, y, name, group = usarrests.figures["scatter"].spots[0]
    answer = f"{name}: group {group}, {usarrests.analysis.description.group(group).name}"
    page.fill("#find", name.upper())
    expect(page.locator("#found li").first).to_have_text(answer)
    chart = page.locator('[data-figure="scatter"] > svg')
    scale = chart.bounding_box()["width"] / usarrests.figures["scatter"].width
    chart.hover(position={"x": x * scale, "y": y * scale})
    expect(page.locator("#tip")).to_have_text(answer)
    expect(page.locator("#tip")).to_be_visible()


def test_navigation_highlighting_and_sorting(show, usarrests):
    page = show(usarrests)
    link = page.locator('nav a[href="#q-methods"]')
    link.click()
    expect(link).to_have_attribute("aria-current", "location")
    expect(link).to_be_in_viewport()

    page.click('button[data-group="2"]')
    assert page.locator("svg .g1.faded").count() > 0
    assert page.locator(".g2.faded").count() == 0
    page.click('button[data-group="2"]')
    assert page.locator(".faded").count() == 0

    heading = page.locator("#q-mixtures th").get_by_role("button", name="3")
    heading.click()
    heading.click()
    expect(page.locator("#q-mixtures tbody td").first).to_have_text("VEI")


def test_labels_that_look_like_code_are_found_as_text(show, pages):
    page = show(pages("awkward"))
    page.fill("#find", "<script")
    expect(page.locator("#found")).to_contain_text("<script>alert(1)</script>: group")


def test_a_table_too_long_to_search_says_so(show, pages):
    page = show(pages("awkward").having(row_names=None))
    expect(page.locator(".tools")).to_contain_text("up to 10,000 rows")


@pytest.mark.parametrize("table", ["awkward", "twelve groups"])
def test_it_reads_on_a_phone_without_javascript(show, pages, table):
    page = show(pages(table), width=360, java_script_enabled=False)
    expect(page.locator("#q-methods table")).to_be_visible()
    expect(page.locator(".tools")).to_be_hidden()
    assert page.evaluate("document.documentElement.scrollWidth") == 360
