"""Place options: a whole budget at once, one step at a time, or a pair by hand."""

from dataclasses import replace
from functools import partial

from covercore.base.cache import cached
from covercore.base.errors import MAX_OPTIONS, InputError
from covercore.base.progress import stage
from covercore.graph.graph import Laplacian
from covercore.options.placement import Placement, Step, fill_budget, next_budget, pair_options
from covercore.options.registry import method_named
from covercore.options.routes import mutual_groups
from covercore.worlds.world import World

BY_HAND = "hand"


def discover(
    world: World,
    method: str = "covering",
    options: int = 8,
    *,
    laplacian: Laplacian = "combinatorial",
    seed: int = 0,
) -> Placement:
    """Place `options` options, an even number, by one method. The method "none" places none.

    Betweenness places fewer where it has fewer subgoals. The result's `shortfall` and `notes`
    then say so.
    """
    check_budget(options)
    placed = Placement(world, laplacian)
    if method == "none":
        return placed
    chosen = method_named(method)
    with stage(0, 1, f"Placing options: {chosen.label}"):
        if chosen.whole_set and options:
            return placed.then(_step(method, placed, options, seed))
        return fill_budget(placed, options, partial(_step, method), seed)


def add_step(placed: Placement, method: str, seed: int = 0) -> Placement:
    """Raise the budget by two options. A whole-set method replaces those placed so far.

    Betweenness adds one where only one subgoal is left, and then raises `MethodExhausted`.
    """
    budget = next_budget(placed)
    check_budget(budget)
    given = placed.after(0) if method_named(method).whole_set else placed
    return placed.then(_step(method, given, budget, seed))


def add_pair(placed: Placement, a: str, b: str) -> Placement:
    """Join two states, given by name, with an option each way."""
    return placed.then(_hand_step(placed, a, b))


def check_budget(options: int) -> None:
    if not 0 <= options <= MAX_OPTIONS:
        raise InputError(f"The number of options must be from 0 to {MAX_OPTIONS}, not {options}.")
    if options % 2:
        raise InputError(
            f"Options come in pairs, so {options} is not possible; "
            f"use {options - 1} or {options + 1}."
        )


@cached
def _step(name: str, placed: Placement, budget: int, seed: int) -> Step:
    method = method_named(name)
    return replace(method.propose(placed, budget, seed), method=name, replaces=method.whole_set)


@cached
def _hand_step(placed: Placement, a: str, b: str) -> Step:
    world = placed.world
    first, second = world.index(a), world.index(b)
    groups = mutual_groups(world)
    if first == second:
        raise InputError("A pair needs two different states.")
    if placed.graph.joins(first, second):
        raise InputError(f"{a} and {b} are already joined.")
    if groups[first] != groups[second]:
        raise InputError(f"{a} and {b} cannot both reach each other, so no pair can join them.")
    return Step(pair_options(world, [(first, second)]), "by hand", method=BY_HAND)
