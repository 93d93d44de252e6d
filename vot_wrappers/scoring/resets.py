"""Accuracy, failures and expected average overlap, by the VOT2015 paper (Kristan et al.)."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import fmean

import numpy as np

from vot_wrappers.scoring.figures import Figure, Floats
from vot_wrappers.scoring.runs import Run, Runs
from vot_wrappers.scoring.scores import Scores

BURN_IN = 10  # frames from each start that accuracy leaves out
SENSITIVITY = 30  # the span in frames that robustness is the chance of surviving
EAO_WINDOW = (108, 371)  # the lengths of a typical sequence, in VOT2015 and VOT2016

EaoWindow = tuple[int, int]


@dataclass(frozen=True)
class _Terms:
    length: int
    accuracy: float
    failures: list[list[int]]  # each repetition's frames
    segments: list[tuple[Floats, bool]]  # of all repetitions


class ResetScores(Scores[_Terms]):
    """The scores of runs under the reset protocol. Each sequence's repetitions are averaged."""

    keys = ("eao", "accuracy", "failures")

    def __init__(
        self,
        runs: Runs | None = None,
        window: EaoWindow | None = EAO_WINDOW,
        burn_in: int = BURN_IN,
        sensitivity: float = SENSITIVITY,
    ) -> None:
        self.window, self.burn_in, self.sensitivity = window, burn_in, sensitivity
        super().__init__(runs)

    @property
    def accuracy(self) -> Figure:
        """Sequences are weighted by length, as in the toolkit."""
        return self._mean((terms.accuracy for terms in self._each), self._lengths)

    @property
    def failures(self) -> Figure:
        """The total over the sequences."""
        return Figure.total({name: fmean(map(len, runs)) for name, runs in self.failure_frames.items()})

    @property
    def failure_frames(self) -> dict[str, list[list[int]]]:
        """By sequence, those of each repetition."""
        return {name: self._terms[name].failures for name in self.sequences}

    @property
    def survival(self) -> float:
        """The chance of no failure in `sensitivity` frames: the horizontal axis of an A-R plot."""
        return math.exp(-self.sensitivity * self.failures.value / sum(self._lengths))

    @property
    def why_no_eao(self) -> str | None:
        return why_no_eao(self.window, max(self._lengths))

    @property
    def eao(self) -> Figure | None:
        """The mean of `eao_curve` over the window, or None for the reason in `why_no_eao`."""
        if self.why_no_eao or not self.window:
            return None
        sums, weights = self._curve_terms(self.window[1])[..., self.window[0] - 1 :]
        return Figure(self.sequences, sums, weights)

    @property
    def eao_curve(self) -> Floats:
        """Item i is the average overlap to expect on a sequence of i + 1 frames."""
        sums, weights = self._curve_terms(max(self._lengths)).sum(axis=1)
        curve: Floats = sums / weights
        return curve

    @property
    def _lengths(self) -> list[int]:
        return [terms.length for terms in self._each]

    def _measure(self, runs: Sequence[Run]) -> _Terms:
        accuracy = fmean(accuracy_of(run, self.burn_in) for run in runs)
        segments = [segment for run in runs for segment in _segments(run)]
        return _Terms(len(runs[0]), accuracy, [run.failures for run in runs], segments)

    def _curve_terms(self, longest: int) -> Floats:
        return np.stack([_sum_segments(terms.segments, longest) / len(terms.failures) for terms in self._each], axis=1)


def why_no_eao(window: EaoWindow | None, longest: int) -> str | None:
    """Past the longest sequence only failed runs would count, which is no estimate."""
    if not window:
        return "the stack gives no range of lengths for it"
    if longest < window[1]:
        return f"sequences too short: EAO needs one of {window[1]} frames, the longest has {longest}"
    return None


def accuracy_of(run: Run, burn_in: int) -> float:
    """Mean overlap after each burn-in, during which the start box still flatters it."""
    overlaps = run.overlaps.copy()
    for start in run.starts:
        overlaps[start : start + burn_in] = np.nan
    return 0.0 if np.isnan(overlaps).all() else float(np.nanmean(overlaps))


def _sum_segments(segments: list[tuple[Floats, bool]], longest: int) -> Floats:
    """For each length, the sum of the segments' average overlaps and the number that count."""
    terms = np.zeros((2, longest))
    for whole, failed in segments:
        overlaps = whole[:longest]
        if failed:  # it has no overlap for ever after; an unfinished one says no more
            overlaps = np.pad(overlaps, (0, longest - len(overlaps)))
        terms[0, : len(overlaps)] += _running_mean(overlaps)
        terms[1, : len(overlaps)] += 1
    return terms


def _segments(run: Run) -> Iterator[tuple[Floats, bool]]:
    """The overlaps from each start up to its failure or the end, and whether it was a failure."""
    for start in run.starts:
        failure = next((frame for frame in run.failures if frame > start), None)
        yield run.overlaps[start:failure], failure is not None


def _running_mean(overlaps: Floats) -> Floats:
    """The mean so far of the frames that have an overlap; 1 until there is one."""
    counts = np.cumsum(~np.isnan(overlaps))
    return np.where(counts > 0, np.nancumsum(overlaps) / np.maximum(counts, 1), 1.0)
