"""Sweeps give the same results on one thread, on several, and on a Dask cluster's processes."""

from dataclasses import asdict

import numpy as np
import pytest

import covercore as cc
from covercore.graph.cover import sample_cover_time
from covercore.learning.experiment import train
from covercore.learning.goal_sweep import sweep_goals

WORLD = cc.load("four-room")
PLACED = cc.discover(WORLD, "covering", 4)
SHORT = cc.Learner(episodes=20)

# None of these is cached, and each is large enough to be cut into several tasks.
SWEEPS = {
    "goals": lambda: sweep_goals(PLACED, runs=4, learner=SHORT, seed=3),
    "offline": lambda: train(WORLD, runs=600, goal="random", learner=SHORT, seed=3),
    "sampled": lambda: train(WORLD, discovery="sampled", runs=3, learner=SHORT, seed=3),
    "online": lambda: train(WORLD, discovery="online", runs=3, learner=SHORT, seed=3),
    "cover time": lambda: sample_cover_time(PLACED.graph, 6_000, seed=3),
}


@pytest.fixture(scope="module")
def client():
    distributed = pytest.importorskip("distributed", reason="Dask is not installed")
    loopback = {"host": "127.0.0.1", "dashboard_address": None}
    # Without a dashboard, Dask still opens a status port: let it take a free one.
    scheduler = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    with (
        distributed.LocalCluster(
            n_workers=2, threads_per_worker=1, scheduler_kwargs=scheduler, **loopback
        ) as cluster,
        distributed.Client(cluster) as client,
    ):
        yield client


def on(pool, sweep):
    with cc.workers(pool):
        return asdict(SWEEPS[sweep]())


@pytest.mark.parametrize("sweep", SWEEPS)
def test_threads_do_not_change_results(sweep):
    np.testing.assert_equal(on(3, sweep), on(1, sweep))


@pytest.mark.parametrize("sweep", SWEEPS)
def test_a_dask_cluster_gives_the_same_results(client, sweep):
    def tasks_done():
        return sum(client.run(lambda dask_worker: dask_worker.state.executed_count).values())

    before = tasks_done()
    np.testing.assert_equal(on(client.get_executor(pure=False), sweep), on(2, sweep))
    assert tasks_done() >= before + 2
