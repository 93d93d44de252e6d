"""Follow objects through a video file, a folder of images or a camera."""

import argparse
import os
import re
from pathlib import Path

import trackers
from trackers import Box, Point
from trackers.registry import DEFAULT_TRACKER
from trackers.video.times import Moment, parse_moment
from vot_wrappers.errors import CommandError
from vot_wrappers.workers import core_count


def add_arguments(parser: argparse.ArgumentParser) -> None:
    # Before Python 3.14, argparse takes the value in `--box -5,10,40,40` for an option.
    parser._negative_number_matcher = re.compile(r"-\.?\d")
    add = parser.add_argument
    add(
        "source",
        metavar="SOURCE",
        help="a video file, a folder of images, a TIFF stack, or a camera's number such as 0",
    )
    add("--start", type=moment, default=0, metavar="WHEN", help="a frame (the first is 0), or a time: 12.5s, 1:30")
    add("--end", type=moment, metavar="WHEN", help="the last frame or time to track")
    add("--both-ways", action="store_true", help="also track each target back from its first prompt")
    add("--fps", type=float, help="the rate of images, which have no time stamps (default: 30)")

    add = parser.add_argument_group(
        "targets", "Give as many as you like, or none to draw them with the mouse."
    ).add_argument
    for option, kind, name, meaning in (
        ("--box", parse_box, "X,Y,W,H", "a target in the start frame, in pixels"),
        ("--point", parse_point, "X,Y", "a point on a target in the start frame, for WSJSSC_SAM"),
        ("--mask", Path, "FILE", "a picture of the start frame's targets on black"),
    ):
        add(option, dest="cues", action="append", default=[], type=kind, metavar=name, help=meaning)
    add("--prompts", type=Path, metavar="CSV", help="rows of frame,target,x,y,w,h that start, correct and end targets")

    add = parser.add_argument_group("outputs").add_argument
    add("--output", type=Path, metavar="FILE", help="where the boxes go (default: standard output)")
    add("--format", choices=("csv", "mot", "coco"), type=str.lower, help="default: by the suffix .csv, .txt or .json")
    add("--masks", type=Path, metavar="FOLDER", help="write an indexed PNG for each frame, with WSJSSC_SAM")
    add("--render", type=Path, metavar="FILE", help="draw the results into a video, or the last frame into a picture")
    add("--show", action="store_true", help="play the video while it is tracked, with a way to correct it")
    add("--save-prompts", type=Path, metavar="CSV", help="where what you draw goes (default: a new NAME.prompts.csv)")
    add("--explain", action="store_true", help="draw the tracker's evidence beside the video")
    add("--overwrite", action="store_true", help="also replace files that this command did not write")

    add = parser.add_argument_group("tracker").add_argument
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
    if type(args.end) is type(args.start) and args.end < args.start:
        raise CommandError(f"--end {args.end} comes before --start {args.start}")
    if args.explain and not (args.render or args.show):
        raise CommandError("--explain draws on the video: add --render FILE or --show")
    settings = trackers.parse_settings(args.set)

    # OpenCV's own complaints would run through the progress bar; the sources say what went wrong.
    os.environ.setdefault("OPENCV_LOG_LEVEL", "SILENT")
    # Decoder and encoder need cores too, and torch is several times slower when its threads must wait for one.
    os.environ.setdefault("OMP_NUM_THREADS", str(max(1, core_count() // 2)))
    from trackers.video.outputs.delivery import Destinations
    from trackers.video.session import Session

    session = Session(
        source=args.source,
        fps=args.fps,
        cues=args.cues,
        prompts=args.prompts,
        start=args.start,
        end=args.end,
        both_ways=args.both_ways,
        destinations=Destinations(args.output, args.format, args.render, args.masks, args.overwrite),
        save_prompts=args.save_prompts,
        show=args.show,
        explained=args.tracker if args.explain else None,
    )
    session.run(lambda: trackers.create(args.tracker, device=args.device, seed=args.seed, **settings))


def parse_box(text: str) -> Box:
    """x,y,w,h, or the four corners of a rotated box, as in a VOT annotation."""
    numbers = _numbers(text)
    if len(numbers) == 8:
        return Box.from_polygon(zip(numbers[::2], numbers[1::2], strict=True))
    if len(numbers) == 4:
        return Box(*numbers)
    raise argparse.ArgumentTypeError(f"{text!r} is not four numbers x,y,w,h, such as 120,80,40,60")


def parse_point(text: str) -> Point:
    if len(numbers := _numbers(text)) == 2:
        return numbers[0], numbers[1]
    raise argparse.ArgumentTypeError(f"{text!r} is not two numbers x,y, such as 140,110")


def moment(text: str) -> Moment:
    try:
        return parse_moment(text)
    except ValueError as error:
        raise argparse.ArgumentTypeError(str(error)) from None


def _numbers(text: str) -> list[float]:
    try:
        return [float(field) for field in re.split(r"\s*,\s*|\s+", text.strip())]
    except ValueError:
        return []
