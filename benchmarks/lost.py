"""How well `estimate.lost` and `estimate.confidence` tell frames with overlap from frames without, with no resets.

python benchmarks/lost.py [--device cuda] FOLDER NAME...
"""

import argparse
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from scipy.stats import mannwhitneyu

import trackers
from trackers.video.images import read_image
from vot_wrappers.datasets.annotations import upright
from vot_wrappers.datasets.folders import read_dataset
from vot_wrappers.datasets.sequences import Sequence
from vot_wrappers.scoring.overlap import pixel_overlap, toolkit_region


def verdicts(tracker: trackers.Tracker, sequence: Sequence) -> Iterator[tuple[bool, bool, float]]:
    """For each frame: whether the box misses the target, whether it is marked lost, and its confidence."""
    start = sequence.groundtruth[0]
    assert start, f"{sequence.name} has no start box"
    tracker.init(read_image(sequence.frames[0]), upright(start))
    for path, truth in zip(sequence.frames[1:], sequence.groundtruth[1:], strict=True):
        estimate = tracker.update(read_image(path))
        missed = truth is None or pixel_overlap(toolkit_region(estimate.box), toolkit_region(truth), None) == 0
        yield missed, estimate.lost, estimate.confidence


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("names", nargs="+", metavar="NAME")
    parser.add_argument("--device", default="auto")
    args = parser.parse_args()
    sequences = read_dataset(args.folder)
    for name in args.names:
        tracker = trackers.create(name, device=args.device)
        misses, lost, confidence = np.array([row for sequence in sequences for row in verdicts(tracker, sequence)]).T
        missed = misses == 1
        area = mannwhitneyu(confidence[~missed], confidence[missed]).statistic / (missed.sum() * (~missed).sum())
        print(
            f"{name}: lost on {lost[missed].mean():.0%} of {missed.sum()} frames without overlap and "
            f"{lost[~missed].mean():.1%} of {(~missed).sum()} with; the confidence's ROC area is {area:.2f}",
            flush=True,
        )


if __name__ == "__main__":
    main()
