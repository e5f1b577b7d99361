from playwright.sync_api import expect

import covercore as cc
from covercore.study.saving import to_token
from tests.browser.harness import button, settled, state_point


def visit(server, page, **changes):
    study = cc.Study()
    for path, value in changes.items():
        study = study.changed(path.replace("__", "."), value)
    page.goto(f"{server.url}/learn?s={to_token(study)}")


def tab(page, name):
    page.get_by_role("tab", name=name).click()


def test_from_curves_to_a_goal_its_replay_and_the_known_graph(server, page):
    visit(server, page, learn__methods=("covering", "ceo"), learn__runs=20, learn__goal_runs=4)
    expect(page.locator(".st-key-cumulative .legendtext")).to_have_text(
        ["No options", "Covering options"]
    )
    expect(page.get_by_text("runs only online")).to_be_visible()

    tab(page, "Every goal")
    expect(page.locator(".st-key-card-return")).to_contain_text("of 103 goals")
    settled(page)
    page.mouse.click(*state_point(page, "goals-return", cc.load("four-room").index("2,2")))
    expect(page.get_by_role("textbox", name="Goal")).to_have_value("2,2")

    tab(page, "Replay")
    page.get_by_role("slider", name="Step of the episode").press("End")
    expect(page.locator(".cc-replay .cc-panel").first).to_contain_text("reached the goal")

    tab(page, "Known graph")
    button(page, "Discover online").click()
    expect(page.locator(".cc-card b")).to_have_text(["After 500 steps"])
    settled(page)
    page.reload()
    expect(page.get_by_text("The run ended with 4 of its 8 options")).to_be_visible()


def test_slow_work_waits_and_stays_cancelled(server, page):
    visit(server, page, learn__methods=("refined",), learn__discovery="online", learner__steps=10)
    expect(page.get_by_text("never reached the goal")).to_be_visible()
    button(page, "Run").click()
    button(page, "Cancel").click()
    expect(button(page, "Resume")).to_be_visible()
    page.get_by_role("radio", name="Steps").click()
    expect(page.locator(".st-key-curves .ytitle")).to_have_text("Steps in the episode")
    settled(page)
    expect(button(page, "Resume")).to_be_visible()
    expect(page.locator(".cc-table tbody tr")).to_have_count(1)
