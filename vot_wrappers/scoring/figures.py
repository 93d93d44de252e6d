"""A score over sequences, with the interval that resampling the sequences gives it."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Interval = tuple[float, float]

RESAMPLES = 4000


class Difference(NamedTuple):
    """One tracker's score minus another's, with its paired 95% interval."""

    value: float
    interval: Interval | None

    @property
    def is_clear(self) -> bool:
        """Whether the interval excludes zero."""
        return self.interval is not None and (self.interval[0] > 0 or self.interval[1] < 0)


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
        """The 95% percentile bootstrap interval; one sequence has none."""
        return self._central_95(self._resampled())

    def minus(self, other: "Figure") -> Difference:
        """Both sides are scored on the same resamples, so a video that is hard for both cancels."""
        if self.sequences != other.sequences:
            raise ValueError("a paired difference needs the same sequences on both sides")
        spread = self._resampled() - other._resampled()
        return Difference(self.value - other.value, self._central_95(spread))

    def _resampled(self) -> Floats:
        count = len(self.sequences)
        draws = np.random.default_rng(0).multinomial(count, np.full(count, 1 / count), RESAMPLES)
        return self._with_counts(draws.astype(np.float64))

    def _with_counts(self, counts: Floats) -> Floats:
        with np.errstate(invalid="ignore"):
            ratios: Floats = np.mean((counts @ self.sums) / (counts @ self.weights), axis=1)
        return ratios

    def _central_95(self, scores: Floats) -> Interval | None:
        if len(self.sequences) < 2:
            return None
        # A resample of only short sequences that never fail has no EAO, and is left out.
        low, high = np.nanpercentile(scores, [2.5, 97.5])
        return float(low), float(high)
