import covercore as cc
from tests.browser.firefox import FIREFOX, firefox_tab
from tests.browser.harness import STATE_POINT, needs, wait_until

ROOMS = cc.load("four-room")
MAP = "document.querySelector('.st-key-map .cc-chart')"
METHOD = "document.querySelector('[aria-label=Method]')"


def test_explore_works_in_firefox(server, tmp_path):
    needs(FIREFOX, "Firefox is not on PATH")
    with firefox_tab(tmp_path) as tab:
        tab.on_page("browsingContext.navigate", url=server.url, wait="complete")
        tab.expect(".cc-figure .value", "0.0229")
        box = tab.evaluate(
            "document.querySelector('.cc-stepping .primary').getBoundingClientRect()"
        )
        for _ in range(3):
            tab.click(box["x"] + 20, box["y"] + 20)
        for key in ("PageDown", "ArrowRight", "ArrowLeft"):
            tab.press(key)
        tab.expect(".cc-figure .value", "0.0646")
        tab.expect(".st-key-curves", "Eigenoptions")
        for name in ("0,7", "9,5"):
            tab.click(*tab.evaluate(f"({STATE_POINT})({MAP}, {ROOMS.index(name)})"))
        tab.expect(".cc-story", "Joined 0,7 and 9,5 by hand")

        # With the focus on a list, the clicker steps on and leaves the list alone.
        tab.evaluate(f"{METHOD}.focus()")
        for key in ("ArrowDown", "PageDown", "ArrowRight"):
            tab.press(key)
        tab.expect(".cc-stepping", "step 7")
        assert tab.evaluate(f"{METHOD}.selectedOptions[0].text") == "Eigenoptions"
        tab.on_page("browsingContext.reload", wait="complete")
        tab.expect(".cc-stepping", "step 7")
        wait_until(lambda: tab.evaluate("document.querySelectorAll('.js-plotly-plot').length") == 4)
        study = cc.open_study(tab.evaluate("location.href"))
        assert [step.method for step in study.taken] == [
            *["covering"] * 4,
            "hand",
            "eigen",
            "eigen",
        ]
        assert not tab.errors
