"""Trackers that say how long each update took: ours in this process, OpenCV's in one of their own."""

import pickle
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Protocol

from trackers import Box, Estimate, Tracker
from trackers.cues import Cue
from trackers.interface import Frame
from vot_wrappers.errors import CommandError

PEERS = {"CSRT": "HOG + colour names", "KCF": "grey + colour names"}  # with the features of their defaults


class TimedTracker(Protocol):
    def init(self, frame: Frame, cue: Cue) -> None: ...

    def correct(self, frame: Frame, cue: Cue) -> None: ...

    def update(self, frame: Frame) -> tuple[Estimate, float | None]: ...


class InProcess:
    def __init__(self, tracker: Tracker, device: str) -> None:
        self._tracker = tracker
        self._gpu = device if device.startswith("cuda") else None

    def init(self, frame: Frame, cue: Cue) -> None:
        self._tracker.init(frame, cue.box if cue.mask is None else None, mask=cue.mask)

    def correct(self, frame: Frame, cue: Cue) -> None:
        self._tracker.correct(frame, cue.box if cue.mask is None else None, mask=cue.mask)

    def update(self, frame: Frame) -> tuple[Estimate, float | None]:
        """A frame has no time if the tracker prepared a CUDA graph in it, as it may do late for a rare step."""
        prepared, began = _preparations(), self._clock()
        estimate = self._tracker.update(frame)
        return estimate, self._clock() - began if _preparations() == prepared else None

    def _clock(self) -> float:
        """The time once the GPU has finished: a tracker may return while it is still learning."""
        if (torch := sys.modules.get("torch")) and torch.cuda.is_initialized():
            torch.cuda.synchronize(self._gpu)
        return time.perf_counter()


def _preparations() -> int:
    graphs = sys.modules.get("trackers.graphs")  # importing it would load torch for trackers that do without
    return graphs.GraphStage.preparations if graphs else 0


class Peer:
    """An OpenCV tracker in another interpreter. It times itself, so sending the frame is not counted."""

    def __init__(self, process: subprocess.Popen[bytes]) -> None:
        self._process = process

    def init(self, frame: Frame, cue: Cue) -> None:
        x, y, w, h = map(round, cue.required_box())  # OpenCV takes whole pixels
        self._ask(frame, (x, y, max(w, 1), max(h, 1)))

    correct = init

    def update(self, frame: Frame) -> tuple[Estimate, float]:
        return self._ask(frame, None)

    def _ask(self, frame: Frame, start: tuple[int, int, int, int] | None) -> tuple[Estimate, float]:
        requests, replies = self._process.stdin, self._process.stdout
        assert requests and replies
        try:
            pickle.dump((frame.shape, frame.tobytes(), start), requests)
            requests.flush()
            box, found, seconds = pickle.load(replies)
        except (BrokenPipeError, EOFError):
            raise CommandError("OpenCV's process ended; its own message is above") from None
        return Estimate(Box(*box), lost=not found), seconds


@contextmanager
def start_peer(name: str, python: Path) -> Iterator[Peer]:
    # -I keeps this environment's OpenCV, and the modules beside the script, off the peer's path.
    command = [str(python), "-I", str(Path(__file__).with_name("peer_server.py")), name]
    with suppress(BrokenPipeError), subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        yield Peer(process)
