"""Success and precision of runs without resets, as OTB defines them (Wu, Lim and Yang)."""

from functools import cached_property

import numpy as np
from vot.region import Special

from vot_wrappers.scoring.figures import Figure, Floats
from vot_wrappers.scoring.overlap import box_overlap, centre_error
from vot_wrappers.scoring.resets import mean_accuracy
from vot_wrappers.scoring.runs import START, Run, Runs, sorted_by_name

OVERLAPS = np.linspace(0, 1, 21)  # the thresholds of the success curve
DISTANCES = np.arange(51)  # the thresholds of the precision curve, in pixels


class OnePassScores:
    """Every sequence counts the same. Frames on which the target is absent are left out."""

    def __init__(self, runs: Runs) -> None:
        self.runs = sorted_by_name(runs)
        curves = [[_curves(run) for run in repeats] for repeats in self.runs.values()]
        self._success = np.array([np.mean([s for s, _ in pairs], axis=0) for pairs in curves])
        self._precision = np.array([np.mean([p for _, p in pairs], axis=0) for pairs in curves])

    @property
    def success_curve(self) -> Floats:
        """The share of frames whose overlap is over each of `OVERLAPS`."""
        curve: Floats = self._success.mean(axis=0)
        return curve

    @property
    def precision_curve(self) -> Floats:
        """The share of frames whose centre is within each of `DISTANCES`."""
        curve: Floats = self._precision.mean(axis=0)
        return curve

    @property
    def auc(self) -> Figure:
        """The area under the success curve."""
        return self._mean_of(self._success.mean(axis=1))

    @property
    def dp(self) -> Figure:
        """Distance precision at 20 px."""
        return self._mean_of(self._precision[:, 20])

    @property
    def op(self) -> Figure:
        """Overlap precision at 0.5."""
        return self._mean_of(self._success[:, len(OVERLAPS) // 2])

    @cached_property
    def average_overlap(self) -> Figure:
        """The score of VOT2016's unsupervised experiment."""
        return mean_accuracy(self.runs)

    def _mean_of(self, values: Floats) -> Figure:
        return Figure.mean(dict(zip(self.runs, values, strict=True)))


def _curves(run: Run) -> tuple[Floats, Floats]:
    matches = []
    for region, truth in zip(run.regions, run.truth, strict=True):
        if truth.is_empty():
            continue
        if not isinstance(region, Special):
            matches.append((box_overlap(region, truth, run.size), centre_error(region, truth)))
        else:
            matches.append((1.0, 0.0) if region.code == START else (0.0, np.inf))
    overlaps, errors = np.array(matches).T[..., None]
    return (overlaps > OVERLAPS).mean(axis=0), (errors <= DISTANCES).mean(axis=0)
