import pytest
from playwright.sync_api import expect

import covercore as cc
from covercore.study.model import Study
from covercore.study.sources import BuiltIn
from covercore.worlds.registry import PAPER_WORLDS
from tests.browser.harness import (
    address,
    button,
    choose,
    chosen,
    open_settings,
    pick,
    serving,
    settled,
    state_point,
    type_in,
    visiting,
)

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
    page.goto(address(server, Study(world=BuiltIn(name="parr"), seed=11)))
    settled(page)
    box = button(page, "Add pair").bounding_box()
    for _ in range(6):
        page.mouse.click(box["x"] + 20, box["y"] + 20, delay=30)
    for key in ("PageDown", "ArrowRight", "ArrowLeft", "ArrowRight", "PageUp", "PageDown"):
        page.keyboard.press(key)
    expect(page.locator(".cc-stepping")).to_contain_text("step 8")
    settled(page)
    assert page.get_by_role("slider").input_value() == "8"


def test_a_click_is_painted_before_streamlit_reruns(server, page):
    held, sockets = [], []

    def relay(socket):
        sockets.append(upstream := socket.connect_to_server())
        socket.on_message(lambda message: held.append(message) if held else upstream.send(message))

    page.route_web_socket("**/_stcore/stream", relay)
    page.goto(address(server, Study(steps=("covering",))))
    settled(page)
    held.append(None)
    # On a busy machine one answer may come too late to carry the drawings. Cached ones do not.
    for _ in range(20):
        for name in ("Undo", "Redo", "Undo"):
            button(page, name).click()
            page.wait_for_function("!('sending' in document.body.dataset)")
        if lambda2(page).inner_text().strip() == "0.0229":
            break
    expect(lambda2(page)).to_have_text("0.0229")
    expect(page.locator(".st-key-curves .legendtext")).to_have_count(3)  # still step 1's
    held.clear()  # the requests for a rerun are lost, and the page asks again
    expect(page.locator(".st-key-curves .legendtext")).to_have_count(1)


def test_a_deep_link_on_a_fresh_server(page):
    study = Study(world=BuiltIn(name="grid"), steps=("covering",) * 4, undone=1)
    with serving() as fresh:
        page.goto(address(fresh, study, "race"))
        expect(page.get_by_text("your study’s 6 options")).to_be_visible()
        page.get_by_role("link", name="Explore").click()
        expect(story(page)).to_contain_text("λ₂ stays at 0.193, because it occurred twice")
        button(page, "Redo").click()
        expect(lambda2(page)).to_have_text("0.241")
        settled(page)
        assert f"http://127.0.0.1:{fresh.port}" in fresh.output()


def test_hover_links_the_charts_and_shows_routes(server, page):
    page.goto(address(server, Study(steps=("covering",))))
    settled(page)
    page.mouse.move(*state_point(page, "map", FOUR_ROOM.index("2,5")))
    ring = page.locator(".st-key-drawing .cc-overlay circle").last.bounding_box()
    x, y = state_point(page, "drawing", FOUR_ROOM.index("2,5"))
    assert abs(ring["x"] + ring["width"] / 2 - x) + abs(ring["y"] + ring["height"] / 2 - y) < 2
    page.locator(".st-key-map .textpoint").hover(force=True)
    expect(page.locator(".st-key-map .cc-overlay .route")).to_have_count(2)


def test_play_tabs_goal_and_typed_pairs(server, page):
    page.goto(address(server, Study(steps=("covering",) * 6)))
    button(page, "Play").click()
    expect(page.locator(".cc-stepping")).to_contain_text("step 8")
    expect(button(page, "Play")).to_be_visible()
    settled(page)
    page.get_by_role("radio", name="Move goal").click()
    settled(page)
    click_state(page, "map", "0,0")
    expect(page.get_by_role("alert")).to_have_text("The goal cannot be the start.")
    click_state(page, "map", "8,2")
    expect(chosen(page, "Goal")).to_have_text("Your goal")

    pick(page, "Network")
    expect(page.frame_locator("iframe").locator("canvas")).to_be_visible()
    pick(page, "Low spectrum")
    expect(page.locator(".st-key-spectrum .point")).to_have_count(16)

    open_settings(page, "By name")
    page.get_by_label("From state").fill("1,1")
    page.get_by_label("To state").fill("1,2")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_have_text("1,1 and 1,2 are already joined.")
    expect(page.locator(".cc-stepping")).to_contain_text("step 8")


def test_visitors_do_not_share_work_and_a_full_graph_says_so(server, browser, page):
    page.goto(address(server, Study(world=BuiltIn(name="complete"))))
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
    link = address(server, endless)
    page.goto(link)
    button(page, "Cancel").click()
    expect(lambda2(page)).to_have_text("0.0229")
    with visiting(browser) as leaver:
        leaver.goto(link)
        expect(button(leaver, "Cancel")).to_be_visible()
    server.wait_until_idle()


def test_a_method_chosen_just_before_the_clicker_is_the_one_used(server, page):
    page.goto(address(server, Study(steps=("covering",) * 4)))
    button(page, "Reset").click()
    page.get_by_role("combobox", name="Method").focus()
    choose(page, "Method", "Eigenoptions")
    page.keyboard.press("PageDown")
    settled(page)
    assert [step.method for step in cc.open_study(page.url).taken] == ["eigen"]
    expect(chosen(page, "Method")).to_have_text("Eigenoptions")


def test_edits_keep_the_steps_say_what_they_drop_and_can_be_undone(server, page):
    study = Study(steps=("covering", ("0,1", "10,9"), "covering"))
    page.goto(address(server, study))
    settled(page)
    start = page.url
    open_settings(page)
    for name in ("Raise Cells", "Lower Cells", "Raise Slip", "Lower Slip"):
        button(page, name).click()
    settled(page)
    assert page.url == start
    type_in(page, "Cells per side", 9)
    expect(page.locator(".cc-notice")).to_contain_text("Dropped step 2 (0,1 to 10,9)")
    button(page, "Undo this").click()
    settled(page)
    assert page.url == start
    open_settings(page, "By name")
    type_in(page, "Goal state", "2, 2")
    choose(page, "World", "Taxi")
    expect(page.get_by_role("combobox", name="Goal")).not_to_contain_text("Your goal")
    page.reload()
    choose(page, "World", "Four-room")
    expect(chosen(page, "Goal")).to_have_text("Your goal")
    expect(page.locator(".cc-stepping")).to_contain_text("step 3")


def test_keys_go_where_they_are_meant(server, page):
    page.goto(server.url)
    settled(page)
    click_state(page, "map", "0,7")
    expect(story(page)).to_contain_text("Now click a second state")
    page.keyboard.press("Escape")
    expect(story(page)).to_contain_text("104 states")
    open_settings(page)
    page.get_by_label("Seed", exact=True).press("PageDown")
    page.keyboard.press("Escape")
    page.get_by_role("combobox", name="Method").press("PageDown")
    choose(page, "Method", "Covering options")
    page.get_by_role("combobox", name="World").click()
    page.keyboard.press("PageUp")
    page.keyboard.press("PageDown")
    page.keyboard.press("Escape")
    choose(page, "World", "Four-room")
    pick(page, "Network")
    canvas = page.frame_locator("iframe").locator("canvas")
    canvas.click()
    expect(page.locator(".cc-stepping")).to_contain_text("step 0")
    for step in (1, 2):
        page.keyboard.press("PageDown")
        expect(page.locator(".cc-stepping")).to_contain_text(f"step {step}")
        settled(page)


def test_the_network_stays_in_its_frame(server, page):
    study = Study(world=BuiltIn(name="hanoi")).changed("explore.world_tab", "network")
    page.goto(address(server, study))
    frame = page.locator(".cc-network iframe").element_handle().content_frame()
    frame.wait_for_function("window.network?.physics.stabilized")
    frame.wait_for_function(
        """Object.values(network.getPositions()).map((at) => network.canvasToDOM(at))
            .every(({ x, y }) => x > 0 && y > 0 && x < innerWidth && y < innerHeight)"""
    )


def test_one_way_options_are_no_green_win(server, page):
    page.goto(address(server, Study(steps=("explorer",))))
    expect(story(page)).to_contain_text("They add 2 edges where pairs would add 1")
    settled(page)
    expect(page.locator(".cc-figure .change.level", has_text="with 2 edges")).to_have_count(2)


@pytest.mark.parametrize("width", [390, 768, 1024, 1366])
def test_nothing_is_cut_off_and_a_refusal_is_in_sight_and_moves_nothing(server, browser, width):
    with visiting(browser, width, 760 if width != 768 else 1024) as page:
        page.goto(address(server, Study(steps=("covering",) * 3)))
        settled(page)
        clipped = "(all) => all.filter((one) => one.scrollWidth > one.clientWidth).length"
        assert page.locator(".cc-figure > div").evaluate_all(clipped) == 0
        for one in (button(page, "Add pair"), *page.locator(".cc-picks").all()):
            expect(one).to_be_in_viewport(ratio=1)
        box = page.locator(".st-key-map").bounding_box()
        for name in ("1,1", "1,2"):
            click_state(page, "map", name)
            settled(page)
            assert page.locator(".st-key-map").bounding_box() == box
        expect(page.get_by_role("alert")).to_be_in_viewport(ratio=1)
        open_settings(page, "Learning")
        expect(page.locator(".cc-sheet")).to_be_in_viewport(ratio=1)
        page.keyboard.press("Escape")
        button(page, "Formula").click()
        expect(page.locator(".katex-display").first).to_be_in_viewport(ratio=1)
        assert page.locator(".st-key-maths").bounding_box()["width"] > 300


def test_a_phones_menu_closes_on_the_page_that_it_leads_to(server, browser):
    with visiting(browser, 390, 760, has_touch=True, is_mobile=True) as page:
        page.goto(server.url)
        settled(page)
        page.get_by_test_id("stExpandSidebarButton").tap()
        page.get_by_role("link", name="Race").tap()
        expect(button(page, "New race")).to_be_visible()
        expect(page.get_by_test_id("stSidebar")).to_have_attribute("data-collapsed", "true")


def test_sample_more_is_in_the_link(server, page):
    study = (
        Study(world=BuiltIn(name="parr")).changed("explore.walks", 50).changed("explore.runs", 21)
    )
    page.goto(address(server, study))
    settled(page)
    button(page, "Sample more").click()
    settled(page)
    figures = page.locator(".cc-figure .value").all_inner_texts()
    page.goto(page.url)
    settled(page)
    assert cc.open_study(page.url).allowed == ("explore: more samples",)
    assert page.locator(".cc-figure .value").all_inner_texts() == figures
    expect(button(page, "Sample more")).to_have_count(0)
