"""One code path for CPU and CUDA: a tracker writes its steps as functions of tensors, and runs them as stages."""

import gc
import threading
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, Generic, TypeVar

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from trackers.interface import SetupError

Array = NDArray[Any]
Result = TypeVar("Result")

# torch deals CUDA streams out of a small pool, and a recording would take in another thread's work on the same stream.
_STREAM_LOCKS: defaultdict[int, threading.Lock] = defaultdict(threading.Lock)
_RECORDING = threading.Lock()


class Runtime:
    """The device that one tracker runs on."""

    def __init__(self, device: str) -> None:
        self.device = _usable_device(device)
        self._stream = torch.cuda.Stream(self.device) if self.device.type == "cuda" else None

    @contextmanager
    def active(self) -> Iterator[None]:
        """The scope of all tensor work: apart from the caller's gradient mode, autocast and CUDA stream."""
        with torch.inference_mode(), torch.autocast(self.device.type, enabled=False):
            if self._stream is None:
                yield
            else:
                with _STREAM_LOCKS[self._stream.cuda_stream], torch.cuda.stream(self._stream):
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
        if self._stream is None:
            return lambda *arrays: function(*map(torch.from_numpy, arrays))
        return _GraphStage(function, self._stream)


def to_numpy(tensor: Tensor) -> Array:
    """Read a result back, which is the one place where the host waits for the device."""
    return tensor.cpu().numpy()


class _GraphStage(Generic[Result]):
    """Runs plainly the first time, which warms the libraries up, is recorded the second, and is replayed from then."""

    def __init__(self, function: Callable[..., Result], stream: torch.cuda.Stream) -> None:
        self._function = function
        self._stream = stream
        self._pinned: list[Tensor] = []
        self._warm_thread: threading.Thread | None = None
        self._graph: torch.cuda.CUDAGraph | None = None
        self._finished = torch.cuda.Event()

    def __call__(self, *arrays: Array) -> Result:
        if not self._pinned:
            self._pinned = [torch.tensor(array).pin_memory() for array in arrays]
        self._finished.synchronize()  # the previous call may not have read its inputs yet
        for pinned, array in zip(self._pinned, arrays, strict=True):
            pinned.numpy()[...] = array
        if self._graph is None and self._warm_thread is threading.current_thread():
            self._graph = self._record()
        if self._graph is None:
            self._run()
            self._warm_thread = threading.current_thread()  # cuBLAS and cuDNN start once for each thread
        else:
            self._graph.replay()
        self._finished.record(self._stream)
        return self._result

    def _run(self) -> None:
        self._result = self._function(*(tensor.to(self._stream.device, non_blocking=True) for tensor in self._pinned))

    def _record(self) -> torch.cuda.CUDAGraph:
        graph = torch.cuda.CUDAGraph()
        with _RECORDING, _collector_paused():
            graph.capture_begin(capture_error_mode="thread_local")
            try:
                self._run()
            finally:
                graph.capture_end()
        return graph


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Collecting an old tracker would free its graphs, which CUDA forbids during a recording."""
    enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if enabled:
            gc.enable()


def _usable_device(name: str) -> torch.device:
    if name == "auto":
        name = "cuda" if torch.cuda.is_available() else "cpu"
    kind, _, number = str(name).partition(":")
    if name == "cpu":
        return torch.device("cpu")
    if kind != "cuda" or not (number or "0").isdecimal():
        raise ValueError(f"unknown device {name!r}: use auto, cpu, cuda or cuda:N")
    if int(number or 0) >= (count := torch.cuda.device_count() if torch.cuda.is_available() else 0):
        raise SetupError(f"the device {name} is not available, as torch finds {count} CUDA GPUs: use the device cpu")
    return torch.device("cuda", int(number) if number else torch.cuda.current_device())
