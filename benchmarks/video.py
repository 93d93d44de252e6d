"""What `vot-trackers track` costs round its tracker: decoding, rendering, 4K, many targets and the way back.

python benchmarks/video.py [--tracker JSSC] [--share 0.1] [CASE...]

Rates leave out the start-up, which is timed on two frames of the same clip. It needs Linux.
"""

import argparse
import math
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import av
import cv2
import numpy as np

RATE = 30
LOOP = 240  # frames; the clip repeats, with one key frame each time round
TARGET = 96  # pixels a side
SMALL, HD, UHD = (854, 480), (1920, 1080), (3840, 2160)


class Case(NamedTuple):
    size: tuple[int, int]
    frames: int
    render: str | None = None
    targets: int = 1
    both_ways: bool = False


CASES = {
    "1080p": Case(HD, 960),
    "1080p-mp4": Case(HD, 480, "out.mp4"),
    "1080p-webm": Case(HD, 480, "out.webm"),
    "20-targets": Case(HD, 120, targets=20),
    "4K": Case(UHD, 120),
    "4K-mp4": Case(UHD, 120, "out.mp4"),
    "both-ways": Case(SMALL, 10 * 60 * RATE, both_ways=True),
}


def make_clip(path: Path, size: tuple[int, int], length: int) -> None:
    """H.264 of a finely textured scene, under a camera that sways, so that every pixel changes."""
    width, height = size
    random = np.random.default_rng(0)
    coarse, fine = (
        cv2.resize(random.integers(0, 256, (height // cell, width // cell, 3), np.uint8), (width + 64, height + 64))
        for cell in (40, 5)
    )
    scene = cv2.addWeighted(coarse, 0.8, fine, 0.2, 0)
    with av.open(str(path), "w") as file:
        stream = file.add_stream("libx264", RATE, {"preset": "superfast", "g": str(LOOP)}, width=width, height=height)
        packets = []
        for number in range(min(length, LOOP)):
            angle = 2 * math.pi * number / 60
            left, top = round(32 + 30 * math.sin(angle)), round(32 + 10 * math.sin(2 * angle))
            planes = cv2.cvtColor(scene[top : top + height, left : left + width], cv2.COLOR_BGR2YUV_I420)
            packets += stream.encode(av.VideoFrame.from_ndarray(np.asarray(planes, np.uint8), "yuv420p"))
        packets += stream.encode()
        stamps = [(packet.pts or 0, packet.dts or 0, packet.time_base) for packet in packets]
        for offset in range(0, length, LOOP):
            for packet, (pts, dts, tick) in zip(packets, stamps, strict=True):
                packet.pts, packet.dts, packet.time_base = pts + offset, dts + offset, tick
                file.mux(packet)


def run(clip: Path, case: Case, tracker: str, length: int) -> tuple[float, float, float]:
    """The seconds on the clock and on the CPU, and the peak memory in MB."""
    command = [
        sys.executable,
        "-m",
        "vot_wrappers.cli",
        "track",
        str(clip),
        "--tracker",
        tracker,
        "--end",
        str(length - 1),
    ]
    for target in range(case.targets):
        command += ["--box", f"{100 + 300 * (target % 5)},{100 + 200 * (target // 5)},{TARGET},{TARGET}"]
    if case.render:
        command += ["--render", str(clip.with_name(case.render))]
    if case.both_ways:
        command += ["--both-ways", "--start", str(length - 1)]
    with tempfile.TemporaryFile("w+") as messages:
        began = time.perf_counter()
        process = subprocess.Popen([*command, "--output", str(clip.with_name("out.csv"))], stderr=messages)
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            messages.seek(0)
            sys.exit(messages.read())
    return time.perf_counter() - began, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1e3


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("cases", nargs="*", metavar="CASE", help=", ".join(CASES))
    parser.add_argument("--tracker", default="JSSC")
    parser.add_argument("--share", type=float, default=1.0, help="of each case's frames")
    args = parser.parse_args()
    lengths = {name: max(10, round(CASES[name].frames * args.share)) for name in args.cases or CASES}
    with tempfile.TemporaryDirectory() as folder:
        for name, length in lengths.items():
            case = CASES[name]
            if not (clip := Path(folder, f"{case.size[1]}.mp4")).exists():
                make_clip(clip, case.size, max(lengths[other] for other in lengths if CASES[other].size == case.size))
            (start, start_cpu, _), (clock, cpu, peak) = (run(clip, case, args.tracker, count) for count in (2, length))
            print(
                f"{name}: {length} frames, {(length - 2) / (clock - start):.0f} fps, "
                f"{1e3 * (cpu - start_cpu) / (length - 2):.1f} ms of CPU a frame, {peak:.0f} MB at most",
                flush=True,
            )


if __name__ == "__main__":
    main()
