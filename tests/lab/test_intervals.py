import numpy as np
import pytest

from puzzlepilot.study import intervals


def test_wilsons_interval_has_its_known_values():
    assert intervals.of_share(81, 263) == pytest.approx((0.2553, 0.3662), abs=1e-4)
    assert intervals.of_share(0, 20) == pytest.approx((0, 0.1611), abs=1e-4)
    assert intervals.of_share(20, 20) == pytest.approx((0.8389, 1), abs=1e-4)


@pytest.mark.parametrize(("count", "t"), [(2, 12.706), (6, 2.571), (11, 2.228), (101, 1.984)])
def test_a_mean_uses_students_t(count, t):
    values = np.arange(count, dtype=float)
    low, high = intervals.of_mean(values)
    assert (high - low) / 2 / (values.std(ddof=1) / count**0.5) == pytest.approx(t, abs=0.005)


def test_too_few_values_give_no_interval():
    assert intervals.of_mean(np.ones(1)) is None
    assert intervals.of_quantile(np.arange(100), 0.01) is None


def test_the_intervals_hold_the_truth_95_times_in_100():
    chance = np.random.default_rng(1)
    samples = np.sort(chance.exponential(size=(2000, 200)))
    medians = [intervals.of_quantile(sample, 0.5) for sample in samples]
    assert 0.935 < np.mean([low <= np.log(2) <= high for low, high in medians]) < 0.97
    games = chance.multinomial(500, [0.06, 0.04, 0.9], 2000)
    gaps = [intervals.of_paired_shares(gained, lost, 500) for gained, lost, _ in games]
    assert 0.935 < np.mean([low <= 0.02 <= high for low, high in gaps]) < 0.97
