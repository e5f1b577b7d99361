"""Time to `--help`, to a first answer, and to the first useful screen."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from typing import Any
from unittest.mock import patch

from benchmarks.clicks import STOCK
from covercore.base.table import Table
from tests.browser.harness import chromium, serving, visiting


def run() -> Iterator[Table]:
    rows: list[tuple[str, float, float | None]] = []
    with tempfile.TemporaryDirectory() as empty, chromium() as browser:
        rows.append(
            ("Stock page, from launch", *_screen(browser, ".gtitle", ".gtitle", command=STOCK))
        )
        with patch.dict(os.environ, NUMBA_CACHE_DIR=empty):
            for name in ("App, first launch ever (compiles kernels)", "App, later launches"):
                rows.append(
                    (name, *_screen(browser, ".st-key-map .heatmaplayer", ".st-key-trend .trace"))
                )
    rows.append(("`python -c pass`", command_seconds("-c", "pass"), None))
    for line in ("--help", "analyze four-room", "learn four-room"):
        rows.append(
            (f"`covercore {line}`", command_seconds("-m", "covercore", *line.split()), None)
        )
    texts = tuple((name, *(time and f"{time:.2f}" for time in times)) for name, *times in rows)
    yield Table(("Start-up", "To first output, s", "To all figures, s"), texts)


def command_seconds(*arguments: str, repeats: int = 3) -> float:
    times = []
    for _ in range(repeats):
        began = time.perf_counter()
        subprocess.run([sys.executable, *arguments], check=True, stdout=subprocess.DEVNULL)
        times.append(time.perf_counter() - began)
    return min(times)


def _screen(browser: Any, first: str, last: str, **server_settings: Any) -> tuple[float, float]:
    with visiting(browser) as page:
        began = time.perf_counter()
        with serving(**server_settings) as server:
            page.goto(server.url)
            times = []
            for selector in (first, last):
                page.wait_for_function(f"document.querySelector('{selector}')")
                times.append(time.perf_counter() - began)
    return times[0], times[1]
