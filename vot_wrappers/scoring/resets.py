"""Accuracy, failures and expected average overlap, by the VOT2015 paper (Kristan et al.)."""

import math
from collections.abc import Iterator, Sequence
from functools import cached_property
from statistics import fmean

import numpy as np

from vot_wrappers.scoring.figures import Figure, Floats
from vot_wrappers.scoring.runs import Run, Runs, sorted_by_name

BURN_IN = 10  # frames from each start that accuracy leaves out
SENSITIVITY = 30  # the span in frames that robustness is the chance of surviving
EAO_WINDOW = (108, 371)  # the lengths of a typical sequence, in VOT2015 and VOT2016


class ResetScores:
    """The scores of runs under the reset protocol. Each sequence's repetitions are averaged."""

    def __init__(self, runs: Runs, window: tuple[int, int] = EAO_WINDOW) -> None:
        self.runs = sorted_by_name(runs)
        self.window = window
        self._lengths = [len(repeats[0]) for repeats in self.runs.values()]

    @cached_property
    def accuracy(self) -> Figure:
        return mean_accuracy(self.runs)

    @cached_property
    def failures(self) -> Figure:
        """The total over the sequences."""
        return Figure.total({name: fmean(len(run.failures) for run in repeats) for name, repeats in self.runs.items()})

    @property
    def robustness(self) -> float:
        """The chance of no failure in `SENSITIVITY` frames: the horizontal axis of an A-R plot."""
        return math.exp(-SENSITIVITY * self.failures.value / sum(self._lengths))

    @property
    def why_no_eao(self) -> str | None:
        """Past the longest sequence only failed runs would count, which is no estimate."""
        if (longest := max(self._lengths)) >= (needed := self.window[1]):
            return None
        return f"sequences too short: EAO needs one of {needed} frames, the longest has {longest}"

    @cached_property
    def eao(self) -> Figure | None:
        """The mean of `eao_curve` over the window, or None for the reason in `why_no_eao`."""
        if self.why_no_eao:
            return None
        sums, weights = self._curve_terms
        window = slice(self.window[0] - 1, self.window[1])
        return Figure(tuple(self.runs), sums[:, window], weights[:, window])

    @property
    def eao_curve(self) -> Floats:
        """Item i is the average overlap to expect on a sequence of i + 1 frames."""
        sums, weights = self._curve_terms
        curve: Floats = sums.sum(axis=0) / weights.sum(axis=0)
        return curve

    @cached_property
    def _curve_terms(self) -> tuple[Floats, Floats]:
        longest = max(self._lengths)
        terms = np.array([_sum_segments(repeats, longest) for repeats in self.runs.values()])
        return terms[:, 0], terms[:, 1]


def counted_overlaps(run: Run) -> Floats:
    """The run's overlaps, with NaN also in the burn-in, where the start box still flatters it."""
    overlaps = run.overlaps.copy()
    for start in run.starts:
        overlaps[start : start + BURN_IN] = np.nan
    return overlaps


def mean_accuracy(runs: Runs) -> Figure:
    """Mean overlap after the burn-in, with sequences weighted by length as in the toolkit."""
    return Figure.mean(
        {name: fmean(map(_accuracy, repeats)) for name, repeats in runs.items()},
        weights=[len(repeats[0]) for repeats in runs.values()],
    )


def _accuracy(run: Run) -> float:
    overlaps = counted_overlaps(run)
    return 0.0 if np.isnan(overlaps).all() else float(np.nanmean(overlaps))


def _sum_segments(repeats: Sequence[Run], longest: int) -> tuple[Floats, Floats]:
    """For each length, the sum of the segments' average overlaps and the number that count."""
    sums, counts = np.zeros(longest), np.zeros(longest)
    for run in repeats:
        for overlaps, failed in _segments(run):
            # A failed segment has no overlap for ever after; an unfinished one says no more.
            if failed:
                overlaps = np.pad(overlaps, (0, longest - len(overlaps)))
            sums[: len(overlaps)] += _running_mean(overlaps)
            counts[: len(overlaps)] += 1
    return sums / len(repeats), counts / len(repeats)


def _segments(run: Run) -> Iterator[tuple[Floats, bool]]:
    """The overlaps from each start up to its failure or the end, and whether it was a failure."""
    for start in run.starts:
        failure = next((frame for frame in run.failures if frame > start), None)
        yield run.overlaps[start:failure], failure is not None


def _running_mean(overlaps: Floats) -> Floats:
    """The mean so far of the frames that have an overlap; 1 until there is one."""
    counts = np.cumsum(~np.isnan(overlaps))
    return np.where(counts > 0, np.nancumsum(overlaps) / np.maximum(counts, 1), 1.0)
