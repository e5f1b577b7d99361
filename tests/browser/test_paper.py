from pathlib import Path

from playwright.sync_api import expect

import covercore as cc
from covercore.cli.main import main
from covercore.ui.common.provenance import with_constants
from tests.browser.harness import address, button, pick, settled, visiting


def link(server, claim, seed=0):
    study = cc.Study(seed=seed).changed("paper.claim", claim)
    return address(server, study, "paper")


def test_it_opens_on_table1_and_each_panel_has_a_link(server, page):
    page.goto(f"{server.url}/paper")
    expect(page.locator(".cc-claim .cc-verdict")).to_contain_text("holds")
    expect(page.get_by_role("cell", name="672.0")).to_have_count(2)
    expect(page.get_by_text("Which Laplacian?")).to_be_visible()
    pick(page, "Fig. 4")
    page.get_by_role("radio", name="4a 9×9 grid").press("ArrowRight")
    [claim] = cc.reproduce(["fig4b"])
    expect(page.locator(".cc-claim")).to_contain_text(claim.measured)
    settled(page)
    page.reload()
    expect(page.locator(".cc-claim")).to_contain_text(claim.measured)
    expect(page.locator(".cc-chart .main-svg .legendtext")).to_have_count(10)
    with page.expect_download() as download:
        button(page, "CSV").click()
    named = with_constants(claim.data, {"Claim": claim.title, "Seed": 0})
    assert Path(download.value.path()).read_bytes().decode() == named.to_csv()


def test_slow_work_waits_to_be_asked_and_can_be_cancelled(server, page):
    for claim, label in (("fig6a", "Run this experiment"), ("overview", "Run all")):
        page.goto(link(server, claim, seed=5))
        button(page, label).click()
        expect(page.locator(".cc-progress progress")).to_be_visible()
        button(page, "Cancel").click()
        expect(button(page, "Resume")).to_be_visible()
        settled(page)
        expect(page.locator(".cc-progress, .cc-claim .cc-verdict, .cc-tally")).to_have_count(0)
        button(page, "Resume").click()
        expect(page.locator(".cc-progress progress")).to_be_visible()
        button(page, "Cancel").click()
        expect(button(page, "Resume")).to_be_visible()
        settled(page)
        page.reload()
        expect(button(page, label)).to_be_visible()


def test_cancelling_one_experiment_holds_up_no_other(server, page):
    page.goto(link(server, "overview", seed=6))
    button(page, "Run all").click()
    button(page, "Cancel").click()
    expect(button(page, "Resume")).to_be_visible()
    button(page, "Eq. 11").click()
    expect(page.locator(".cc-claim .cc-verdict")).to_be_visible()
    pick(page, "All verdicts")
    listed = page.locator(".cc-overview li", has_text="Eq. 11")
    expect(listed).to_contain_text(cc.reproduce(["eq11"], seed=6)[0].verdict)
    expect(button(page, "Resume")).to_be_visible()


def test_a_link_to_no_claim_says_so(server, page):
    page.goto(link(server, "<b>fig9</b>"))
    expect(page.get_by_role("alert")).to_contain_text("no claim named '<b>fig9</b>'")
    expect(page.locator(".cc-claim h2")).to_contain_text("Table 1")


def test_the_report_opens_offline_from_a_file(browser, tmp_path):
    names = ["table1", "fig2", "fig3", "fig4a", "fig5a", "eq11"]
    assert main(["reproduce", "--out", str(tmp_path), "--only", *names]) == 0
    report, requests = tmp_path / "report.html", []
    assert report.read_text(encoding="utf-8").count("* plotly.js v") == 1
    with visiting(browser, width=390, offline=True) as page:
        page.on("request", lambda request: requests.append(request.url))
        page.goto(report.as_uri())
        page.wait_for_selector("body[data-drawn]")
        expect(page.locator(".cc-overview li")).to_have_count(len(names))
        expect(page.locator(".plot:has(.scatterlayer .trace)")).to_have_count(15)
        assert page.evaluate("document.documentElement.scrollWidth") <= 390
        with page.expect_download() as download:
            page.get_by_role("link", name="fig4a.csv").click()
        assert Path(download.value.path()).read_bytes() == (tmp_path / "fig4a.csv").read_bytes()
    assert [url for url in requests if not url.startswith("data:")] == [report.as_uri()]
