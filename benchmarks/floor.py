"""The least time that a frame's arithmetic and memory traffic need on this CPU, beside the time that it takes.

python benchmarks/floor.py SEQUENCE NAME...
"""

import argparse
import math
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from timeit import repeat
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves
from torch.utils.flop_counter import FlopCounterMode

import trackers
from trackers.features.networks.int8 import Int8Convolution
from trackers.video.images import read_image
from vot_wrappers.datasets.annotations import upright
from vot_wrappers.datasets.sequences import read_sequence

FRAMES = 100
Shape = Sequence[int]


def int8_convolution(_: Shape, scale: float, zero: int, weight: Shape, *rest: Any, out_shape: Shape) -> int:
    return 2 * math.prod(out_shape) * math.prod(weight[1:])


def int8_linear(inputs: Shape, *rest: Any, out_shape: Shape) -> int:
    return 2 * math.prod(out_shape) * inputs[-1]


def attention(query: Shape, key: Shape, *rest: Any, **options: Any) -> int:
    return 4 * math.prod(query) * key[-2]


def real_fft(inputs: Shape, axes: list[int], *rest: Any, out_shape: Shape) -> int:
    real = max(inputs, out_shape, key=math.prod)
    return round(2.5 * math.prod(real) * sum(math.log2(real[axis]) for axis in axes))


# What torch's counter does not know. Neither counts element-wise work.
INT8: dict[Any, Callable[..., int]] = {
    torch.ops.onednn.qconv_pointwise: int8_convolution,
    torch.ops.onednn.qlinear_pointwise: int8_linear,
}
FLOAT: dict[Any, Callable[..., int]] = {
    torch.ops.aten._scaled_dot_product_flash_attention_for_cpu: attention,
    torch.ops.aten._fft_r2c: real_fft,
    torch.ops.aten._fft_c2r: real_fft,
}


class Traffic(TorchDispatchMode):
    """Counts the calls that are no mere views, and the bytes that they read from older tensors: weights and state."""

    def __init__(self) -> None:
        super().__init__()
        self.calls = self.bytes = 0
        self._seen: dict[int, Tensor] = {}  # kept alive, so that no address comes twice

    def __torch_dispatch__(self, function: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        result = function(*args, **kwargs or {})
        if not function.is_view:
            self.calls += 1
            self.bytes += sum(map(self._new_bytes, tree_leaves((args, kwargs))))
            for output in tree_leaves(result):
                self._new_bytes(output)
        return result

    def _new_bytes(self, value: object) -> int:
        if not isinstance(value, Tensor):
            return 0
        address = id(value) if value.is_mkldnn else value.untyped_storage().data_ptr()
        if address in self._seen:
            return 0
        self._seen[address] = value
        return value.numel() if value.is_mkldnn else min(value.nbytes, value.untyped_storage().nbytes())


def least_seconds(work: Callable[[], object]) -> float:
    return min(repeat(work, number=1, repeat=5))


def peak_rates() -> tuple[float, float, float]:
    """int8 operations, float operations and bytes a second, in work large enough to suit the CPU."""
    convolution = Int8Convolution(torch.nn.Conv2d(1024, 1024, 3, padding=1))
    image = torch.rand(1, 1024, 48, 48).to(memory_format=torch.channels_last)
    matrix, long_row = np.ones((2048, 2048), np.float32), torch.ones(2**27)
    return (
        2 * image.numel() * 1024 * 9 / least_seconds(partial(convolution, image)),
        2 * len(matrix) ** 3 / least_seconds(lambda: matrix @ matrix),
        long_row.nbytes / least_seconds(long_row.sum),
    )


def frame_floor(name: str, folder: Path, rates: Sequence[float]) -> str:
    sequence = read_sequence(folder)
    first, *frames = map(read_image, sequence.frames[: FRAMES + 1])
    box = upright(next(filter(None, sequence.groundtruth)))
    tracker = trackers.create(name, device="cpu")

    tracker.init(first, box)
    counts = []
    for frame in frames:
        with Traffic() as traffic, FlopCounterMode(display=False, custom_mapping=INT8 | FLOAT) as counter:
            tracker.update(frame)
        operations = counter.get_flop_counts().get("Global", {})
        integer = sum(operations.get(kind, 0) for kind in INT8)
        counts.append((integer, sum(operations.values()) - integer, traffic.bytes, traffic.calls))
    integer, floating, size, calls = np.mean(counts, axis=0)
    floor = max(integer / rates[0] + floating / rates[1], size / rates[2])

    runs = repeat(lambda: [*map(tracker.update, frames)], partial(tracker.init, first, box), number=1, repeat=3)
    return (
        f"{integer / 1e9:.2f} GOP in int8, {floating / 1e9:.2f} GFLOP, {size / 1e6:.1f} MB, {calls:.0f} torch calls; "
        f"floor {1e3 * floor:.2f} ms, measured {1e3 * min(runs) / len(frames):.2f} ms"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("sequence", type=Path, metavar="SEQUENCE")
    parser.add_argument("names", nargs="+", metavar="NAME")
    args = parser.parse_args()
    rates = peak_rates()
    print("This CPU: {:.0f} GOP/s in int8, {:.0f} GFLOP/s, {:.0f} GB/s".format(*(rate / 1e9 for rate in rates)))
    for name in args.names:
        print(f"{name}: {frame_floor(name, args.sequence, rates)}", flush=True)


if __name__ == "__main__":
    main()
