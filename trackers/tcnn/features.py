"""What TCNN asks of its frozen layers. Boxes lie in the search region, which runs from 0 to 1."""

from collections.abc import Callable
from typing import Protocol

from torch import Tensor

from trackers.geometry import Box
from trackers.interface import Frame
from trackers.runtime import Result


class Features(Protocol):
    size: int  # of a descriptor
    layout_size: int

    def start(self, frame: Frame, region: Box) -> None:
        """Look at a new target's first search region."""

    def look(self, frame: Frame, region: Box) -> None:
        """Look at a search region; boxes lie in it from now on."""

    def descriptors(self, boxes: Tensor) -> Tensor:
        """What the heads score."""

    def layouts(self, boxes: Tensor) -> Tensor:
        """What box regression reads: features that keep their place in the box."""

    def stage(self, function: Callable[..., Result]) -> Callable[..., Result]:
        """`Runtime.stage`, for a function that reads these features."""
