import time

from playwright.sync_api import expect

import covercore as cc
from covercore.study.model import Study
from covercore.study.saving import to_token
from covercore.study.sources import BuiltIn
from covercore.worlds.registry import PAPER_WORLDS
from tests.browser.harness import button, choose, serving, settled, state_point, visiting

FOUR_ROOM = cc.load("four-room")


def lambda2(page):
    return page.locator(".cc-figure .value").first


def story(page):
    return page.locator(".cc-story")


def click_state(page, key, name):
    page.mouse.click(*state_point(page, key, FOUR_ROOM.index(name)))


def test_add_four_pairs_place_one_by_hand_and_undo(server, page):
    page.goto(server.url)
    expect(lambda2(page)).to_have_text("0.0229")
    for value in ("0.0271", "0.0508", "0.0546", "0.0646"):
        button(page, "Add pair").click()
        expect(lambda2(page)).to_have_text(value)
    settled(page)
    expect(page.locator(".st-key-curves .legendtext")).to_have_text(
        ["No options", "Covering options", "Eigenoptions"]
    )
    assert page.locator(".st-key-curves").bounding_box()["y"] < 400
    assert page.get_by_test_id("stMain").evaluate("e => e.scrollHeight <= e.clientHeight")

    click_state(page, "map", "0,7")
    expect(story(page)).to_contain_text("The shade is the λ₂ that joining it to 0,7 would give")
    settled(page)
    click_state(page, "drawing", "9,5")
    placed = cc.add_pair(cc.discover(FOUR_ROOM), "0,7", "9,5")
    expect(story(page)).to_contain_text("Joined 0,7 and 9,5 by hand")
    expect(lambda2(page)).to_have_text(f"{placed.lambda2:.4f}")
    button(page, "Undo").click()
    expect(lambda2(page)).to_have_text("0.0646")
    button(page, "Redo").click()
    expect(story(page)).to_contain_text("by hand")
    button(page, "Reset").click()
    expect(lambda2(page)).to_have_text("0.0229")


def test_every_world_takes_a_step_and_keeps_it(server, page):
    page.goto(server.url)
    for kind in (*PAPER_WORLDS, PAPER_WORLDS[0]):
        world = kind.build()
        choose(page, "World", kind.label)
        settled(page)
        if "Joined" not in story(page).inner_text():
            expect(story(page)).to_contain_text(f"{world.states:,} states")
            button(page, "Add pair").click()
        a, b = world.named(cc.discover(world, "covering", 2).steps[0].pair)
        expect(story(page)).to_contain_text(f"Joined {a} and {b}")
        settled(page)
        expect(page.locator(".cc-chart .main-svg:first-child")).to_have_count(4)
        expect(page.locator(".cc-figure .value").nth(1)).to_contain_text("±")


def test_no_rapid_click_or_key_is_lost(server, page):
    page.goto(f"{server.url}/?s={to_token(Study(world=BuiltIn(name='parr'), seed=11))}")
    settled(page)
    box = button(page, "Add pair").bounding_box()
    for _ in range(6):
        page.mouse.click(box["x"] + 20, box["y"] + 20, delay=30)
    for key in ("PageDown", "ArrowRight", "ArrowLeft", "ArrowRight", "PageUp", "PageDown"):
        page.keyboard.press(key)
    expect(page.locator(".st-key-steps")).to_contain_text("step 8")
    settled(page)
    assert page.get_by_role("slider").input_value() == "8"


def test_a_click_is_painted_ahead_of_the_rerun_or_by_it_alone(server, page):
    held, sockets = [], []

    def relay(socket):
        sockets.append(upstream := socket.connect_to_server())
        socket.on_message(lambda message: held.append(message) if held else upstream.send(message))

    page.route_web_socket("**/_stcore/stream", relay)
    # A cached step and a stopped clock, so that on a slow machine neither side gives up.
    page.goto(f"{server.url}/?s={to_token(Study(steps=('covering',)))}")
    button(page, "Undo").click()
    expect(page.locator(".st-key-steps")).to_contain_text("step 0")
    settled(page)
    page.clock.install()
    page.clock.pause_at(time.time() + 60)
    held.append(None)
    button(page, "Redo").click()
    expect(lambda2(page)).to_have_text("0.0271")
    expect(page.locator(".st-key-steps")).to_contain_text("step 0")
    page.clock.resume()
    page.wait_for_timeout(500)
    for message in held[1:]:
        sockets[0].send(message)
    held.clear()
    expect(page.locator(".st-key-steps")).to_contain_text("step 1")

    page.route("**/first-frame?*", lambda route: route.abort())
    for name in ("Add pair", "Add pair", "Undo"):
        button(page, name).click()
    settled(page)
    expect(page.locator(".st-key-steps")).to_contain_text("step 2")
    expect(lambda2(page)).to_have_text("0.0508")


def test_a_deep_link_on_a_fresh_server(page):
    study = Study(world=BuiltIn(name="grid"), steps=("covering",) * 4, undone=1)
    with serving() as fresh:
        page.goto(f"{fresh.url}/race?s={to_token(study)}")
        expect(page.get_by_text("your study’s 6 options")).to_be_visible()
        page.get_by_role("link", name="Explore").click()
        expect(story(page)).to_contain_text("λ₂ stays at 0.193, because it occurred twice")
        button(page, "Redo").click()
        expect(lambda2(page)).to_have_text("0.241")
        settled(page)
        assert f"http://127.0.0.1:{fresh.port}" in fresh.output()


def test_hover_links_the_charts_and_shows_routes(server, page):
    page.goto(f"{server.url}/?s={to_token(Study(steps=('covering',)))}")
    settled(page)
    page.mouse.move(*state_point(page, "map", FOUR_ROOM.index("2,5")))
    ring = page.locator(".st-key-drawing .cc-overlay circle").last.bounding_box()
    x, y = state_point(page, "drawing", FOUR_ROOM.index("2,5"))
    assert abs(ring["x"] + ring["width"] / 2 - x) + abs(ring["y"] + ring["height"] / 2 - y) < 2
    page.locator(".st-key-map .textpoint").hover(force=True)
    expect(page.locator(".st-key-map .cc-overlay .route")).to_have_count(2)


def test_play_tabs_goal_and_typed_pairs(server, page):
    page.goto(f"{server.url}/?s={to_token(Study(steps=('covering',) * 6))}")
    button(page, "Play").click()
    expect(page.locator(".st-key-steps")).to_contain_text("step 8")
    expect(button(page, "Play")).to_be_visible()
    settled(page)
    page.get_by_role("radio", name="Move goal").click()
    settled(page)
    click_state(page, "map", "0,0")
    expect(page.get_by_role("alert")).to_have_text("The goal cannot be the start.")
    click_state(page, "map", "8,2")
    expect(page.get_by_role("combobox", name="Goal")).to_have_value("Your goal")

    page.get_by_role("tab", name="Network").click()
    expect(page.frame_locator("iframe").locator("canvas")).to_be_visible()
    page.get_by_role("tab", name="Low spectrum").click()
    expect(page.locator(".st-key-spectrum .point")).to_have_count(16)

    button(page, "Settings").click()
    page.get_by_role("tab", name="By name").click()
    page.get_by_label("From state").fill("1,1")
    page.get_by_label("To state").fill("1,2")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_have_text("1,1 and 1,2 are already joined.")
    expect(page.locator(".st-key-steps")).to_contain_text("step 8")


def test_visitors_do_not_share_work_and_a_full_graph_says_so(server, browser, page):
    page.goto(f"{server.url}/?s={to_token(Study(world=BuiltIn(name='complete')))}")
    button(page, "Add pair").click()
    expect(page.get_by_role("alert")).to_contain_text("No pair is left")
    with visiting(browser, 390, 844, has_touch=True) as phone:
        phone.goto(server.url)
        settled(phone)
        expect(phone.get_by_role("alert")).to_have_count(0)
        for name in ("1,1", "9,9"):
            phone.touchscreen.tap(*state_point(phone, "map", FOUR_ROOM.index(name)))
        expect(story(phone)).to_contain_text("Joined 1,1 and 9,9")


def test_hours_of_work_can_be_cancelled_and_stop_when_the_visitor_leaves(server, browser, page):
    endless = Study(world=BuiltIn(parameters={"size": 100}), steps=("explorer",) * 128)
    link = f"{server.url}/?s={to_token(endless)}"
    page.goto(link)
    button(page, "Cancel").click()
    expect(lambda2(page)).to_have_text("0.0229")
    with visiting(browser) as leaver:
        leaver.goto(link)
        expect(button(leaver, "Cancel")).to_be_visible()
    server.wait_until_idle()
