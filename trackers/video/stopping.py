"""Ctrl-C, `kill` and a hang-up, put off until the frame in hand is written."""

import signal
from collections.abc import Iterable, Iterator
from types import FrameType
from typing import Self, TypeVar

Item = TypeVar("Item")


class Stop:
    """Until the first item of `frames` there is nothing to keep, so a signal interrupts at once. So does a second."""

    def __init__(self) -> None:
        self.requested = self._deferring = False

    def __enter__(self) -> Self:
        numbers = [signal.SIGINT, signal.SIGTERM]
        if hasattr(signal, "SIGHUP") and signal.getsignal(signal.SIGHUP) is not signal.SIG_IGN:  # as under nohup
            numbers.append(signal.SIGHUP)
        self._previous = {number: signal.signal(number, self._request) for number in numbers}
        return self

    def __exit__(self, *_: object) -> None:
        for number, handler in self._previous.items():
            signal.signal(number, handler)

    def frames(self, frames: Iterable[Item]) -> Iterator[Item]:
        for frame in frames:
            self._deferring = True
            yield frame
            if self.requested:
                return

    def check(self) -> None:
        if self.requested:
            raise KeyboardInterrupt

    def _request(self, number: int, frame: FrameType | None) -> None:
        insists = self.requested and number in (signal.SIGINT, signal.SIGTERM)  # a closing terminal hangs up twice
        if insists or not self._deferring:
            raise KeyboardInterrupt
        self.requested = True
