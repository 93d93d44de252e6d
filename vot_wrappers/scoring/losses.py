"""How well a tracker knows that it has lost the target."""

from collections.abc import Callable, Mapping, Sequence
from statistics import fmean
from typing import NamedTuple

import numpy as np

from vot_wrappers.scoring.figures import Figure, Floats


class Verdict(NamedTuple):
    """What a tracker said of one frame, beside the truth."""

    overlap: float  # 0 where the target is absent
    absent: bool
    lost: bool
    confidence: float

    @property
    def wrong(self) -> bool:
        return self.overlap == 0

    @property
    def right(self) -> bool:
        return self.overlap > 0.5

    @property
    def quality(self) -> float:
        """As in VOTS, a target that is called lost scores 1 if it is absent and 0 if it is not."""
        return float(self.absent) if self.lost else self.overlap


class LossScores:
    """Scores of the verdicts on each sequence's tracked frames. A score that no frame bears on is None."""

    def __init__(self, verdicts: Mapping[str, Sequence[Verdict]]) -> None:
        self._verdicts = {name: verdicts[name] for name in sorted(verdicts)}

    @property
    def quality(self) -> Figure | None:
        return self._by_sequence(lambda verdict: verdict.quality, among=lambda verdict: True)

    @property
    def mean_overlap(self) -> Figure | None:
        """Where the target is in view, whether or not it is called lost."""
        return self._by_sequence(lambda verdict: verdict.overlap, among=lambda verdict: not verdict.absent)

    @property
    def lost_when_wrong(self) -> Figure | None:
        return self._share_lost(among=lambda verdict: verdict.wrong)

    @property
    def lost_when_right(self) -> Figure | None:
        return self._share_lost(among=lambda verdict: verdict.right)

    @property
    def roc_area(self) -> Figure | None:
        """The chance that a right frame has more confidence than a wrong one, of any sequence. A tie counts half."""
        sequences = self._verdicts.values()
        if len({verdict.confidence for verdicts in sequences for verdict in verdicts}) < 2:
            return None  # the tracker has no confidence to give
        right = [[verdict.confidence for verdict in verdicts if verdict.right] for verdicts in sequences]
        wrong = [np.sort([verdict.confidence for verdict in verdicts if verdict.wrong]) for verdicts in sequences]
        wins = [[(w.searchsorted(r, "left") + w.searchsorted(r, "right")).sum() / 2 for w in wrong] for r in right]
        pairs = np.outer([float(len(r)) for r in right], [len(w) for w in wrong])
        return _PairFigure(tuple(self._verdicts), np.array(wins), pairs) if pairs.any() else None

    def _by_sequence(self, score: Callable[[Verdict], float], among: Callable[[Verdict], bool]) -> Figure | None:
        scores = [list(map(score, filter(among, verdicts))) for verdicts in self._verdicts.values()]
        return self._ratio([(fmean(each), 1) if each else (0, 0) for each in scores])

    def _share_lost(self, among: Callable[[Verdict], bool]) -> Figure | None:
        lost = [[verdict.lost for verdict in filter(among, verdicts)] for verdicts in self._verdicts.values()]
        return self._ratio([(sum(each), len(each)) for each in lost])

    def _ratio(self, terms: list[tuple[float, float]]) -> Figure | None:
        sums, weights = np.array(terms, np.float64).T[..., None]
        return Figure(tuple(self._verdicts), sums, weights) if weights.any() else None


class _PairFigure(Figure):
    """A ratio of sums over pairs of sequences: both arrays have a row and a column for each."""

    def _with_counts(self, counts: Floats) -> Floats:
        with np.errstate(invalid="ignore"):
            ratios: Floats = ((counts @ self.sums) * counts).sum(1) / ((counts @ self.weights) * counts).sum(1)
        return ratios
