"""The scores of benchmarks with masks and several targets: VOTS and DAVIS."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np
from vot.region import Special

from vot_wrappers.scoring.figures import Figure, Floats
from vot_wrappers.scoring.masks import contour_accuracy, pixels_of, region_similarity
from vot_wrappers.scoring.one_pass import OVERLAPS
from vot_wrappers.scoring.runs import Run
from vot_wrappers.scoring.scores import Curve, Scores

_FEWEST_ABSENT = 10  # an object's absence is scored only if it lasts for more frames than this


class VotsScores(Scores[Floats]):
    """As the toolkit's analyses give them: averaged over a sequence's objects, and then over the sequences."""

    keys = ("quality", "accuracy", "robustness", "not_reported", "drifted", "absence_detected")

    @property
    def figures(self) -> dict[str, Figure]:
        columns = zip(self.keys, np.transpose(self._each), strict=False)
        return {key: self._mean(column) for key, column in columns if not np.isnan(column).all()}

    @property
    def curves(self) -> dict[str, Curve]:
        return {"quality": (OVERLAPS, np.mean(self._each, axis=0)[len(self.keys) :])}

    def _measure(self, runs: Sequence[Run]) -> Floats:
        """The scores in the order of `keys`, and then the quality curve."""
        of_objects = np.ma.masked_invalid([np.mean(list(map(_vots_terms, each)), 0) for each in _by_target(runs)])
        terms: Floats = of_objects.mean(axis=0).filled(np.nan)
        return terms


class DavisScores(Scores[Floats]):
    """Every object counts the same. A sequence's first and last frames are left out."""

    keys = ("j_and_f", "j", "f")

    @property
    def figures(self) -> dict[str, Figure]:
        j, f = np.transpose([objects.mean(axis=0) for objects in self._each])
        counts = [len(objects) for objects in self._each]
        return {key: self._mean(column, counts) for key, column in zip(self.keys, [(j + f) / 2, j, f], strict=True)}

    def _measure(self, runs: Sequence[Run]) -> Floats:
        """J and F of each object."""
        return np.array([np.mean([_j_and_f(run) for run in repeats], axis=0) for repeats in _by_target(runs)])


def _by_target(runs: Sequence[Run]) -> Iterable[list[Run]]:
    groups = defaultdict(list)
    for run in runs:
        groups[run.target].append(run)
    return groups.values()


def _vots_terms(run: Run) -> list[float]:
    """A frame on which the target is absent has an overlap of 1 if the tracker's region is empty too."""
    annotated = np.array([not (isinstance(truth, Special) and truth.code == 0) for truth in run.truth])
    overlaps, visible = run.raw_overlaps[annotated], run.visible[annotated]
    empty = np.array([region.is_empty() for region in run.regions])[annotated]
    found = overlaps[visible & (overlaps > 0)]
    starts = annotated[run.starts].sum()  # which the toolkit counts in accuracy too, with no overlap
    missed, shown = visible & (overlaps == 0), visible.sum() or np.nan
    return [
        overlaps.mean(),
        found.sum() / max(len(found) + starts, 1),
        len(found) / shown,
        np.sum(missed & empty) / shown,
        np.sum(missed & ~empty) / shown,
        empty[~visible].mean() if np.sum(~visible) > _FEWEST_ABSENT else np.nan,
        *(np.mean(overlaps > threshold if threshold < 1 else overlaps == 1) for threshold in OVERLAPS),
    ]


def _j_and_f(run: Run) -> Floats:
    assert run.size
    frames = range(1, max(len(run) - 1, 2))
    pairs = ((pixels_of(run.regions[frame], run.size), pixels_of(run.truth[frame], run.size)) for frame in frames)
    means: Floats = np.mean([(region_similarity(*pair), contour_accuracy(*pair)) for pair in pairs], axis=0)
    return means
