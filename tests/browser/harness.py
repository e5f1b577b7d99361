"""Start the real app and drive it in Chromium. Tests, benchmarks and screenshots all use this."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import closing, contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import psutil
import pytest
from playwright.sync_api import expect, sync_playwright

from covercore.study.links import link_to

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser"))), None)
APP = (sys.executable, "-m", "covercore", "app", "--port")
# Milliseconds. It is long because the first run compiles kernels.
PATIENCE = int(os.environ.get("COVERCORE_PATIENCE", 90_000))
STATE_POINT = """({ plot, states }, state) => {
    const { xaxis, yaxis } = plot._fullLayout;
    const box = plot.getBoundingClientRect(), row = states.row(state);
    return [box.left + xaxis._offset + xaxis.l2p(states.x[row]),
            box.top + yaxis._offset + yaxis.l2p(states.y[row])];
}"""
expect.set_options(timeout=PATIENCE)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


class Server:
    def __init__(self, process, port, log):
        self.process, self.port, self.log = process, port, log
        self.url = f"http://127.0.0.1:{port}"

    def wait_until_idle(self):
        """Until the kernels are warm, or abandoned work has stopped."""
        process = psutil.Process(self.process.pid)
        assert any(process.cpu_percent(1) < 10 for _ in range(PATIENCE // 500))

    def output(self):
        return self.log.read_text()


def needs(condition, reason):
    """Skip the test without this. CI installs everything, so there it fails instead."""
    if not condition:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def wait_until(condition):
    for _ in range(PATIENCE // 20):
        if condition():
            return
        time.sleep(0.02)
    raise TimeoutError


def is_listening(port, host="127.0.0.1"):
    with socket.socket() as probe:
        return probe.connect_ex((host, port)) == 0


@contextmanager
def serving(*flags, port=None, command=APP, listens_here=True):
    """A fresh server on loopback, started outside the checkout. `command` ends before the port."""
    port = port or free_port()
    with tempfile.TemporaryDirectory() as folder, Path(folder, "log").open("w") as log:
        process = subprocess.Popen(
            [*command, str(port), *flags], cwd=folder, stdout=log, stderr=log
        )
        server = Server(process, port, Path(log.name))
        try:
            if listens_here:
                wait_until(lambda: process.poll() is not None or is_listening(port))
            assert process.poll() is None, server.output()
            yield server
        finally:
            process.kill()
            process.wait()


def launch(browser_type, program=CHROMIUM):
    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
    return browser_type.launch(executable_path=program, args=[*quiet, "--no-proxy-server"])


@contextmanager
def chromium():
    with sync_playwright() as playwright, closing(launch(playwright.chromium)) as browser:
        yield browser


@contextmanager
def visiting(browser, width=1366, height=768, hosts=("127.0.0.1",), **settings):
    """A new visitor's page. An outside request is blocked, and fails the visit, as errors do."""
    context = browser.new_context(viewport={"width": width, "height": height}, **settings)
    context.set_default_timeout(PATIENCE)
    faults = []

    def is_outside(url):
        parts = urlsplit(url)
        return parts.scheme in ("http", "https") and parts.hostname not in hosts

    context.route(is_outside, lambda route: (faults.append(route.request.url), route.abort()))
    page = context.new_page()
    page.on("pageerror", lambda error: faults.append(error.stack or str(error)))
    try:
        yield page
        faults += page.get_by_test_id("stException").all_inner_texts()
    finally:
        context.close()
    assert not faults, faults


def settled(page):
    """Wait until the script has ended and every chart has been drawn and still for a moment."""
    page.evaluate("window.calmSince = null")
    page.wait_for_function(
        """() => {
            const all = (selector) => [...document.querySelectorAll(selector)];
            const calm = all('[data-test-script-state="notRunning"] .stElementContainer').length
                && !all('.cc-pending, [data-sending], [data-ahead]').length
                && !all('[data-testid="stSkeleton"]').length
                && all('.stBidiComponent').every((host) => host.querySelector('[aria-busy=false]'))
                && all('.cc-chart').every((chart) => !chart.finishMorph);
            window.calmSince = calm ? window.calmSince ?? performance.now() : null;
            return calm && performance.now() - window.calmSince > 350;
        }"""
    )


def button(page, name):
    return page.get_by_role("button", name=name).filter(visible=True).first


def choose(page, label, option):
    """Pick an option in a select box."""
    select_box(page, label).select_option(label=option)


def select_box(page, label):
    return page.get_by_role("combobox", name=label, exact=True).filter(visible=True).first


def chosen(page, label):
    """The option that a select box shows."""
    return select_box(page, label).locator("option:checked")


def pick(page, name):
    """Click a tab, or one of a row of choices."""
    page.get_by_role("radio", name=name, exact=True).click()


def type_in(page, label, value):
    box = page.get_by_label(label, exact=True).filter(visible=True).first
    box.fill(str(value))
    box.press("Enter")


def open_settings(page, section=None):
    if not page.locator(".cc-menu[open]").count():
        page.locator(".cc-menu > summary").click()
    if section and not page.locator(".cc-section[open] > summary", has_text=section).count():
        page.locator(".cc-section > summary", has_text=section).click()


def address(server, study, page=""):
    return f"{server.url}/{page}?{link_to(study).query}"


def state_point(page, key, state):
    """Where a state lies on screen, in the chart with this key."""
    chart = page.locator(f".st-key-{key} .cc-chart")
    chart.scroll_into_view_if_needed()
    return chart.evaluate(STATE_POINT, state)
