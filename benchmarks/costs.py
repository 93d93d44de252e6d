"""What a tracker costs beside its frame rate: on large frames and targets, at a reset, at start-up and in memory.

python benchmarks/costs.py [--device cuda] [--parts frames,startup,memory,toolkit,jobs] NAME...
"""

import argparse
import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from timeit import timeit

import cv2
import numpy as np
import psutil
from vot.tracker import SingleObjectTrackerRuntime

import trackers
from trackers import Box, Tracker
from trackers.interface import Frame
from trackers.video.images import read_image
from vot_wrappers.datasets.sequences import Sequence
from vot_wrappers.workspaces.loading import open_workspace
from vot_wrappers.workspaces.prepare import use_sequences

SMALL, LARGE = (854, 480), (3840, 2160)
TARGET = (96, 96)


def clip(size: tuple[int, int], target: tuple[int, int]) -> tuple[list[Frame], Box]:
    """A target that sways on a backdrop; the frames can be played in a loop."""
    random = np.random.default_rng(0)
    backdrop = cv2.resize(random.integers(60, 160, (size[1] // 12, size[0] // 12, 3), np.uint8), size)
    texture = cv2.resize(random.integers(0, 256, (8, 8, 3), np.uint8), target)
    left, top = (size[0] - target[0]) // 2, (size[1] - target[1]) // 2
    frames = [np.array(backdrop, np.uint8) for _ in range(8)]
    for frame, shift in zip(frames, (0, 3, 6, 3, 0, -3, -6, -3), strict=True):
        frame[top : top + target[1], left + shift : left + shift + target[0]] = texture
    return frames, Box(left, top, *target)


def seconds(*works: Callable[[], object], repeats: int) -> list[float]:
    """The least time of each. They take turns, so that a busy moment slows all of them alike."""
    rounds = [[timeit(work, number=1) for work in works] for _ in range(repeats)]
    return [min(times) for times in zip(*rounds, strict=True)]


def python(*arguments: str) -> None:
    subprocess.run([sys.executable, *arguments], check=True, capture_output=True)


def play(tracker: Tracker, frames: list[Frame], count: int) -> None:
    for frame in islice(cycle(frames), count):
        tracker.update(frame)


def frame_costs(name: str, device: str) -> str:
    plays = []
    for size, target in ((SMALL, TARGET), (LARGE, TARGET), (LARGE, (3800, 2140))):
        frames, box = clip(size, target)
        tracker = trackers.create(name, device=device)
        tracker.init(frames[0], box)
        plays.append(partial(play, tracker, frames, 40))
    small, large, filled = (time / 40 for time in seconds(*plays, repeats=4))
    [reset] = seconds(partial(tracker.init, frames[0], box), repeats=3)
    return f"480p {1e3 * small:.2f} ms, 4K {large / small:.2f}x, 4K filled {filled / small:.2f}x, reset {reset:.2f} s"


def startup(name: str, device: str) -> str:
    wrapper = f"import vot_wrappers.server, trackers; trackers.create({name!r}, device={device!r})"
    commands = ("-c", wrapper), ("-c", "import torch, torchvision, cv2"), ("-m", "vot_wrappers.cli", "--help")
    ready, imports, usage = seconds(*(partial(python, *command) for command in commands), repeats=3)
    return f"wrapper ready in {ready:.2f} s, {ready / imports:.2f}x the imports; --help in {usage:.2f} s"


def memory(name: str, device: str) -> str:
    """Over 10,000 frames and 200 restarts."""
    tracker = trackers.create(name, device=device)
    frames, box = clip(SMALL, TARGET)
    resident = []
    for _ in range(200):
        tracker.init(frames[0], box)
        play(tracker, frames, 50)
        resident.append(psutil.Process().memory_info().rss / 1e6)
    return f"resident {resident[9]:.0f} MB after 500 frames, {resident[-1]:.0f} after 10,000, most {max(resident):.0f}"


def make_workspace(folder: Path, sequences: int, length: int) -> tuple[Path, list[Path], Box]:
    """A workspace of the swaying target, with the files of one sequence and its box."""
    frames, box = clip(SMALL, TARGET)
    paths = [folder / f"{index}.jpg" for index in range(len(frames))]
    for path, frame in zip(paths, frames, strict=True):
        cv2.imwrite(str(path), frame)
    paths = list(islice(cycle(paths), length))
    copies = [Sequence(f"sway{index}", paths, [tuple(box)] * length) for index in range(sequences)]
    use_sequences(folder / "workspace", copies, repetitions=1)
    return folder / "workspace", paths, box


def toolkit(name: str, device: str) -> str:
    """A frame through the toolkit's TraX client, beside decoding and tracking it here."""
    with tempfile.TemporaryDirectory() as folder:
        directory, paths, box = make_workspace(Path(folder), sequences=1, length=8)
        workspace = open_workspace(directory)
        sequence = workspace.dataset["sway0"]
        tracker = trackers.create(name)
        tracker.init(read_image(paths[0]), box)
        with SingleObjectTrackerRuntime(workspace.registry[name].runtime()) as remote:
            remote.initialize(sequence.frame(0), sequence.groundtruth(0))
            there, here = seconds(
                lambda: [remote.update(sequence.frame(index % 8)) for index in range(40)],
                lambda: [tracker.update(read_image(paths[index % 8])) for index in range(40)],
                repeats=10,
            )
    return f"{1e3 * (there - here) / 40:+.2f} ms a frame through the toolkit, on the default device"


def jobs(name: str, device: str) -> str:
    """A whole evaluation, start-up included: one job on one core, then two jobs on two."""
    process = psutil.Process()
    cores, times = process.cpu_affinity(), []
    for count in (1, 2):
        with tempfile.TemporaryDirectory() as folder:
            directory, _, _ = make_workspace(Path(folder), sequences=8, length=300)
            process.cpu_affinity(cores[:count])
            evaluate = ("evaluate", name, "--workspace", str(directory), "--jobs", str(count))
            times += seconds(partial(python, "-m", "vot_wrappers.cli", *evaluate), repeats=1)
    process.cpu_affinity(cores)
    return f"one job {times[0]:.1f} s, two jobs {times[1]:.1f} s, {times[0] / times[1]:.2f}x, on the default device"


PARTS = {"frames": frame_costs, "startup": startup, "memory": memory, "toolkit": toolkit, "jobs": jobs}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("names", nargs="+", metavar="NAME")
    parser.add_argument("--device", default="auto")
    parser.add_argument("--parts", default=",".join(PARTS))
    args = parser.parse_args()
    for part in args.parts.split(","):
        for name in args.names:
            print(f"{name}: {PARTS[part](name, args.device)}", flush=True)


if __name__ == "__main__":
    main()
