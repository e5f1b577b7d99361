import pytest
from playwright.sync_api import expect

from covercore.ui.poster.scenes import scenes
from tests.browser.boards import WINNING, numbers, tap
from tests.browser.harness import button, serving, settled, visiting


def begin(page):
    expect(button(page, "Touch to play")).to_be_visible()
    page.touchscreen.tap(300, 300)
    expect(page.get_by_text("You: 0 of 2 pairs")).to_be_visible()
    settled(page)


def test_the_show_loops_and_lambda2_rises(browser, server):
    with visiting(browser, reduced_motion="reduce") as page:
        page.clock.install()
        page.goto(f"{server.url}/poster")
        expect(page.locator(".cc-poster h1")).to_have_text("A random walker gets stuck")
        expect(page.get_by_test_id("stHeader")).to_be_hidden()
        page.clock.pause_at(page.evaluate("Date.now()") / 1000 + 1)
        page.clock.run_for(50)
        dots, lambdas = page.locator(".cc-poster i"), []
        at = dots.evaluate_all("(dots) => dots.findIndex((dot) => dot.className === 'on')")
        for number in range(at + 1, at + 1 + len(scenes())):
            page.clock.fast_forward(21_000)
            scene = scenes()[number % len(scenes())][0]
            expect(page.locator(".cc-poster h1")).to_have_text(scene["title"])
            lambdas += [(number % len(scenes()), numbers(page)[1])] if "after" in scene else []
        expected = [0.022903, 0.027139, 0.050787, 0.054646, 0.064643]
        assert [value for _, value in sorted(lambdas)] == pytest.approx(expected, abs=5e-5)


def test_a_touch_starts_and_a_tap_or_a_quiet_minute_resets(browser, server):
    with visiting(browser, has_touch=True) as page:
        page.clock.install()
        page.goto(f"{server.url}/poster")
        begin(page)
        history = page.evaluate("history.length")
        tap(page, *WINNING)
        expect(page.locator(".cc-call")).to_contain_text("You win!")
        button(page, "Start over").tap()
        begin(page)
        for state in WINNING[:2]:  # each touch restarts the minute
            page.clock.fast_forward(35_000)
            tap(page, state)
        page.clock.fast_forward(35_000)
        settled(page)
        expect(page.get_by_text("You: 1 of 2 pairs")).to_be_visible()
        page.clock.fast_forward(26_000)
        expect(button(page, "Touch to play")).to_be_visible()
        page.keyboard.press("Space")
        expect(page.get_by_text("You: 0 of 2 pairs")).to_be_visible()
        expect(page.get_by_role("application")).to_be_focused()
        assert page.evaluate("history.length") == history


def test_the_flag_makes_the_bare_address_a_poster_with_a_way_out(page):
    with serving("--poster") as server:
        page.goto(server.url)
        expect(button(page, "Touch to play")).to_be_visible()
        page.get_by_role("link", name="Exit poster").click()
        expect(button(page, "Add pair")).to_be_visible()
        expect(page.get_by_test_id("stHeader")).to_be_visible()
        settled(page)  # or the page would still be fetching scripts when its server goes


def test_a_portrait_screen_is_filled(browser, server):
    def filled():
        boxes = [one.bounding_box() for one in page.locator(".cc-panel:visible").all()]
        assert max(box["y"] + box["height"] for box in boxes) <= 1920
        return sum(box["height"] for box in boxes) / 1920

    with visiting(browser, 1080, 1920, has_touch=True) as page:
        page.goto(f"{server.url}/poster")
        expect(page.locator(".cc-panel:visible")).to_have_count(2)
        assert filled() > 0.6
        begin(page)
        assert filled() > 0.7
