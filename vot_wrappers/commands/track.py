"""Follow objects through a video file, a folder of images or a camera."""

import argparse
import os
import re
from pathlib import Path

import trackers
from trackers import Box
from vot_wrappers.datasets.annotations import upright
from vot_wrappers.errors import CommandError

DEFAULT_TRACKER = "WSJSSC_Plus"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    # Before Python 3.14, argparse takes the value in `--box -5,10,40,40` for an option.
    parser._negative_number_matcher = re.compile(r"-\.?\d")
    add = parser.add_argument
    add("source", metavar="SOURCE", help="a video file, a folder of images, or a camera's number such as 0")
    add(
        "--box",
        action="append",
        default=[],
        type=parse_box,
        metavar="X,Y,W,H",
        help="a target in the start frame, in pixels; repeat it for more targets, or leave it out to use the mouse",
    )
    add("--start", type=frame_number, default=0, metavar="N", help="the start frame; the source's first is 0")
    add("--end", type=frame_number, metavar="N", help="the last frame to track")
    add("--output", type=Path, metavar="CSV", help="where the boxes go (default: standard output)")
    add("--render", type=Path, metavar="FILE", help="draw the boxes into a video, or the last frame into a picture")
    add("--show", action="store_true", help="play the video while it is tracked")
    add("--explain", action="store_true", help="draw the tracker's evidence beside the video")
    add(
        "--tracker",
        default=DEFAULT_TRACKER,
        metavar="NAME",
        help=f"{', '.join(trackers.NAMES)} or module:Class (default: %(default)s)",
    )
    add("--set", action="append", default=[], metavar="NAME=VALUE", help="change one of the tracker's settings")
    add("--device", default="auto", help="auto, cpu, cuda or cuda:N (default: %(default)s)")
    add("--seed", type=int, default=0, help="for a tracker that draws random samples (default: %(default)s)")


def run(args: argparse.Namespace) -> None:
    if args.end is not None and args.end < args.start:
        raise CommandError(f"--end {args.end} comes before --start {args.start}")
    if args.explain and not (args.render or args.show):
        raise CommandError("--explain draws on the video: add --render FILE or --show")
    settings = trackers.parse_settings(args.set)

    # The decoders' own complaints would run through the progress bar; the sources say what went wrong.
    os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")
    os.environ.setdefault("OPENCV_LOG_LEVEL", "SILENT")
    from trackers.video.job import Job, track

    job = Job(
        source=args.source,
        boxes=args.box,
        start=args.start,
        end=args.end,
        output=args.output,
        render=args.render,
        show=args.show,
        explain=args.explain,
        tracker=args.tracker,
    )
    track(job, lambda: trackers.create(args.tracker, device=args.device, seed=args.seed, **settings))


def parse_box(text: str) -> Box:
    """x,y,w,h, or the four corners of a rotated box, as in a VOT annotation."""
    try:
        numbers = [float(field) for field in re.split(r"\s*,\s*|\s+", text.strip())]
    except ValueError:
        numbers = []
    if len(numbers) in (4, 8):
        return upright(tuple(numbers))
    raise argparse.ArgumentTypeError(f"{text!r} is not four numbers x,y,w,h, such as 120,80,40,60")


def frame_number(text: str) -> int:
    if not text.isdecimal():
        raise argparse.ArgumentTypeError(f"{text!r} is not a frame's number: 0, 1, 2 and so on")
    return int(text)
