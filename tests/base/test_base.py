import csv
import io
import threading

import numpy as np
import pytest
from scipy import stats

from covercore.base import cache
from covercore.base.estimate import Estimate, significant
from covercore.base.parallel import run_tasks, workers
from covercore.base.progress import checkpoint, each, report, stage, watching
from covercore.base.table import Table


def test_intervals_are_students():
    draws = [3.0, 1.0, 4.0, 1.0, 5.0]
    low, high = stats.ttest_1samp(draws, 0).confidence_interval()
    assert Estimate.of(draws).ci95 == pytest.approx((high - low) / 2)


@pytest.mark.parametrize(
    ("estimate", "text"),
    [
        (Estimate(1467.31, 16.8, 9), "1,467 ± 17"),
        (Estimate(277_123.0, 9_800.0, 9), "277,000 ± 10,000"),
        (Estimate(36.9123, 0.0512, 9), "36.91 ± 0.05"),
        (Estimate(None, None, 8, 8, 1_299_999.0), "≥ 1,200,000"),
        (Estimate.exact(621.04), "621.0"),
    ],
)
def test_estimates_show_only_earned_digits(estimate, text):
    assert str(estimate) == text


def test_significant_digits():
    texts = [significant(value) for value in (0.064643, 3.3599e-5, 0.99999999999, 1234.5, 0)]
    assert texts == ["0.0646", "3.36e-5", "1.00", "1,230", "0"]


def test_nested_stages_share_one_rising_bar():
    seen = []
    with watching(lambda done, label: seen.append((done, label))), stage(0.5, 1, "outer"):
        each(lambda _: report(0.5), "ab")
    assert [done for done, _ in seen] == [0.5, 0.5, 0.625, 0.75, 0.875]
    assert {label for _, label in seen} == {"outer"}


def test_cancelling_stops_running_and_waiting_tasks():
    begun, running = [], threading.Event()

    def endless(task):
        begun.append(task)
        running.set()
        while True:
            checkpoint()

    def cancel(done, label):
        if running.is_set():
            raise KeyboardInterrupt

    threads = threading.active_count()
    with pytest.raises(KeyboardInterrupt), workers(2), watching(cancel):
        run_tasks(endless, range(100))
    assert len(begun) <= 2
    assert threading.active_count() <= threads


def test_the_cache_is_bounded_in_bytes():
    calls = []

    @cache.cached
    def block(number):
        calls.append(number)
        return np.zeros(50_000)

    for number in (*range(300), 299, 0):
        block(number)
    assert calls == [*range(300), 0]
    cache.clear_cache()
    block(299)
    assert calls[-1] == 299


def test_tables_keep_text_as_text():
    table = Table(("State", "Steps"), (("=1+1", Estimate(2.5, 0.5, 9)), ("<b>", -1.0)))
    rows = list(csv.reader(io.StringIO(table.to_csv().removeprefix("\ufeff"))))
    assert rows == [["State", "Steps", "Steps ±95%"], ["'=1+1", "2.5", "0.5"], ["<b>", "-1.0", ""]]
    assert "<td>&lt;b&gt;</td>" in table.to_html()
