"""Accuracy, robustness and EAO of runs from anchors (VOT2020 to 2022), to the letter of the toolkit's analyses."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from vot_wrappers.scoring.figures import Figure, Floats
from vot_wrappers.scoring.resets import EaoWindow, why_no_eao
from vot_wrappers.scoring.runs import Run
from vot_wrappers.scoring.scores import Scores


@dataclass(frozen=True)
class _Terms:
    length: int
    tracked: list[Floats]  # each run's overlaps, up to its failure
    lengths: list[int]  # of the whole runs


class AnchorScores(Scores[_Terms]):
    """A run fails where `grace` frames in a row show the target and have an overlap of `threshold` or less."""

    keys = ("eao", "accuracy", "robustness")

    def __init__(self, window: EaoWindow | None, threshold: float, grace: int) -> None:
        self.window, self._threshold, self._grace = window, threshold, grace
        super().__init__()

    @property
    def accuracy(self) -> Figure:
        """The mean overlap of all frames before a failure."""
        overlaps = [np.concatenate(terms.tracked) for terms in self._each]
        return self._mean((each.sum() / max(len(each), 1) for each in overlaps), [len(e) or 1e-9 for e in overlaps])

    @property
    def robustness(self) -> Figure:
        """The share of the runs' frames that come before a failure. Sequences are weighted by length."""
        shares = (sum(map(len, terms.tracked)) / sum(terms.lengths) for terms in self._each)
        return self._mean(shares, [terms.length for terms in self._each])

    @property
    def survival(self) -> float:
        return self.robustness.value

    @property
    def why_no_eao(self) -> str | None:
        return why_no_eao(self.window, self._longest)

    @property
    def eao(self) -> Figure | None:
        if self.why_no_eao or not self.window:
            return None
        sums, weights = self._curve_terms(self.window[1])[..., self.window[0] :]
        return Figure(self.sequences, sums, weights)

    @property
    def eao_curve(self) -> Floats:
        """Item i is the average overlap to expect on a sequence of i + 1 frames."""
        sums, weights = self._curve_terms(self._longest).sum(axis=1)
        curve: Floats = sums / weights
        return curve

    @property
    def _longest(self) -> int:
        return max(max(terms.lengths) for terms in self._each)

    def _measure(self, runs: Sequence[Run]) -> _Terms:
        tracked = [run.raw_overlaps[: self._failure(run)] for run in runs]
        return _Terms(max(run.frames_in_sequence for run in runs), tracked, [len(run) for run in runs])

    def _failure(self, run: Run) -> int | None:
        low = (run.raw_overlaps <= self._threshold) & run.visible
        in_a_row = np.convolve(low, np.ones(max(self._grace, 1), int))
        return int(found[0]) + 1 - self._grace if len(found := np.flatnonzero(in_a_row == self._grace)) else None

    def _curve_terms(self, longest: int) -> Floats:
        """By sequence and length: the sum of the runs' average overlaps, and the number of runs that count."""
        terms, frames = np.zeros((2, len(self.sequences), longest)), np.arange(longest)
        for row, sequence in enumerate(self._each):
            for overlaps, length in zip(sequence.tracked, sequence.lengths, strict=True):
                sums = np.cumsum(np.concatenate([[0], overlaps[1:], np.zeros(longest)])[:longest])
                counts = (frames < length) | (len(overlaps) < length)  # a failed run counts for ever
                terms[0, row] += counts * sums / np.maximum(frames - (frames >= length), 1)  # past its end, one less
                terms[1, row] += counts
        return terms
