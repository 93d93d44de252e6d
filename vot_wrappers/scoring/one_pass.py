"""Success and precision of single passes on boxes. Each benchmark follows its own evaluation code."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import ClassVar

import numpy as np

from vot_wrappers.scoring.figures import Figure, Floats
from vot_wrappers.scoring.overlap import box_overlaps, centre_errors
from vot_wrappers.scoring.resets import BURN_IN, accuracy_of
from vot_wrappers.scoring.runs import Run, Runs
from vot_wrappers.scoring.scores import Curve, Scores

OVERLAPS = np.linspace(0, 1, 21)  # the thresholds of the success curve
DISTANCES = np.arange(51.0)  # those of the precision curve: in pixels or, normalised, in hundredths of the target


@dataclass(frozen=True)
class _Terms:
    success: Floats
    precision: Floats
    normalised_precision: Floats
    average_overlap: float
    weight: float


class OnePassScores(Scores[_Terms]):
    """As OTB defines them (Wu, Lim and Yang). Sequences count the same, and frames without the target not at all."""

    keys: ClassVar[tuple[str, ...]] = ("auc", "dp", "op", "average_overlap")
    _distances = DISTANCES

    def __init__(self, runs: Runs | None = None, burn_in: int = BURN_IN) -> None:
        self._burn_in = burn_in
        super().__init__(runs)

    @property
    def success_curve(self) -> Floats:
        """The share of frames whose overlap is over each of `OVERLAPS`."""
        return self._curve([terms.success for terms in self._each])

    @property
    def precision_curve(self) -> Floats:
        """The share of frames whose centre is within each of `DISTANCES`."""
        return self._curve([terms.precision for terms in self._each])

    @property
    def curves(self) -> dict[str, Curve]:
        curves = {"success": (OVERLAPS, self.success_curve), "precision": (self._distances, self.precision_curve)}
        if "normalised_precision" in self.keys:
            normalised = self._curve([terms.normalised_precision for terms in self._each])
            curves["normalised_precision"] = (self._distances / 100, normalised)
        return curves

    @property
    def auc(self) -> Figure:
        """The area under the success curve."""
        return self._mean(terms.success.mean() for terms in self._each)

    @property
    def dp(self) -> Figure:
        """Distance precision at 20 px."""
        return self._mean(np.interp(20, self._distances, terms.precision) for terms in self._each)

    @property
    def op(self) -> Figure:
        """Overlap precision at 0.5."""
        return self._mean(np.interp(0.5, OVERLAPS, terms.success) for terms in self._each)

    @property
    def normalised_precision(self) -> Figure:
        """At 0.2 of the target's size."""
        return self._mean(terms.normalised_precision[20] for terms in self._each)

    @property
    def average_overlap(self) -> Figure:
        """The score of VOT's unsupervised experiment, which weights sequences by length."""
        return self._mean((terms.average_overlap for terms in self._each), [terms.weight for terms in self._each])

    def _measure(self, runs: Sequence[Run]) -> _Terms:
        overlaps, errors, normalised = np.concatenate([self._matches(run) for run in runs], axis=1)[..., None]
        return _Terms(
            (overlaps > OVERLAPS).mean(axis=0),
            (errors <= self._distances).mean(axis=0),
            (normalised <= self._distances / 100).mean(axis=0),
            *self._average_overlap(runs, overlaps),
        )

    def _matches(self, run: Run) -> Floats:
        """Three rows for the frames that count: the overlap, the centre's error, and the normalised error."""
        matches = _match(_started(run), run.true_boxes)
        shaped = ~run.are_boxes & ~np.isnan(run.overlaps)  # OTB has only boxes, so other shapes count as in VOT
        matches[0, shaped] = run.overlaps[shaped]
        return matches[:, (run.true_boxes[:, 2:] > 0).all(axis=1)]

    def _average_overlap(self, runs: Sequence[Run], overlaps: Floats) -> tuple[float, float]:
        return fmean(accuracy_of(run, self._burn_in) for run in runs), len(runs[0])

    def _curve(self, of_sequences: list[Floats]) -> Floats:
        curve: Floats = np.mean(of_sequences, axis=0)
        return curve


class Uav123Scores(OnePassScores):
    """Every frame counts. One whose annotation is missing, or not all above 0, has no overlap but is precise."""

    keys = ("auc", "dp", "normalised_precision", "op")

    def _matches(self, run: Run) -> Floats:
        boxes = _started(run)
        last_with_a_box = np.maximum.accumulate(np.arange(len(run)) * (boxes[:, 2:] > 0).all(axis=1))
        matches = _match(boxes[last_with_a_box], run.true_boxes)
        matches[:, ~(run.true_boxes > 0).all(axis=1)] = -1
        return matches


class LasotScores(Uav123Scores):
    """As UAV123's, but a frame that is flagged as occluded or out of view fails on precision too."""

    def _matches(self, run: Run) -> Floats:
        matches = super()._matches(run)
        matches[:, np.isnan(run.true_boxes[:, 0])] = np.nan
        return matches


class TrackingNetScores(OnePassScores):
    """Boxes are rounded to whole pixels, and each score is the area under a curve of 21 points, by trapezoids."""

    keys = ("auc", "precision", "normalised_precision", "dp")
    _distances = np.linspace(0, 50, 21)

    @property
    def auc(self) -> Figure:
        return self._mean(np.trapezoid(terms.success, OVERLAPS) for terms in self._each)

    @property
    def precision(self) -> Figure:
        return self._mean(np.trapezoid(terms.precision, OVERLAPS) for terms in self._each)

    @property
    def normalised_precision(self) -> Figure:
        return self._mean(np.trapezoid(terms.normalised_precision, OVERLAPS) for terms in self._each)

    def _matches(self, run: Run) -> Floats:
        return _match(np.round(_started(run)), np.round(run.true_boxes))


class Got10kScores(OnePassScores):
    """All frames that show the target count the same, but for each sequence's first."""

    keys = ("average_overlap", "sr50", "sr75")

    @property
    def sr50(self) -> Figure:
        return self._success_rate(0.5)

    @property
    def sr75(self) -> Figure:
        return self._success_rate(0.75)

    @property
    def curves(self) -> dict[str, Curve]:
        return {"success": (OVERLAPS, self.success_curve)}

    def _success_rate(self, threshold: float) -> Figure:
        rates = (np.interp(threshold, OVERLAPS, terms.success) for terms in self._each)
        return self._mean(rates, [terms.weight for terms in self._each])

    def _matches(self, run: Run) -> Floats:
        def cut(boxes: Floats) -> Floats:
            """As GOT-10k does it: a box that starts left of or above the image is moved into it."""
            size = np.array(run.size or (np.inf, np.inf))
            corner = np.clip(boxes[:, :2], 0, size)
            return np.hstack([corner, np.clip(boxes[:, 2:], 0, size - corner)])

        counted = ~np.isnan(run.true_boxes[:, 0]) & (np.arange(len(run)) > 0)
        return _match(cut(run.boxes), cut(run.true_boxes))[:, counted]

    def _average_overlap(self, runs: Sequence[Run], overlaps: Floats) -> tuple[float, float]:
        return float(overlaps.mean()), len(overlaps) / len(runs)

    def _curve(self, of_sequences: list[Floats]) -> Floats:
        curve: Floats = np.average(np.nan_to_num(of_sequences), 0, [terms.weight for terms in self._each])
        return curve


def _started(run: Run) -> Floats:
    """The run's boxes, with the annotation wherever the tracker was given it."""
    boxes = run.boxes.copy()
    boxes[run.starts] = run.true_boxes[run.starts]
    return boxes


def _match(boxes: Floats, truth: Floats) -> Floats:
    return np.array([box_overlaps(boxes, truth), centre_errors(boxes, truth), centre_errors(boxes, truth, True)])
