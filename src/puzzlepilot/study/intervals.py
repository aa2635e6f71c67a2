"""95% confidence intervals."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from numpy.typing import NDArray

Interval = tuple[float, float]

Z = 1.959964
"""95% of a normal distribution lies within this many standard deviations of its mean."""
_EXACT_T = (12.706, 4.303, 3.182, 2.776)


def of_share(wins: int, games: int) -> Interval:
    """Wilson's interval, which stays sound when nearly all games are won or lost."""
    middle = (wins + Z * Z / 2) / (games + Z * Z)
    half = Z * math.sqrt(wins * (games - wins) / games + Z * Z / 4) / (games + Z * Z)
    return (middle - half if wins else 0.0), (middle + half if wins < games else 1.0)


def of_paired_shares(gained: int, lost: int, games: int) -> Interval:
    """For a difference of win rates on the same boards, from the games that only one agent won.

    This is Bonett and Price's interval: one game of each kind is added before the usual formula.
    """
    up, down = (gained + 1) / (games + 2), (lost + 1) / (games + 2)
    half = Z * math.sqrt((up + down - (up - down) ** 2) / (games + 2))
    return max(-1.0, up - down - half), min(1.0, up - down + half)


def of_mean(values: NDArray[Any]) -> Interval | None:
    """Student's interval. One value gives none."""
    if len(values) < 2:
        return None
    mean = float(values.mean(dtype=float))
    half = _student(len(values) - 1) * float(values.std(ddof=1, dtype=float)) / len(values) ** 0.5
    return mean - half, mean + half


def of_quantile(ordered: NDArray[Any], share: float) -> Interval | None:
    """An interval for a quantile of sorted values, whatever their distribution. None if too few."""
    middle = len(ordered) * share
    half = Z * math.sqrt(middle * (1 - share))
    low, high = round(middle - half) - 1, round(middle + half)
    if low < 0 or high >= len(ordered):
        return None
    return float(ordered[low]), float(ordered[high])


def _student(freedom: int) -> float:
    """The two-sided 95% point of Student's t with this many degrees of freedom."""
    if freedom <= len(_EXACT_T):
        return _EXACT_T[freedom - 1]
    # The start of the series in 1/freedom: within 0.005 of the tables from here on.
    return Z + 2.3723 / freedom + 2.8225 / freedom**2 + 2.5559 / freedom**3
