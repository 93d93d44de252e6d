"""One run of `vot-trackers track`, from the source to the outputs."""

from __future__ import annotations

import itertools
import sys
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from trackers.geometry import Box, Point
from trackers.interface import Mask, Tracker
from trackers.video.following import Tracking, first_frame, track
from trackers.video.frames import Source
from trackers.video.outputs.delivery import Delivery, Destinations
from trackers.video.outputs.drawn import DrawnPrompts
from trackers.video.painter import Painter
from trackers.video.progress import with_progress
from trackers.video.prompt_files import read_masks, read_prompts
from trackers.video.prompts import Prompt, identities
from trackers.video.review import Review
from trackers.video.sources import open_source
from trackers.video.stopping import Stop
from trackers.video.times import Moment

if TYPE_CHECKING:
    from trackers.video.window import Window


@dataclass(frozen=True)
class Session:
    source: str
    fps: float | None
    cues: Sequence[Box | Point | Path]  # targets in the start frame; a path is a picture of masks
    prompts: Path | None  # with neither, the user draws
    start: Moment
    end: Moment | None  # included
    both_ways: bool
    destinations: Destinations
    save_prompts: Path | None
    show: bool
    explained: str | None  # the tracker's name, for --explain

    def run(self, make_tracker: Callable[[], Tracker]) -> None:
        source = open_source(self.source, self.fps)
        mask_files = [cue for cue in self.cues if isinstance(cue, Path)]
        self.destinations.check(source, [*mask_files, *filter(None, [self.prompts])])
        start = first_frame(source, self.start)
        prompts = self._start_prompts(start) + (read_prompts(self.prompts) if self.prompts else [])
        follow = partial(track, source, tracker=make_tracker, end=self.end, explain=bool(self.explained), progress=True)
        with ExitStack() as stack:
            window = stack.enter_context(closing(self._open_window(source))) if self.show or not prompts else None
            drawn = stack.enter_context(closing(DrawnPrompts(self.save_prompts, self.destinations, source, mask_files)))
            if self.both_ways and window and not prompts:
                source.backwards(0, 0)  # a camera refuses, before anything is drawn
                with closing(follow([], start=start)) as tracking, Stop() as stop:
                    Review(tracking, window, Painter(), stop, drawn.save).draw_targets()
                    stop.check()
                prompts, window = tracking.prompts, window if self.show else None
            if self.both_ways and (self.cues or not self.prompts):
                start = 0  # --start has named the frame of the targets
            with closing(follow(prompts, start=start, both_ways=self.both_ways)) as tracking:
                self._deliver(tracking, window, drawn)

    def _deliver(self, tracking: Tracking, window: Window | None, drawn: DrawnPrompts) -> None:
        with Stop() as stop, Delivery(self.destinations, tracking.source, Painter(self.explained)) as delivery:
            if window:
                frames = Review(tracking, window, Painter(self.explained), stop, drawn.save).frames(watch=self.show)
            else:
                frames = stop.frames(tracking)
            with closing(with_progress(frames, tracking.length, shown=not self.show)) as frames:
                for frame in frames:
                    delivery.add(frame, identities(tracking.targets))
            stop.check()
        if self.destinations.format_name == "mot" or self.destinations.masks:
            _name_identities(tracking)

    def _start_prompts(self, frame: int) -> list[Prompt]:
        """Targets are numbered from 0 in the order given, but those of an indexed picture keep their indices."""
        targets: list[tuple[str | None, Box | None, Mask | None, Point | None]] = []
        for cue in self.cues:
            if isinstance(cue, Path):
                targets += [(name, None, mask, None) for name, mask in read_masks(cue)]
            else:
                targets.append((None, cue, None, None) if isinstance(cue, Box) else (None, None, None, cue))
        indices = {name for name, *_ in targets}
        numbers = (name for name in map(str, itertools.count()) if name not in indices)
        prompts: dict[str, Prompt] = {}
        for index, box, mask, point in targets:
            name = index if index and index not in prompts else next(numbers)
            prompts[name] = Prompt(frame, name, box, mask=mask, point=point)
        return list(prompts.values())

    def _open_window(self, source: Source) -> Window:
        try:
            from trackers.video.window import Window  # some builds of Python have no Tk

            return Window(float(source.pixel_aspect))
        except (ImportError, OSError) as error:
            remedies = ["pass --box x,y,w,h"] * (not (self.cues or self.prompts))
            remedies += ["use --render FILE instead of --show"] * self.show
            raise ValueError(f"cannot open a window ({error}): {' and '.join(remedies)}") from error


def _name_identities(tracking: Tracking) -> None:
    ids = identities(tracking.targets)
    if any(name != str(number) for name, number in ids.items()):
        print("Ids: " + ", ".join(f"{number} is target {name}" for name, number in ids.items()), file=sys.stderr)
