"""Seconds for each method and command on small, large and awkward worlds, with nothing cached."""

import time
from collections.abc import Iterator

import covercore as cc
from benchmarks.inputs import Input, worlds
from benchmarks.kernels import LARGE_ROOMS
from benchmarks.startup import command_seconds
from covercore.base.cache import clear_cache
from covercore.base.table import Table
from covercore.options.registry import METHODS
from covercore.worlds.world import World

INPUTS: tuple[Input, ...] = (
    ("four-room", {}),
    ("parr", {}),
    LARGE_ROOMS,
    ("random-regular", {"size": 50_000}),
    ("lollipop", {"clique": 1_000, "tail": 1_000}),
)


def run() -> Iterator[Table]:
    loaded = dict(worlds(*INPUTS))
    for method in METHODS:  # loads the kernels
        cc.discover(cc.load("four-room", size=21), method, 2)
    rows = [(f"`{method}`", *(_placing(w, method) for w in loaded.values())) for method in METHODS]
    for command in ("analyze", "learn --runs 10 --steps 10000"):
        rows.append((f"`covercore {command}`", *(_command(command, *entry) for entry in INPUTS)))
    yield Table(("8 options, s", *loaded), tuple(rows))


def _placing(world: World, method: str) -> str:
    clear_cache()
    began = time.perf_counter()
    try:
        cc.discover(world, method, 8)
    except cc.InputError:
        return "refused"
    return f"{time.perf_counter() - began:.2f}"


def _command(command: str, name: str, parameters: dict[str, int]) -> str:
    settings = [f"--set={key}={value}" for key, value in parameters.items()]
    return f"{command_seconds('-m', 'covercore', *command.split(), name, *settings, repeats=1):.1f}"
