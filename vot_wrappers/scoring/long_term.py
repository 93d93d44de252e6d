"""Tracking precision, recall and F-score (Lukežič et al.), as the toolkit computes them for VOT's long-term track."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from vot.analysis.longterm import determine_thresholds
from vot.region import Special

from vot_wrappers.scoring.figures import Figure, Floats
from vot_wrappers.scoring.runs import Run
from vot_wrappers.scoring.scores import Curve, Scores


@dataclass(frozen=True)
class _Trace:
    overlaps: Floats
    confidences: Floats
    visible: int

    def precision_and_recall(self, thresholds: Floats) -> Floats:
        reported = self.confidences >= thresholds[:, None]
        sums, counts = reported @ self.overlaps, reported.sum(axis=1)
        return np.array([np.where(counts, sums / np.maximum(counts, 1), 1), sums / self.visible])


class LongTermScores(Scores[list[_Trace]]):
    """A frame counts as reported if its confidence reaches a threshold. The scores are at the best threshold."""

    keys = ("f_score", "precision", "recall")

    def __init__(self, resolution: int) -> None:
        self._resolution = resolution
        super().__init__()

    @property
    def figures(self) -> dict[str, Figure]:
        curves = self._by_threshold()
        best = _f_scores(*curves.mean(axis=0)).argmax()
        columns = curves.reshape(len(curves), -1)
        return {
            "f_score": _BestF(self.sequences, columns, np.ones_like(columns)),
            "precision": self._mean(curves[:, 0, best]),
            "recall": self._mean(curves[:, 1, best]),
        }

    @property
    def curves(self) -> dict[str, Curve]:
        precision, recall = self._by_threshold().mean(axis=0)
        return {"precision_recall": (recall, precision)}

    def _measure(self, runs: Sequence[Run]) -> list[_Trace]:
        return [
            _Trace(
                run.raw_overlaps,
                np.array([confidence or 0.0 for confidence in run.confidences or [None] * len(run)]),
                visible=sum(not isinstance(region, Special) for region in run.truth),
            )
            for run in runs
        ]

    def _by_threshold(self) -> Floats:
        """For each sequence, a row of precisions and a row of recalls."""
        confidences = np.concatenate([trace.confidences for traces in self._each for trace in traces])
        thresholds = np.array(determine_thresholds(confidences.tolist(), self._resolution))
        return np.array([np.mean([t.precision_and_recall(thresholds) for t in traces], 0) for traces in self._each])


class _BestF(Figure):
    """Its columns are the precision at each threshold, and then the recall."""

    def _with_counts(self, counts: Floats) -> Floats:
        best: Floats = _f_scores(*np.split((counts @ self.sums) / (counts @ self.weights), 2, axis=1)).max(axis=1)
        return best


def _f_scores(precision: Floats, recall: Floats) -> Floats:
    return 2 * precision * recall / np.maximum(precision + recall, 1e-12)
