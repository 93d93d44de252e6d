"""What the scores of all protocols share."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Sequence
from copy import copy
from typing import ClassVar, Generic, Self, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from vot_wrappers.scoring.figures import Figure, Floats
from vot_wrappers.scoring.runs import Run, Runs

Terms = TypeVar("Terms")
Curve = tuple[Floats, Floats]  # x and y


class Scores(ABC, Generic[Terms]):
    """A tracker's scores on some sequences. Runs are large, so each sequence's are reduced to terms at once."""

    keys: ClassVar[tuple[str, ...]]  # of the scores, with the one that ranks trackers first

    def __init__(self, runs: Runs | None = None) -> None:
        self._terms: dict[str, Terms] = {}
        self._timings: dict[str, tuple[int, float]] = {}
        for name, of_sequence in (runs or {}).items():
            self.add(name, of_sequence)

    def add(self, sequence: str, runs: Sequence[Run]) -> None:
        if not runs:
            raise ValueError(f"there are no runs on {sequence}")
        seconds = [time for run in runs for time in run.update_seconds]
        self._terms[sequence], self._timings[sequence] = self._measure(runs), (len(seconds), sum(seconds))

    def on(self, sequences: Collection[str]) -> Self:
        part = copy(self)
        part._terms = {name: self._terms[name] for name in sequences}
        part._timings = {name: self._timings[name] for name in sequences}
        return part

    @property
    def sequences(self) -> tuple[str, ...]:
        """In one fixed order, so that an interval does not depend on a list's order."""
        return tuple(sorted(self._terms))

    @property
    def fps(self) -> float | None:
        frames = sum(count for count, _ in self._timings.values())
        return frames / sum(seconds for _, seconds in self._timings.values()) if frames else None

    @property
    def figures(self) -> dict[str, Figure]:
        """The scores that these runs bear on."""
        return {key: figure for key in self.keys if (figure := getattr(self, key))}

    @property
    def curves(self) -> dict[str, Curve]:
        return {}

    @abstractmethod
    def _measure(self, runs: Sequence[Run]) -> Terms: ...

    @property
    def _each(self) -> list[Terms]:
        if not self._terms:
            raise ValueError("there are no sequences to score")
        return [self._terms[name] for name in self.sequences]

    def _mean(self, values: Iterable[ArrayLike], weights: ArrayLike = 1.0) -> Figure:
        """The weighted mean of one value a sequence. A NaN does not count."""
        column = np.array(list(values), np.float64)[:, None]
        counted = np.where(np.isnan(column), 0.0, np.reshape(weights, (-1, 1)))
        return Figure(self.sequences, np.nan_to_num(column) * counted, counted)
