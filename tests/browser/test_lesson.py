"""The lesson page in a real browser. Run as: make browser"""

import os
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

MEDICAL = "run medical-test --observe positive,positive,negative"
VIEWS = {"table": "Numerator", "tree": "P(ill | positive)", "counts": "Of 10,000 cases, 100 are", "odds": "Odds of ill"}


@pytest.fixture(scope="module")
def browser():
    program = os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("chromium-browser")
    assert program, "Install Chromium, or name it in the variable CHROMIUM."
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def lesson(browser, bd):
    """Opens the page of a call. A test fails if that page asks for anything else, or if its script fails."""
    contexts, trouble = [], []

    def lesson(call, width=1200, **settings):
        assert bd(f"{call} --output lesson.html").status == 0
        address = Path("lesson.html").absolute().as_uri()
        contexts.append(browser.new_context(viewport={"width": width, "height": 800}, offline=True, **settings))
        page = contexts[-1].new_page()
        page.on("request", lambda request: request.url == address or trouble.append(request.url))
        page.on("console", lambda message: trouble.append(message.text))
        page.on("pageerror", lambda error: trouble.append(error.message))
        page.goto(address)
        return page

    yield lesson
    for context in contexts:
        context.close()
    assert trouble == []


def title(page):
    return page.locator(".step:visible h2")


def shown(page):
    return " ".join(page.locator("main").inner_text().split())


def test_buttons_slider_and_draws_move_through_the_steps(lesson):
    page = lesson(MEDICAL)
    expect(title(page)).to_have_text("Before any draw")
    page.click("#next")
    expect(title(page)).to_have_text("Draw 1: positive")
    assert ("0.1610" in shown(page), "0.7848" in shown(page), "Summary" in shown(page)) == (True, False, False)
    page.locator("#slider").fill("3")
    expect(title(page)).to_have_text("Draw 3: negative")
    assert "Summary after 3 draws" in shown(page)
    page.click("#back")
    expect(title(page)).to_have_text("Draw 2: positive")
    page.locator(".draws button").first.click()
    expect(title(page)).to_have_text("Before any draw")


@pytest.mark.parametrize("view", VIEWS)
def test_each_view(lesson, view):
    page = lesson(MEDICAL)
    page.click("#next")
    page.click(f"label[for=view-{view}]")
    assert [name for name, words in VIEWS.items() if words in shown(page)] == [view]
    page = lesson(f"{MEDICAL} --view {view}")
    page.click("#next")
    assert VIEWS[view] in shown(page)


def test_the_bars_and_the_curve_follow_the_numbers(lesson):
    page = lesson(MEDICAL)
    page.click("#next")
    widths = page.locator(".current .posterior .bar").evaluate_all(
        "bars => bars.map(bar => parseFloat(getComputedStyle(bar, '::before').width))"
    )
    assert widths[0] / widths[1] == pytest.approx(19 / 99, abs=0.01)
    assert page.evaluate("getComputedStyle(document.body).getPropertyValue('--reach')") == "33.33%"
    assert page.locator(".lines path").first.get_attribute("d").startswith("M0.00,99.00L33.33,83.90")


def test_the_keyboard_alone_is_enough(lesson):
    page = lesson(MEDICAL)
    for key in ["ArrowRight"] * 5 + ["ArrowLeft"] * 2:
        page.keyboard.press(key)
    expect(title(page)).to_have_text("Draw 1: positive")
    for key in ["Tab"] * 4 + ["ArrowRight"]:  # past Back, the slider and Next, to the views
        page.keyboard.press(key)
    assert VIEWS["tree"] in shown(page)
    for key in ("Tab", "Space"):
        page.keyboard.press(key)
    page.locator(".current .guess input").focus()
    for key in ("ArrowRight", "Tab", "Enter"):
        page.keyboard.press(key)
    assert "You said 51%. Bayes' rule gives 16.1%." in shown(page)
    page.keyboard.press("Enter")
    expect(title(page)).to_have_text("Draw 2: positive")


def test_each_posterior_is_hidden_until_it_is_guessed(lesson):
    page = lesson(MEDICAL)
    page.check("#guessing")
    for _ in range(3):
        page.click("#next")
        assert [words for words in ("0.161", "0.78", "probably well", "Summary") if words in shown(page)] == []
        assert page.evaluate("getComputedStyle(document.body).getPropertyValue('--reach')") == "0.00%"
    page.locator(".current .skip").click()
    assert ("0.1610" in shown(page), "Summary" in shown(page), "You said" in shown(page)) == (True, True, False)


@pytest.mark.parametrize("call", [MEDICAL, "run urn -n 6 --seed 1", "run coin -n 3 --seed 1"])
def test_it_fits_a_phone(lesson, call):
    page = lesson(call, width=360, is_mobile=True, has_touch=True)
    page.tap("#next")
    for view in VIEWS:
        page.tap(f"label[for=view-{view}]")
        assert page.evaluate("document.documentElement.scrollWidth") == 360
        assert page.locator(".current .wide:visible").evaluate("box => box.scrollWidth - box.clientWidth") <= 1, view


@pytest.mark.parametrize("printed", [True, False])
def test_in_print_or_without_its_script_it_shows_every_step(lesson, printed):
    page = lesson(MEDICAL, java_script_enabled=printed)
    page.emulate_media(media="print" if printed else "screen")
    expect(title(page)).to_have_count(4)
    expect(page.locator(".controls")).to_be_hidden()
    expect(page.locator(".summary")).to_be_visible()


def test_labels_stay_text(lesson, write):
    name = "<img src=x onerror=alert(1)>"
    write(f"hypotheses: {{'{name}': {{'</script>': 1, b: 1}}, other: [b]}}")
    page = lesson("run s.yaml --observe b")
    page.click("#next")
    assert (name in shown(page), "</script>" in shown(page), page.locator("img").count()) == (True, True, 0)
