"""Whether topics are rising or falling, steadily or in one step."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from seedtopics.analysis.findings.differences import FALSE_ALARMS, LOW_BASE, p_values
from seedtopics.analysis.intervals import Interval, effective_size, shares_and_sizes

_FEWEST_TAGS = 10
_LEAST_BESIDE_A_STEP = 0.1
# Trying a step on every day raises as many false alarms as this many separate tests (Andrews, 1993).
_STEPS_TRIED = 30
# The line's part of the false alarms. The step raises the rest.
_FOR_THE_LINE = 0.8
# In χ². A step chooses its day, and at a lower price would pass for many a steady change, at half its size.
_PRICE_OF_A_STEP = 8


@dataclass(frozen=True)
class Trends:
    """By topic: the fitted change in share from the first date to the last, and the first day after any step.

    The intervals hold for all the topics at once, so a topic is moving exactly if its own leaves out 0.
    """

    change: Interval
    step: np.ndarray

    @property
    def direction(self) -> np.ndarray:
        return (self.change.low > 0).astype(int) - (self.change.high < 0)


def trends(dates: np.ndarray, tagged: np.ndarray, weights: np.ndarray) -> Trends:
    """Of texts that all have a date. A topic with too few tags, or too few texts without it, has NaN."""
    from scipy.special import ndtri

    topics, sums = tagged.shape[1], pd.DataFrame(np.c_[weights, weights**2, tagged * weights[:, None]])
    sums = sums[weights > 0].groupby(dates[weights > 0].astype(np.int64)).sum()
    if len(sums) < 2:
        unknown = np.full(topics, np.nan)
        return Trends(Interval(unknown, unknown, unknown), np.full(topics, "NaT", "M8[D]"))
    days, weight, squares, have = sums.index.to_numpy(), sums[0].to_numpy(), sums[1].to_numpy(), sums.to_numpy()[:, 2:]
    share = (have.sum(axis=0) / weight.sum()).clip(0, 1)
    # A topic whose texts have the heavier weights varies more than the weights alone would say.
    efficiency = shares_and_sizes(tagged, weights)[1] / effective_size(weights)
    tags = np.minimum(tagged[weights > 0].sum(axis=0), (~tagged[weights > 0]).sum(axis=0))
    spread = np.where(tags >= _FEWEST_TAGS, share * (1 - share) / efficiency, np.nan)

    time = (days - np.average(days, weights=weight)) / np.ptp(days)
    slope, error = time @ have / (weight @ time**2), np.sqrt(spread * (squares @ time**2)) / (weight @ time**2)
    slopes = slope + np.array([[0], [1], [-1]]) * ndtri(_FOR_THE_LINE * FALSE_ALARMS / 2 / topics) * error
    # A line may leave the range that shares have.
    starts, ends = ((share + slopes * moment).clip(0, 1) for moment in (time[0], time[-1]))

    cut, (before, after), sizes = _best_steps(weight, squares, have)
    bar, step_error = FALSE_ALARMS / topics / _STEPS_TRIED, np.sqrt(spread * (1 / sizes).sum(axis=0))
    steps = (after - before + np.array([[0], [1], [-1]]) * ndtri(bar / 2) * step_error).clip(-1, 1)
    is_step = (p_values(before, sizes[0] * efficiency, after, sizes[1] * efficiency) < bar) & (steps[1] * steps[2] > 0)
    is_step &= (steps[0] / step_error) ** 2 > (slope / error) ** 2 + _PRICE_OF_A_STEP
    return Trends(
        Interval(*np.where(is_step, steps, ends - starts)),
        np.where(is_step, days[cut + 1].astype("M8[D]"), np.datetime64("NaT")),
    )


def _best_steps(weight: np.ndarray, squares: np.ndarray, have: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """From sums by day: each topic's last day before its clearest step, and the two sides' shares and sizes."""

    def sides(by_day: np.ndarray) -> np.ndarray:
        return np.stack([by_day.cumsum(axis=0)[:-1], by_day[::-1].cumsum(axis=0)[-2::-1]])

    sizes, shares = sides(weight) ** 2 / sides(squares), (sides(have) / sides(weight)[:, :, None]).clip(0, 1)
    allowed = (sizes.min(axis=0) >= LOW_BASE) & (sides(weight).min(axis=0) >= _LEAST_BESIDE_A_STEP * weight.sum())
    cut = ((shares[1] - shares[0]) ** 2 * (allowed / (1 / sizes).sum(axis=0))[:, None]).argmax(axis=0)
    return cut, shares[:, cut, np.arange(have.shape[1])], np.where(allowed[cut], sizes[:, cut], np.nan)
