"""A score over sequences, with the interval that resampling the sequences gives it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtr, stdtrit

Floats = NDArray[np.float64]
Interval = tuple[float, float]

RESAMPLES = 4000
FEWEST_TO_TELL = 6  # on fewer sequences, even winning every one is not significant at 5%


class Difference(NamedTuple):
    """One tracker's score minus another's, with its paired 95% interval."""

    value: float
    interval: Interval | None
    is_clear: bool  # the interval excludes zero, on enough sequences to mean it

    def plain(self) -> dict[str, Any]:
        return {"value": self.value, "interval": self.interval, "clear": self.is_clear}


@dataclass(frozen=True, eq=False)
class Figure:
    """A ratio of sums over sequences, which is the form of every score here.

    Both arrays have a row per sequence. With several columns, as in EAO, the ratios are averaged.
    """

    sequences: tuple[str, ...]
    sums: Floats
    weights: Floats

    @classmethod
    def mean(cls, values: dict[str, float], weights: list[float] | None = None) -> "Figure":
        """The (weighted) mean of one value per sequence."""
        column = np.array(weights or [1.0] * len(values))[:, None]
        return cls(tuple(values), np.array(list(values.values()))[:, None] * column, column)

    @classmethod
    def total(cls, values: dict[str, float]) -> "Figure":
        """The sum of one value per sequence."""
        column = np.array(list(values.values()))[:, None]
        return cls(tuple(values), column, np.full_like(column, 1 / len(values)))

    @property
    def value(self) -> float:
        # Rounded, so that a total of 7 failures is not stored as 7.000000000000001.
        return round(float(self._with_counts(np.ones((1, len(self.sequences))))[0]), 12)

    @property
    def interval(self) -> Interval | None:
        """The 95% bootstrap interval; one sequence has none."""
        return self._central_95(self._resampled)

    def minus(self, other: "Figure") -> Difference:
        """Both sides are scored on the same resamples, so a video that is hard for both cancels."""
        if self.sequences != other.sequences:
            raise ValueError("a paired difference needs the same sequences on both sides")
        interval = self._central_95(self._resampled - other._resampled)
        excludes_zero = interval is not None and (interval[0] > 0 or interval[1] < 0)
        return Difference(self.value - other.value, interval, excludes_zero and len(self.sequences) >= FEWEST_TO_TELL)

    @cached_property
    def _resampled(self) -> Floats:
        count = len(self.sequences)
        draws = np.random.default_rng(0).multinomial(count, np.full(count, 1 / count), RESAMPLES)
        return self._with_counts(draws.astype(np.float64))

    def _with_counts(self, counts: Floats) -> Floats:
        with np.errstate(invalid="ignore"):
            ratios: Floats = np.mean((counts @ self.sums) / (counts @ self.weights), axis=1)
        return ratios

    def _central_95(self, scores: Floats) -> Interval | None:
        if (count := len(self.sequences)) < 2:
            return None
        # Plain percentiles are too narrow on few sequences, so the tails are set as Student's t would.
        tail = ndtr(stdtrit(count - 1, 0.025) * np.sqrt(count / (count - 1)))
        # A resample of only short sequences that never fail has no EAO, and is left out.
        low, high = np.nanquantile(scores, [tail, 1 - tail])
        return float(low), float(high)
