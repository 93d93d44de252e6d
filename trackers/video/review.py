"""Watching a run and correcting it: pause, step back, draw again, go on."""

from __future__ import annotations

import math
import time
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from trackers.geometry import Box, Point
from trackers.video.following import Target, TrackedFrame, Tracking
from trackers.video.gestures import Click, Drag, Gesture, Key, Pick, Press
from trackers.video.painter import Painter
from trackers.video.prompts import Prompt, identities, next_name
from trackers.video.sources import Camera
from trackers.video.stopping import Stop

if TYPE_CHECKING:
    from trackers.video.window import Window

HELD_FRAMES, HELD_BYTES = 1000, 1 << 30  # how far one can step back
LEAP = 10  # frames, with Shift
POLL_SECONDS = 0.01
LONGEST_WAIT = 1.0  # seconds; a pause in the recording is not sat through

OPENING = "Drag a box round each target. Enter: start, Backspace: undo, Esc: cancel"
PLAYING = "vot-trackers (Space: pause, Esc: stop)"
PAUSED = "vot-trackers (Space: go on, Esc: stop)"
KEYS = "Arrows: step. Tab, right click: other target. N: new target. Delete: it ends here. Backspace: undo."


class Before(NamedTuple):
    """What a drawing has replaced."""

    targets: dict[str, Target]
    frame: TrackedFrame
    selected: str | None


class Review:
    """Frames are held back from the outputs for as long as the user can step back to them.

    A drawing starts its target's tracker afresh, since the old one has learnt from frames that now lie ahead.
    """

    def __init__(
        self, tracking: Tracking, window: Window, painter: Painter, stop: Stop, save: Callable[[list[Prompt]], None]
    ) -> None:
        self._tracking, self._window, self._painter, self._stop, self._save = tracking, window, painter, stop, save
        self._coming = stop.frames(tracking)
        self._held: deque[TrackedFrame] = deque()
        self._cursor = -1
        self._drawn: list[Before] = []  # in the frame on show
        self._selected = next(iter(tracking.targets), None)  # None: the next drawing is a new target
        self._opening = not tracking.targets
        self._playing = not self._opening
        self._live = self._opening and isinstance(tracking.source, Camera) and tracking.start == 0
        self._dismissed = False
        self._notice = ""

    def frames(self, watch: bool) -> Iterator[TrackedFrame]:
        """Each frame once it is final. Unless the user is to `watch`, the window closes when the targets are drawn."""
        try:
            yield from self._interact(watch)
        except (ValueError, OSError):
            yield from self._release()
            raise
        if watch or self._stop.requested:
            yield from self._release()
        else:
            while self._held:
                yield self._tracking.revise(self._held.popleft())
            yield from self._coming

    def draw_targets(self) -> None:
        """Only let the user add the first targets."""
        deque(self._interact(watch=False), maxlen=0)

    def _interact(self, watch: bool) -> Iterator[TrackedFrame]:
        if not self._forward():
            return
        while not (self._dismissed or self._stop.requested):
            shown, shown_at = self._held[self._cursor], time.monotonic()
            self._display()
            self._wait(0.0 if self._playing or self._live else math.inf)
            if self._live and isinstance(camera := self._tracking.source, Camera):
                self._held[0] = replace(shown, image=camera.retake_first())
            if not (watch or self._opening):
                break
            if self._playing and not self._dismissed:
                self._playing = self._forward()
                if not (self._playing or self._opening):
                    break
                self._pace(shown, shown_at)
            while self._cursor > 0 and len(self._held) > self._capacity():
                self._cursor -= 1
                yield self._held.popleft()
        if self._opening and not self._stop.requested:
            self._held.clear()
            raise ValueError("no target was selected")
        self._keep_drawings()
        self._window.hide()

    def _release(self) -> Iterator[TrackedFrame]:
        """The held frames, up to the first that a correction has yet to reach."""
        while self._held and not self._tracking.needs_revising(self._held[0]):
            yield self._held.popleft()

    def _capacity(self) -> int:
        if isinstance(self._tracking.source, Camera):
            return 1  # whoever reads a camera's boxes wants them now
        frame = self._held[-1]
        masks = sum(estimate.mask.nbytes for estimate in frame.estimates.values() if estimate.mask is not None)
        return min(HELD_FRAMES, HELD_BYTES // (frame.image.nbytes + masks))

    def _forward(self) -> bool:
        self._keep_drawings()
        if self._cursor + 1 < len(self._held):
            self._held[self._cursor + 1] = self._tracking.revise(self._held[self._cursor + 1])
        elif frame := next(self._coming, None):
            self._held.append(frame)
        else:
            return False
        self._cursor += 1
        return True

    def _keep_drawings(self) -> None:
        if self._drawn:
            self._drawn.clear()
            self._save(self._tracking.prompts)

    def _display(self) -> None:
        frame = self._held[self._cursor]
        text = f"Frame {frame.number}, {frame.time:.2f} s. "
        if not self._playing:
            aim = "starts a new target" if self._selected is None else f"corrects target {self._selected}"
            text += f"{self._notice or f'A drag {aim}.'}\n{OPENING + '. Arrows: step' if self._opening else KEYS}"
        title = OPENING if self._opening else PLAYING if self._playing else PAUSED
        self._window.display(self._painter.paint(frame, identities(self._tracking.targets)), title, text)

    def _wait(self, seconds: float) -> None:
        """Obey the user's next gesture, if one comes in this time."""
        deadline = time.monotonic() + seconds
        while (gesture := self._window.gesture()) is None:
            if self._stop.requested or time.monotonic() >= deadline:
                return
            time.sleep(POLL_SECONDS)
        self._notice, self._live = "", False
        self._obey(gesture)

    def _pace(self, shown: TrackedFrame, shown_at: float) -> None:
        gap = min(self._held[self._cursor].time - shown.time, LONGEST_WAIT)
        time.sleep(max(0.0, shown_at + gap - time.monotonic()))

    def _obey(self, gesture: Gesture) -> None:
        image = self._held[self._cursor].image
        zoom = self._painter.zoom(image)
        match gesture:
            case Key("Escape" | "q"):
                self._dismissed = True
            case Key("space" | "Return" | "KP_Enter" as name):
                self._play(name)
            case Key("Left" | "Right" as name, shift):
                self._step((1 if name == "Right" else -1) * (LEAP if shift else 1))
            case Key("Tab") if names := list(self._tracking.targets):
                self._selected = names[(names.index(self._selected) + 1) % len(names) if self._selected else 0]
            case Key("n" | "N"):
                self._playing, self._selected = False, None
            case Key("Delete") if self._selected and not self._playing:
                self._draw()
            case Key("BackSpace") if self._drawn:
                self._tracking.targets, self._held[self._cursor], self._selected = self._drawn.pop()
            case Press():
                self._playing = False
            case Drag(box):
                inside = Box(*(value / zoom for value in box)).intersection(Box(0, 0, image.shape[1], image.shape[0]))
                self._draw(box=Box(*(round(float(value), 2) for value in inside)))
            case Click((x, y)):
                self._draw(point=(round(x / zoom, 2), round(y / zoom, 2)))
            case Pick((x, y)) if found := self._held[self._cursor].estimates:
                self._playing = False
                self._selected = min(found, key=lambda name: math.dist(found[name].box.centre, (x / zoom, y / zoom)))

    def _play(self, key: str) -> None:
        if self._opening and self._tracking.targets:
            self._opening, self._playing, self._selected = False, True, next(iter(self._tracking.targets))
        elif not self._opening or key == "space":  # a target may come later
            self._playing = not self._playing

    def _step(self, count: int) -> None:
        self._playing = False
        if count < 0 < self._cursor:
            self._keep_drawings()
        if self._cursor + count < 0:
            self._notice = "This is as far back as you can go."
        for _ in range(count):
            self._forward()
        self._cursor = max(0, self._cursor + min(count, 0))

    def _draw(self, box: Box | None = None, point: Point | None = None) -> None:
        before = Before(self._tracking.targets, self._held[self._cursor], self._selected)
        name = self._selected or next_name(before.targets)
        try:
            self._tracking.amend(Prompt(before.frame.number, name, box, point=point, fresh=name in before.targets))
            self._held[self._cursor] = self._tracking.revise(before.frame)
        except ValueError as error:
            self._tracking.targets, self._notice = before.targets, str(error)
        else:
            self._drawn.append(before)
            self._selected = None if self._opening else name
