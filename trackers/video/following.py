"""Following prompted targets through a source: `trackers.track`."""

from __future__ import annotations

from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, field
from datetime import timedelta
from functools import partial
from numbers import Integral
from pathlib import Path
from typing import Any

from trackers.explanations import Explanation
from trackers.geometry import Box
from trackers.interface import Estimate, Tracker
from trackers.registry import DEFAULT_TRACKER, create
from trackers.video.background import read_ahead
from trackers.video.frames import Frames, NumberedFrame, Source
from trackers.video.progress import with_progress
from trackers.video.prompt_files import read_prompts
from trackers.video.prompts import Prompt, by_target
from trackers.video.sources import Camera, open_source
from trackers.video.stack import EstimateStack
from trackers.video.times import TOLERANCE, Moment, parse_moment


@dataclass(frozen=True, eq=False)
class TrackedFrame(NumberedFrame):
    estimates: dict[str, Estimate]  # by name, for the targets that have started and not ended
    prompted_at: dict[str, int] = field(default_factory=dict, repr=False)  # the frame of each one's latest prompt
    explanations: dict[str, Explanation | None] = field(default_factory=dict, repr=False)


def track(
    source: str | Path | int | Source,
    prompts: str | Path | Iterable[Prompt],
    tracker: str | Callable[..., Tracker] = DEFAULT_TRACKER,
    *,
    start: Moment | str = 0,
    end: Moment | str | None = None,
    both_ways: bool = False,
    fps: float | None = None,
    explain: bool = False,
    progress: bool = False,
    **options: Any,
) -> Tracking:
    """Each frame from `start` to `end`, in order, with its estimates.

    `prompts` may be a CSV file. Each target gets its own tracker: `create(tracker, **options)`, or
    `tracker(**options)`. `progress` shows a bar for the way back of `both_ways`, which comes before the first frame.
    """
    opened = source if isinstance(source, Source) else open_source(source, fps)
    return Tracking(
        opened,
        read_prompts(Path(prompts)) if isinstance(prompts, str | Path) else prompts,
        partial(create, tracker, **options) if isinstance(tracker, str) else partial(tracker, **options),
        start=first_frame(opened, _moment(start)),
        end=None if end is None else _moment(end),
        both_ways=both_ways,
        explain=explain,
        progress=progress,
    )


def first_frame(source: Source, start: Moment) -> int:
    number = start if isinstance(start, int) else source.number_at(start.total_seconds())
    if source.lacks(number):
        place = f"{start} (the first is 0)" if isinstance(start, int) else f"at {start.total_seconds():g} s"
        raise ValueError(f"{source.name} has no frame {place}")
    return number


class Target:
    """One object: its prompts, and the tracker that obeys them."""

    def __init__(self, prompts: dict[int, Prompt], make_tracker: Callable[[], Tracker], upcoming: int) -> None:
        self.prompts = prompts
        self.first = prompts[min(prompts)]
        self.upcoming = upcoming  # the next frame that it has to see
        self.prompted_at = upcoming
        self.tracker: Tracker | None = None
        self._make_tracker = make_tracker

    def step(self, frame: NumberedFrame) -> Estimate | None:
        self.upcoming = frame.number + 1
        if (prompt := self.prompts.get(frame.number)) is None:
            try:
                return self.tracker.update(frame.image) if self.tracker else None
            except ValueError as error:
                raise ValueError(f"frame {frame.number}: {error}") from error
        self.prompted_at = frame.number
        if prompt.ends:
            self.tracker = None
            return None
        if self.tracker and not prompt.fresh:
            learn = self.tracker.correct
        else:
            self.tracker = self._make_tracker()
            learn = self.tracker.init
        with prompt.blamed():
            return learn(frame.image, prompt.box, mask=prompt.mask, point=prompt.point)


class Tracking(Iterator[TrackedFrame]):
    """One run. Frames are read and tracked as they are asked for."""

    def __init__(
        self,
        source: Source,
        prompts: Iterable[Prompt],
        make_tracker: Callable[[], Tracker],
        *,
        start: int,
        end: Moment | None,
        both_ways: bool,
        explain: bool,
        progress: bool,
    ) -> None:
        self.source, self.start, self._end = source, start, end
        self._explain, self._progress = explain, progress
        self._bounds: Box | None = None
        self.targets = {
            # A target that is under way at the start is taken up at its latest prompt before.
            name: Target(own, self._new_tracker, max((at for at in own if at <= start), default=start))
            for name, own in by_target(prompts).items()
        }
        self._check_reached(source.lacks)
        # Load the network now, for a camera's target would not wait for it, and hold it between targets.
        self._make_tracker, self._first_tracker = make_tracker, make_tracker()
        self._unused = [self._first_tracker]
        self._frames = self._run(both_ways)

    def __next__(self) -> TrackedFrame:
        return next(self._frames)

    def close(self) -> None:
        self._frames.close()

    @property
    def prompts(self) -> list[Prompt]:
        return [target.prompts[at] for target in self.targets.values() for at in sorted(target.prompts)]

    @property
    def length(self) -> int | None:
        """The number of frames to expect, which for a video is an estimate."""
        end = round(self._end.total_seconds() * self.source.rate) if isinstance(self._end, timedelta) else self._end
        stops = [stop for stop in (self.source.length, None if end is None else end + 1) if stop is not None]
        return max(1, min(stops) - self.start) if stops else None

    def amend(self, prompt: Prompt) -> None:
        """Add a fresh start or an end in a frame that has passed. The frames from there on then need `revise`."""
        assert self._bounds
        prompt.check(self._bounds)
        earlier = self.targets[prompt.target].prompts if prompt.target in self.targets else {}
        own = by_target((earlier | {prompt.frame: prompt}).values())[prompt.target]
        self.targets = self.targets | {prompt.target: Target(own, self._new_tracker, prompt.frame)}

    def needs_revising(self, frame: NumberedFrame) -> bool:
        return any(target.upcoming <= frame.number for target in self.targets.values())

    def revise(self, frame: TrackedFrame) -> TrackedFrame:
        """The frame with new estimates from the targets that have yet to see it."""
        estimates, prompted_at, explanations = {}, dict(frame.prompted_at), dict(frame.explanations)
        for name, target in self.targets.items():
            estimate = frame.estimates.get(name)
            if target.upcoming <= frame.number:
                found = target.step(frame)
                estimate = found if frame.number >= target.first.frame else estimate  # or it is from the way back
                if target.tracker:
                    prompted_at[name] = target.prompted_at
                if self._explain:
                    explanations[name] = target.tracker.explain() if target.tracker else None
            if estimate:
                estimates[name] = estimate
        return TrackedFrame(frame.number, frame.time, frame.image, estimates, prompted_at, explanations)

    def _run(self, both_ways: bool) -> Generator[TrackedFrame, None, None]:
        begin = min((target.upcoming for target in self.targets.values()), default=self.start)
        last = -1
        with closing(EstimateStack()) as early:
            if both_ways:
                self._track_back(early)
            with closing(self._checked(self.source.frames(begin))) as frames:
                for frame in frames:
                    if isinstance(self._end, timedelta) and frame.time > self._end.total_seconds() + TOLERANCE:
                        return
                    wanted, last = frame.number >= self.start, frame.number
                    if isinstance(self._end, int) and last > self._end:
                        return
                    tracked = self.revise(TrackedFrame(last, frame.time, frame.image, early.pop() if wanted else {}))
                    if wanted:
                        yield tracked
                    if last == self._end:  # a fault in the next frame is no concern of this run
                        return
        first_frame(self.source, self.start)  # the video may be shorter than its header said
        self._check_reached(lambda number: number > last)

    def _track_back(self, early: EstimateStack) -> None:
        late = [target.first for target in self.targets.values() if target.first.frame > self.start]
        if not late:
            return
        targets = {first.target: Target({first.frame: first}, self._new_tracker, first.frame) for first in late}
        last = max(first.frame for first in late)
        with (
            closing(self._checked(self.source.backwards(last, self.start))) as frames,
            closing(with_progress(frames, last + 1 - self.start, self._progress, "Tracking back")) as counted,
        ):
            for frame in counted:
                estimates = {name: target.step(frame) for name, target in targets.items()}
                early.push({name: estimate for name, estimate in estimates.items() if estimate})

    def _checked(self, frames: Frames) -> Frames:
        """The frames, once every prompt fits the first, and as long as they keep its size."""
        with closing(frames if isinstance(self.source, Camera) else read_ahead(frames)) as frames:
            for frame in frames:
                height, width = frame.image.shape[:2]
                if self._bounds is None:
                    self._bounds = Box(0, 0, width, height)
                    for prompt in self.prompts:
                        prompt.check(self._bounds)
                elif (width, height) != self._bounds[2:]:
                    sizes = f"{width} x {height}, but the first was {self._bounds.w} x {self._bounds.h}"
                    raise ValueError(f"frame {frame.number}: the frame's size is {sizes}")
                yield frame

    def _check_reached(self, is_missing: Callable[[int], bool]) -> None:
        for prompt in sorted(self.prompts, key=lambda prompt: -prompt.frame):  # one pass through a video answers all
            with prompt.blamed():
                if not prompt.ends and is_missing(prompt.frame):
                    raise ValueError(f"{self.source.name} has no frame {prompt.frame} (the first is 0)")

    def _new_tracker(self) -> Tracker:
        return self._unused.pop() if self._unused else self._make_tracker()


def _moment(value: Moment | str) -> Moment:
    if isinstance(value, timedelta):
        return value
    if not isinstance(value, str | Integral):
        raise ValueError(f"{value!r} is not a frame's number: write a time as '12.5s' or '1:30'")
    return parse_moment(str(value))
