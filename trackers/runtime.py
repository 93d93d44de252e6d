"""One code path for CPU and CUDA: a tracker writes its steps as functions of tensors, and runs them as stages."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from typing import Any, TypeVar

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from trackers.devices import usable_device
from trackers.graphs import GraphStage, Lane

Array = NDArray[Any]
Result = TypeVar("Result")


class Runtime:
    """The device that one tracker runs on."""

    def __init__(self, device: str) -> None:
        self.device = usable_device(device)
        self._lane = Lane(self.device) if self.device.type == "cuda" else None

    @contextmanager
    def active(self) -> Iterator[None]:
        """The scope of all tensor work: apart from the caller's gradient mode, autocast, TF32 and CUDA stream."""
        on_stream = self._lane.active() if self._lane else nullcontext()
        with torch.inference_mode(), torch.autocast(self.device.type, enabled=False), on_stream:
            yield

    def tensor(self, values: Array) -> Tensor:
        return torch.from_numpy(np.ascontiguousarray(values, dtype=np.float32)).to(self.device)

    def zeros(self, *shape: int, dtype: torch.dtype = torch.float32) -> Tensor:
        return torch.zeros(shape, dtype=dtype, device=self.device)

    def stage(self, function: Callable[..., Result]) -> Callable[..., Result]:
        """Make a function of tensors callable with numpy arrays.

        On CUDA it is replayed as a graph. So it must see the same shapes in every call, keep its state in tensors that
        it changes in place, and never wait for a value; and its result is good until its next call only.
        """
        if self._lane is None:
            return lambda *arrays: function(*map(torch.from_numpy, arrays))
        return GraphStage(function, self._lane)


def to_numpy(tensor: Tensor) -> Array:
    """Read a result back, which is the one place where the host waits for the device."""
    return tensor.cpu().numpy()
