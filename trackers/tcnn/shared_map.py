"""Features from one forward pass a frame: every box pools its own from the same maps."""

from abc import ABC, abstractmethod
from collections.abc import Callable

import numpy as np
from torch import Tensor

from trackers.geometry import Box
from trackers.imaging import crop
from trackers.interface import Frame
from trackers.runtime import Result, Runtime

NORM = 10.0  # of a descriptor
GRID = 3  # bins a side, in a descriptor
LAYOUT_GRID, LAYOUT_CONTEXT = 5, 1.15


class SharedMap(ABC):
    size: int
    layout_size: int

    def __init__(self, runtime: Runtime, input_size: int) -> None:
        self._runtime, self._input_size = runtime, input_size
        self._look = runtime.stage(lambda patch: self._keep(self._layers(patch)))
        self._origin = runtime.zeros(self.size)
        places = np.linspace(0.1, 0.9, 12)
        self._everywhere = runtime.tensor(np.array([(x, y, 0.28, 0.28) for x in places for y in places]))

    def start(self, frame: Frame, region: Box) -> None:
        """Fit the maps to the target, and centre the descriptors."""
        self._keep(self._fit(self._runtime.tensor(crop(frame, region, self._input_size))))
        self._origin.copy_(self._pooled(self._everywhere).mean(0))

    def look(self, frame: Frame, region: Box) -> None:
        self._look(crop(frame, region, self._input_size))

    def descriptors(self, boxes: Tensor) -> Tensor:
        return self._pooled(boxes).sub_(self._origin)

    def stage(self, function: Callable[..., Result]) -> Callable[..., Result]:
        return self._runtime.stage(function)

    @abstractmethod
    def layouts(self, boxes: Tensor) -> Tensor: ...

    @abstractmethod
    def _layers(self, patch: Tensor) -> list[Tensor]:
        """The frozen layers' features, each as a row for each cell."""

    @abstractmethod
    def _fit(self, patch: Tensor) -> list[Tensor]:
        """Adapt to the target in the middle of this patch, and return its `_layers`."""

    @abstractmethod
    def _keep(self, layers: list[Tensor]) -> None:
        """Write the maps that boxes pool from."""

    @abstractmethod
    def _pooled(self, boxes: Tensor) -> Tensor:
        """The descriptors before they are centred."""
