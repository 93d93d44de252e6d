"""What CUDA adds to a runtime: a stream for each tracker, and stages that are replayed as graphs."""

import gc
import logging
import os
import threading
import weakref
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, Generic, TypeVar

import torch
from numpy.typing import NDArray
from torch import Tensor

Result = TypeVar("Result")

STREAMS_IN_POOL = 32  # torch deals them out in turn, so two objects may stand for one stream

# A recording would take in another thread's work on the same stream.
_STREAM_LOCKS: defaultdict[int, threading.RLock] = defaultdict(threading.RLock)
_RECORDING = threading.Lock()
_GRAPHS: dict[int, list[torch.cuda.CUDAGraph]] = {}  # by stream, those of the one lane that may record on it


class Lane:
    """A tracker's stream, and the graphs that were recorded on it.

    Freeing a graph frees the cuBLAS workspace that every graph of its stream points to (pytorch#193402). So a stream
    has the graphs of one lane only, and they are freed together. A lane that finds no such stream records nothing.
    """

    def __init__(self, device: torch.device) -> None:
        self.stream = torch.cuda.Stream(device)
        self.graphs: list[torch.cuda.CUDAGraph] | None = None
        if os.environ.get("TRACKER_GRAPHS", "").lower() not in ("0", "false", "off") and not self._claim(device):
            gc.collect()  # trackers that are no longer used may hold the streams
            self._claim(device)

    @contextmanager
    def active(self) -> Iterator[None]:
        with _STREAM_LOCKS[self.stream.cuda_stream], torch.cuda.stream(self.stream), _WITHOUT_TF32.held():
            yield

    def _claim(self, device: torch.device) -> bool:
        graphs: list[torch.cuda.CUDAGraph] = []
        for _ in range(STREAMS_IN_POOL):
            if _GRAPHS.setdefault(self.stream.cuda_stream, graphs) is graphs:
                self.graphs = graphs
                weakref.finalize(self, _release, self.stream.cuda_stream)
                return True
            self.stream = torch.cuda.Stream(device)
        return False


def _release(stream: int) -> None:
    while _GRAPHS[stream]:
        _GRAPHS[stream].pop().reset()
    del _GRAPHS[stream]


class GraphStage(Generic[Result]):
    """Runs plainly the first time, which warms the libraries up, is recorded the second, and is replayed from then."""

    preparations = 0  # the first calls and recordings of all stages so far, which a timing leaves out

    def __init__(self, function: Callable[..., Result], lane: Lane) -> None:
        self._function = function
        self._lane = lane
        self._may_record = True
        self._pinned: list[Tensor] = []
        self._warm_thread: threading.Thread | None = None
        self._graph: torch.cuda.CUDAGraph | None = None
        self._finished = torch.cuda.Event()

    def __call__(self, *arrays: NDArray[Any]) -> Result:
        if not self._pinned:
            GraphStage.preparations += 1
            self._pinned = [torch.tensor(array).pin_memory() for array in arrays]
        self._finished.synchronize()  # the previous call may not have read its inputs yet
        for pinned, array in zip(self._pinned, arrays, strict=True):
            pinned.numpy()[...] = array
        if self._may_record and self._lane.graphs is not None and self._warm_thread is threading.current_thread():
            GraphStage.preparations += 1
            self._may_record = False
            self._graph = self._record(self._lane.graphs)
        if self._graph is None:
            self._run()
            self._warm_thread = threading.current_thread()  # cuBLAS and cuDNN start once for each thread
        else:
            self._graph.replay()
        self._finished.record(self._lane.stream)
        return self._result

    def _run(self) -> None:
        device = self._lane.stream.device
        self._result = self._function(*(tensor.to(device, non_blocking=True) for tensor in self._pinned))

    def _record(self, graphs: list[torch.cuda.CUDAGraph]) -> torch.cuda.CUDAGraph | None:
        """A recording runs no kernel, so one that fails leaves the tracker's state as it was."""
        graphs.append(graph := torch.cuda.CUDAGraph())
        try:
            with _RECORDING, _collector_paused():
                graph.capture_begin(capture_error_mode="thread_local")
                try:
                    self._run()
                finally:
                    graph.capture_end()
        except RuntimeError as error:
            reason = str(error).partition("\n")[0]
            logging.getLogger("trackers").warning("A step runs without a CUDA graph, and so more slowly: %s", reason)
            return None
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


class _WithoutTF32:
    """torch lets float32 products round to 10 bits. Its switches are global, so the last tracker out restores them."""

    def __init__(self) -> None:
        self._switches: list[Any] = [torch.backends.cuda.matmul, torch.backends.cudnn.conv]  # type: ignore[attr-defined]
        self._lock = threading.Lock()
        self._holders = 0

    @contextmanager
    def held(self) -> Iterator[None]:
        with self._lock:
            if not self._holders:
                self._callers = [switch.fp32_precision for switch in self._switches]
                self._set(["ieee", "ieee"])
            self._holders += 1
        try:
            yield
        finally:
            with self._lock:
                self._holders -= 1
                if not self._holders:
                    self._set(self._callers)

    def _set(self, values: list[str]) -> None:
        for switch, value in zip(self._switches, values, strict=True):
            switch.fp32_precision = value


_WITHOUT_TF32 = _WithoutTF32()
