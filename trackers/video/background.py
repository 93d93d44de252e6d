"""Decoding and encoding beside the tracking. FFmpeg and OpenCV release the GIL, so threads are enough."""

from collections import deque
from collections.abc import Callable, Generator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from typing import TypeVar

DEPTH = 4  # frames in waiting, which even out the slow ones

Item = TypeVar("Item")


def read_ahead(items: Generator[Item, None, None]) -> Generator[Item, None, None]:
    """The same items, and any error in its place among them."""
    with closing(items), ThreadPoolExecutor(1) as thread:
        item = next(items, None)  # it may be far into the video, and only this thread can be interrupted
        waiting = deque(thread.submit(next, items, None) for _ in range(DEPTH))
        while item is not None:
            yield item
            item = waiting.popleft().result()
            waiting.append(thread.submit(next, items, None))


class WriteBehind:
    """Runs tasks in order. A task's error is raised by a later call."""

    def __init__(self) -> None:
        self._thread = ThreadPoolExecutor(1)
        self._waiting: deque[Future[None]] = deque()

    def submit(self, task: Callable[[], None]) -> None:
        while len(self._waiting) >= DEPTH:
            self._waiting.popleft().result()
        self._waiting.append(self._thread.submit(_after, self._waiting[-1] if self._waiting else None, task))

    def close(self) -> None:
        self._thread.shutdown()
        for future in self._waiting:
            future.result()


def _after(previous: Future[None] | None, task: Callable[[], None]) -> None:
    if previous:
        previous.result()  # nothing more is written after a failure
    task()
