"""Drive a stock Firefox over WebDriver BiDi. Playwright needs a build of its own."""

import json
import shutil
import subprocess
from contextlib import contextmanager
from itertools import count

from websockets.sync.client import connect

from tests.browser.harness import PATIENCE, free_port, is_listening, wait_until

FIREFOX = next(filter(None, map(shutil.which, ("firefox-esr", "firefox"))), None)
KEYS = {"PageDown": "\ue00f", "ArrowLeft": "\ue012", "ArrowRight": "\ue014", "ArrowDown": "\ue015"}
# All but loopback goes to a proxy that is not there, so Firefox's own services reach nothing.
_SETTINGS = {
    "network.proxy.type": 1,
    "network.proxy.socks": "127.0.0.1",
    "network.proxy.socks_port": 1,
    "network.proxy.socks_remote_dns": True,
    "network.proxy.socks5_remote_dns": True,
    "network.proxy.allow_bypass": False,
    "network.proxy.failover_direct": False,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "network.trr.mode": 5,
}


class Tab:
    def __init__(self, socket):
        self._socket, self._ids, self.errors = socket, count(), []
        self.call("session.new", capabilities={})
        self.call("session.subscribe", events=["log.entryAdded"])
        self.context = self.call("browsingContext.create", type="tab")["context"]
        self.on_page("browsingContext.setViewport", viewport={"width": 1366, "height": 768})

    def call(self, method, **params):
        self._socket.send(json.dumps({"id": next(self._ids), "method": method, "params": params}))
        while (reply := json.loads(self._socket.recv(PATIENCE / 1000)))["type"] == "event":
            if reply["params"]["type"] == "javascript" and reply["params"]["level"] == "error":
                self.errors.append(reply["params"]["text"])
        assert reply["type"] == "success", reply
        return reply["result"]

    def on_page(self, method, **params):
        return self.call(method, context=self.context, **params)

    def evaluate(self, script):
        """The value of an expression, or None while it throws."""
        found = self.call(
            "script.evaluate",
            expression=f"JSON.stringify({script})",
            target={"context": self.context},
            awaitPromise=False,
        )
        return json.loads(found.get("result", {}).get("value", "null"))

    def expect(self, selector, text):
        shown = f"document.querySelector({selector!r}).textContent"
        wait_until(lambda: text in (self.evaluate(shown) or ""))

    def click(self, x, y):
        moves = [{"type": "pointerMove", "x": round(x), "y": round(y)}]
        self._act("pointer", moves + [{"type": f"pointer{w}", "button": 0} for w in ("Down", "Up")])

    def press(self, key):
        self._act("key", [{"type": f"key{way}", "value": KEYS[key]} for way in ("Down", "Up")])

    def _act(self, device, actions):
        source = {"type": device, "id": device, "actions": actions}
        self.on_page("input.performActions", actions=[source])


@contextmanager
def firefox_tab(profile):
    lines = (f"user_pref({json.dumps(k)}, {json.dumps(v)});\n" for k, v in _SETTINGS.items())
    (profile / "user.js").write_text("".join(lines))
    port = free_port()
    command = [FIREFOX, "--headless", "--profile", profile, "--remote-debugging-port", str(port)]
    with subprocess.Popen(command) as process:
        try:
            wait_until(lambda: is_listening(port))
            with connect(f"ws://127.0.0.1:{port}/session", proxy=None, max_size=None) as socket:
                yield Tab(socket)
        finally:
            process.terminate()
