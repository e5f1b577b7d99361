"""Thirty visitors in different studies, each clicking every three seconds, against one alone."""

import asyncio
import os
import random
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field

import numpy as np
import psutil

from benchmarks.visitor import arriving, fresh_study
from covercore.base.table import Cell, Table
from covercore.study.model import Study
from covercore.study.replay import placement_of
from covercore.study.sources import BuiltIn
from covercore.ui.explore.story import explain
from tests.browser.harness import serving

WORLDS = ("four-room", "grid", "hanoi", "taxi")
HEAVY = Study(world=BuiltIn(parameters={"size": 317})).with_steps(("covering",) * 100)
_VISITORS, _PAUSE, _CLICKS_PER_STUDY = 30, 3.0, 9
_SECONDS = float(os.environ.get("CLASS_SECONDS", 300))


@dataclass
class Record:
    times: list[tuple[float, float]] = field(default_factory=list)
    seen: list[tuple[Study, set[str]]] = field(default_factory=list)


def run() -> Iterator[Table]:
    rows: list[tuple[Cell, ...]] = []
    lone = None
    with serving() as server:
        asyncio.run(_class(server.port, 1, 5, 1.0, first_seed=0))
        server.wait_until_idle()
        for number, (name, visitors, seconds, heavy) in enumerate(
            (
                ("One visitor", 1, _SECONDS / 5, False),
                ("30 visitors", _VISITORS, _SECONDS, False),
                ("30, and one placing 100 pairs on 100,000 states", _VISITORS, _SECONDS / 5, True),
            ),
            1,
        ):
            work = _class(server.port, visitors, seconds, _PAUSE, number * 10**6, heavy)
            record = asyncio.run(work)
            memory = psutil.Process(server.process.pid).memory_info().rss
            wrong = sum({explain(placement_of(study))} != seen for study, seen in record.seen)
            middle, tail = 1000 * np.percentile(record.times, [50, 95], axis=0)
            lone = middle if lone is None else lone
            shown = [f"{tail[at]:.0f} ({tail[at] / lone[at]:.1f}×)" for at in (0, 1)]
            medians = f"{middle[0]:.0f} / {middle[1]:.0f}"
            rows.append((name, len(record.times), medians, *shown, wrong, memory // 10**6))
    yield Table(
        (
            *("Class", "Clicks", "Median to drawings / to all, ms"),
            *(
                "95th to drawings, ms (of lone median)",
                "95th to all",
                "Wrong screens",
                "Server, MB",
            ),
        ),
        tuple(rows),
    )


async def _class(
    port: int, visitors: int, seconds: float, pause: float, first_seed: int, heavy: bool = False
) -> Record:
    record, end = Record(), time.monotonic() + seconds

    async def attend(number: int) -> None:
        chance = random.Random(number)
        async with arriving(port) as visitor:
            due = time.monotonic() + chance.uniform(0, pause)
            for turn in range(int(seconds / pause)):
                await asyncio.sleep(due - time.monotonic())
                due += pause * chance.uniform(0.9, 1.1)
                if turn == 0 or (turn + number) % _CLICKS_PER_STUDY == 0:
                    source = BuiltIn(name=chance.choice(WORLDS))
                    await visitor.open(fresh_study(source, first_seed + 1000 * number + turn))
                else:
                    record.times.append(await visitor.add_pair())
                    record.seen.append((visitor.study, visitor.stories))

    async def hog() -> None:
        async with arriving(port) as visitor:
            with suppress(TimeoutError):
                await asyncio.wait_for(visitor.open(HEAVY), end - time.monotonic())

    await asyncio.gather(*map(attend, range(visitors)), *[hog() for _ in range(heavy)])
    return record
