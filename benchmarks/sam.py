"""WSJSSC_SAM's speed beside that of SAM 2.1 tiny as it is shipped, and its memory over a long video.

python benchmarks/sam.py SEQUENCE [--frames 3000] [--rounds 4]
"""

import argparse
import time
from collections.abc import Callable, Iterator
from itertools import cycle
from pathlib import Path

import numpy as np
import psutil
import torch
from transformers import Sam2VideoModel, Sam2VideoProcessor

import trackers
from trackers import Box
from trackers.interface import Frame
from trackers.video.images import read_image
from trackers.weights import SOURCES
from vot_wrappers.datasets.annotations import upright
from vot_wrappers.datasets.sequences import read_sequence

LOADED_FRAMES = 60
OUR_FRAMES_A_ROUND = 30

Step = Callable[[], object]


def to_and_fro(frames: list[Frame]) -> Iterator[Frame]:
    """From the second frame on, without end and without a cut."""
    return cycle(frames[1:] + frames[-2::-1])


def ours(frames: list[Frame], box: Box) -> Step:
    tracker, video = trackers.create("WSJSSC_SAM", device="cpu"), to_and_fro(frames)
    tracker.init(frames[0], box)
    return lambda: tracker.update(next(video))


def shipped(frames: list[Frame], box: Box, warm_up: int) -> Step:
    """The library's streaming recipe: whole frames at 1024 pixels, in float32."""
    repository = SOURCES["sam2"].repository
    model, processor = Sam2VideoModel.from_pretrained(repository), Sam2VideoProcessor.from_pretrained(repository)
    session, size, video = processor.init_video_session(), frames[0].shape[:2], to_and_fro(frames)
    corners = [*box.at(0, 0), *box.at(1, 1)]
    processor.add_inputs_to_inference_session(session, 0, 1, input_boxes=[[corners]], original_size=size)

    def segment(frame: Frame) -> object:
        pixels = processor(images=np.ascontiguousarray(frame[..., ::-1]), return_tensors="pt").pixel_values[0]
        with torch.inference_mode():
            return processor.post_process_masks([model(session, frame=pixels).pred_masks], [size])

    for frame in [frames[0], *(next(video) for _ in range(warm_up))]:
        segment(frame)
    return lambda: segment(next(video))


def seconds_each(step: Step, count: int) -> float:
    start = time.perf_counter()
    for _ in range(count):
        step()
    return (time.perf_counter() - start) / count


def memory(step: Step, frames: int) -> str:
    resident = []
    for _ in range(frames):
        step()
        resident.append(psutil.Process().memory_info().rss / 1e6)
    early, last, most = resident[frames // 10], resident[-1], max(resident)
    return f"resident {early:.0f} MB after {frames // 10} frames, {last:.0f} after {frames}, most {most:.0f}"


def speed(our_step: Step, shipped_step: Step, rounds: int) -> str:
    """They take turns, so that a busy moment slows both alike."""
    times = [(seconds_each(our_step, OUR_FRAMES_A_ROUND), seconds_each(shipped_step, 1)) for _ in range(rounds)]
    our_time, shipped_time = np.median(times, axis=0)
    return f"{1 / our_time:.1f} fps, {shipped_time / our_time:.0f}x SAM as shipped ({shipped_time:.1f} s a frame)"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sequence", type=Path, help="a sequence's folder, of which the first frames are played")
    parser.add_argument("--frames", type=int, default=3000, help="for the test of memory")
    parser.add_argument("--rounds", type=int, default=4, help="for the test of speed")
    parser.add_argument("--warm-up", type=int, default=6, help="frames that fill the shipped model's memory")
    options = parser.parse_args()
    sequence = read_sequence(options.sequence)
    frames = list(map(read_image, sequence.frames[:LOADED_FRAMES]))
    box = upright(next(filter(None, sequence.groundtruth)))
    step = ours(frames, box)
    print(memory(step, options.frames), flush=True)  # before the other model is loaded
    print(f"{torch.get_num_threads()} threads:", speed(step, shipped(frames, box, options.warm_up), options.rounds))


if __name__ == "__main__":
    main()
