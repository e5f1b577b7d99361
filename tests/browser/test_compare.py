import networkx as nx
from playwright.sync_api import expect

import covercore as cc
from covercore.study.saving import to_token
from covercore.study.sources import source_of
from tests.browser.harness import button, settled


def visit(server, page, study):
    page.goto(f"{server.url}/compare?s={to_token(study)}")


def row(page, method):
    return page.locator(".cc-table tr", has_text=method)


def test_methods_side_by_side_then_by_budget(server, page):
    study = cc.Study(steps=(("0,3", "9,9"),)).changed("compare.methods", ("covering", "explorer"))
    visit(server, page, study.changed("compare.options", 4))
    expect(row(page, "Covering, to match edges").last).to_contain_text("0.0646")
    expect(row(page, "Covering options")).to_contain_text("0.05079")
    expect(page.locator(".cc-card b")).to_have_text(
        ["No options", "Your steps", "Covering options", "Explorer options"]
    )
    expect(page.get_by_text("compare only at equal edges")).to_be_visible()

    page.get_by_role("tab", name="By number of options").click()
    expect(page.locator(".st-key-waiting")).to_contain_text("Explorer options")
    button(page, "Run").click()
    expect(page.locator(".st-key-waiting")).to_have_count(0)
    settled(page)
    page.reload()
    expect(page.locator(".st-key-by-edges .legendtext").last).to_have_text("Ceiling λ(k+2)")


def test_a_method_that_cannot_run_leaves_the_rest(server, page):
    visit(server, page, cc.Study(world=source_of(cc.load(nx.complete_graph(6)))))
    expect(page.locator(".st-key-card-covering")).to_contain_text("Only 0 of 8 options fit")
    expect(row(page, "No options")).to_contain_text("6.000")
    settled(page)
