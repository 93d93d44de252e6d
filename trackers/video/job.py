"""One run of `vot-trackers track`, from the source to the outputs."""

import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from trackers import Box, Estimate, Tracker
from trackers.video.outputs import BoxTable, check_outputs, open_render
from trackers.video.painter import Painter
from trackers.video.progress import Progress
from trackers.video.sources import Camera, NumberedFrame, Source, open_source
from trackers.video.stopping import stop_requests

if TYPE_CHECKING:
    from trackers.video.window import Window

Tracked = tuple[NumberedFrame, list[Estimate]]


@dataclass(frozen=True)
class Job:
    source: str
    boxes: Sequence[Box]  # none: the user draws them
    start: int
    end: int | None  # included
    output: Path | None  # None: standard output
    render: Path | None
    show: bool
    explain: bool
    tracker: str


def track(job: Job, create_tracker: Callable[[], Tracker]) -> None:
    source = open_source(job.source)
    check_outputs(source, job.output, job.render)
    with ExitStack() as stack:
        window = stack.enter_context(closing(_open_window(job))) if job.show or not job.boxes else None
        # Load the network before the start frame is taken: a camera's target would not wait for it.
        targets = [create_tracker()]

        frames = itertools.islice(source.frames(job.start), None if job.end is None else job.end - job.start + 1)
        first, boxes = next(frames, None), job.boxes
        if first is None:
            raise ValueError(f"{job.source} has no frame {job.start} (the first is 0)")
        if window and not boxes:
            image, boxes = window.select(first.image, source.snapshot if isinstance(source, Camera) else None)
            first = first._replace(image=image)
            if not job.show:
                window.hide()

        # No output is touched before every box is accepted.
        targets += [create_tracker() for _ in boxes[1:]]
        for tracker, box in zip(targets, boxes, strict=True):
            tracker.init(first.image, box)
        tracked = itertools.chain([(first, [Estimate(box) for box in boxes])], _follow(targets, frames))
        _deliver(job, source, targets, tracked, window if job.show else None)


def _open_window(job: Job) -> "Window":
    try:
        from trackers.video.window import Window  # some builds of Python have no Tk

        return Window()
    except (ImportError, OSError) as error:
        remedies = ["pass --box x,y,w,h"] * (not job.boxes) + ["use --render FILE instead of --show"] * job.show
        raise ValueError(f"cannot open a window ({error}): {' and '.join(remedies)}") from error


def _follow(targets: Sequence[Tracker], frames: Iterable[NumberedFrame]) -> Iterator[Tracked]:
    for frame in frames:
        try:
            estimates = [tracker.update(frame.image) for tracker in targets]
        except ValueError as error:
            raise ValueError(f"frame {frame.number}: {error}") from error
        yield frame, estimates


def _deliver(
    job: Job, source: Source, targets: Sequence[Tracker], tracked: Iterable[Tracked], window: "Window | None"
) -> None:
    """Write and show each frame as it is tracked. However this ends, the outputs are closed with what they have."""
    painter = Painter(job.tracker, targets if job.explain else [])
    destinations = [str(path) for path in (job.output or "standard output", job.render) if path]
    with ExitStack() as stack:
        stop = stack.enter_context(stop_requests())
        render = stack.enter_context(closing(open_render(job.render, source.rate))) if job.render else None
        table = stack.enter_context(closing(BoxTable(job.output)))
        progress = stack.enter_context(closing(Progress(job.start, _frame_count(job, source), destinations)))
        for frame, estimates in tracked:
            table.add(frame.number, estimates)
            if render or window:
                picture = painter.paint(frame, estimates)
                if render:
                    render.add(picture)
                if window:
                    window.play(picture, source.rate)
            progress.advance()
            if stop.is_set():
                raise KeyboardInterrupt
            if window and window.dismissed:
                break


def _frame_count(job: Job, source: Source) -> int | None:
    stops = [stop for stop in (source.length, None if job.end is None else job.end + 1) if stop is not None]
    return max(1, min(stops) - job.start) if stops else None
