import pytest
from playwright.sync_api import expect

import covercore as cc
from covercore.study.model import Study
from tests.browser.boards import WINNING, numbers, tap
from tests.browser.harness import address, button, settled, visiting


def test_a_visitor_wins_by_touch_and_keeps_their_study(browser, server):
    with (
        visiting(browser, 390, 844, has_touch=True, device_scale_factor=2) as page,
        visiting(browser) as other,
    ):
        other.goto(f"{server.url}/challenge")
        page.goto(address(server, Study(steps=("eigen",)), "challenge"))
        expect(page.locator(".veiled")).to_be_visible()
        settled(page)
        assert numbers(page) == pytest.approx([0.022903, 0.050787], abs=1e-5)
        tap(page, 0, 103)
        expect(page.locator(".cc-call")).to_contain_text("1 more to place")
        button(page, "Undo").tap()
        expect(page.get_by_text("You: 0 of 2 pairs")).to_be_visible()
        tap(page, *WINNING)
        expect(page.locator(".cc-call")).to_contain_text("You win!")
        settled(page)
        expect(page.locator(".veiled")).to_have_count(0)
        mine, covering = numbers(page)
        assert mine > covering
        box = button(page, "Face the last opponent").bounding_box()
        page.touchscreen.tap(box["x"] + box["width"] - 20, box["y"] + 20)
        page.wait_for_timeout(150)
        page.touchscreen.tap(box["x"] + box["width"] - 20, box["y"] + 20)
        settled(page)
        page.reload()
        expect(page.locator(".st-key-theirs")).to_contain_text("Refined options")
        assert numbers(page)[0] == mine
        assert numbers(page)[1] > covering
        assert [step.method for step in cc.open_study(page.url).taken] == ["eigen"]
        expect(other.locator(".cc-best")).to_contain_text(f"{mine}")
        expect(other.get_by_text("You: 0 of 2 pairs")).to_be_visible()


def test_a_pair_by_keyboard_with_a_hint(page, server):
    page.goto(f"{server.url}/challenge")
    page.get_by_text("Hint").click()
    board = page.get_by_role("application")
    board.press("Enter")
    expect(page.locator(".cc-call")).to_contain_text("The darker a state")
    for key in ["ArrowRight"] * 9 + ["ArrowDown"] * 9:
        page.keyboard.press(key)
    expect(board).to_have_accessible_name("Your board, at 10,10. Arrow keys move, and Enter picks.")
    page.keyboard.press("Enter")
    expect(page.get_by_text("You: 1 of 2 pairs")).to_be_visible()
