from playwright.sync_api import expect

from covercore.study.model import Study
from covercore.study.replay import placement_of
from covercore.ui.race.model import outcome, race, with_options
from tests.browser.boards import numbers
from tests.browser.harness import address, button, settled, visiting


def test_a_race_runs_to_its_end_without_the_server(page, server):
    sent = []
    page.on("websocket", lambda socket: socket.on("framesent", lambda frame: sent.append(frame)))
    page.goto(f"{server.url}/race")
    expect(page.locator(".cc-race .cc-story")).to_contain_text("8 covering options")
    settled(page)
    distributions = page.get_by_role("img", name="Cover times of many walks")
    expect(distributions).to_be_hidden()
    sent.clear()
    page.get_by_role("slider", name="Speed").press("End")
    lanes = race(with_options(placement_of(Study())))
    expect(page.locator(".cc-race .cc-story")).to_contain_text(outcome(lanes))
    assert numbers(page) == [lane.walk.length for lane in lanes]
    expect(page.locator(".cc-panel").last).to_contain_text("104 of 104 seen")
    expect(distributions).to_contain_text(f"this race: {lanes[1].walk.length:,}")
    assert not sent

    button(page, "New race").click()
    expect(button(page, "Pause")).to_be_visible()
    button(page, "Skip to the end").click()
    assert numbers(page) == [lane.walk.length for lane in race(lanes[1].placed, 1)]


def test_with_reduced_motion_it_waits_and_steps_by_keyboard(browser, server):
    with visiting(browser, reduced_motion="reduce") as page:
        page.goto(address(server, Study(steps=("eigen",)), "race"))
        expect(page.locator(".cc-race .cc-story")).to_contain_text("your study’s 2 options")
        settled(page)
        assert numbers(page) == [0, 0]
        for _ in range(3):
            button(page, "Step").press("Enter")
        assert numbers(page) == [3, 3]


def test_a_clicker_runs_the_races_and_one_way_options_are_explained(browser, server):
    study = Study(steps=("explorer",))
    with visiting(browser, reduced_motion="reduce") as page:
        page.goto(address(server, study, "race"))
        expect(page.locator(".cc-race .cc-story")).to_contain_text("against the arrows")
        for number in (0, 1):
            settled(page)
            assert numbers(page) == [0, 0]
            page.keyboard.press("PageDown")
            page.keyboard.press("PageDown")
            assert numbers(page) == [lane.walk.length for lane in race(placement_of(study), number)]
            page.keyboard.press("PageUp" if number else "PageDown")
        assert numbers(page) == [0, 0]
