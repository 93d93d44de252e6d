"""Fitting sequences to a stack's protocol, which may need masks, anchors or a single target."""

from dataclasses import replace

from vot_wrappers.datasets.catalogue import Benchmark
from vot_wrappers.datasets.masks import NO_PIXELS, MaskRegion
from vot_wrappers.datasets.sequences import Sequence
from vot_wrappers.errors import CommandError
from vot_wrappers.workspaces.stacks import StackContent

_ANCHOR_GAP = 50  # frames, as in VOT2020


def fitted(sequences: list[Sequence], benchmark: Benchmark, stack: StackContent) -> list[Sequence]:
    experiments = stack["experiments"].values()
    if benchmark.masks:
        sequences = [sequence.with_masks() for sequence in sequences]
    if any(experiment.get("multiobject") for experiment in experiments):
        return list(map(_absent_as_empty, sequences))
    sequences = [single for sequence in sequences for single in sequence.by_target()]
    kinds = {experiment["type"] for experiment in experiments}
    if kinds != {"unsupervised"} and (blind := next((each for each in sequences if each.withheld), None)):
        raise CommandError(f"{benchmark.title} restarts trackers, but {blind.name} has only its first annotation")
    return list(map(_anchored, sequences)) if "multistart" in kinds else sequences


def _absent_as_empty(sequence: Sequence) -> Sequence:
    """Among boxes NaN means an absent target, but to VOTS it means a frame that nobody annotated."""
    if sequence.withheld or sequence.objects or isinstance(sequence.groundtruth[0], MaskRegion):
        return sequence
    return replace(sequence, groundtruth=[region or NO_PIXELS for region in sequence.groundtruth])


def _anchored(sequence: Sequence) -> Sequence:
    """With starts at both ends and at even gaps, each towards the farther end, unless it has its own."""
    if "anchor" in sequence.values:
        return sequence
    last = len(sequence.frames) - 1
    anchors = [
        (1.0 if frame <= last / 2 else -1.0) if region and (frame % _ANCHOR_GAP == 0 or frame == last) else 0.0
        for frame, region in enumerate(sequence.groundtruth)
    ]
    return replace(sequence, values=sequence.values | {"anchor": anchors})
