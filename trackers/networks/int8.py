"""Convolutions in 8-bit integers, which an x86 CPU runs twice as fast as float32, or faster with VNNI."""

import torch
from torch import Tensor, nn

# AVX2 adds pairs of products in 16 bits, which only weights of 7 bits cannot overflow. So all CPUs compute alike.
LARGEST_WEIGHT = 63
LARGEST_INPUT = 255


def is_supported(device: torch.device) -> bool:
    return device.type == "cpu" and torch.backends.cpu.get_cpu_capability() in ("AVX2", "AVX512")


def convert_convolutions(network: nn.Module) -> None:
    for parent in list(network.modules()):
        for name, child in parent.named_children():
            if isinstance(child, nn.Conv2d):
                setattr(parent, name, Int8Convolution(child))


class Int8Convolution(nn.Module):
    """Takes and gives float32. Each input is scaled by its own range, so no weights need calibration data."""

    def __init__(self, convolution: nn.Conv2d) -> None:
        super().__init__()
        weight = convolution.weight.detach()
        scales = weight.abs().amax((1, 2, 3)).clamp(min=1e-12) / LARGEST_WEIGHT
        integers = (weight / scales[:, None, None, None]).round().to(torch.int8)
        geometry = convolution.stride, convolution.padding, convolution.dilation, convolution.groups
        packed = torch.ops.onednn.qconv_prepack(integers, scales, 1.0, 0, *geometry)
        self._arguments = packed, scales, torch.zeros_like(scales, dtype=torch.int64), convolution.bias, *geometry

    def forward(self, inputs: Tensor) -> Tensor:
        lowest, highest = (float(value) for value in inputs.permute(0, 2, 3, 1).aminmax())
        lowest, highest = min(lowest, 0.0), max(highest, 0.0)  # the padding is zero
        scale = max(highest - lowest, 1e-12) / (LARGEST_INPUT - 1)  # a step to spare, for the rounded zero
        zero = round(-lowest / scale)
        integers = torch.add(torch.tensor(zero + 0.5), inputs, alpha=1 / scale).to(torch.uint8)
        outputs: Tensor = torch.ops.onednn.qconv_pointwise(
            integers, scale, zero, *self._arguments, 1.0, 0, torch.float32, "none", [], ""
        )
        return outputs
