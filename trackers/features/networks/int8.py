"""Layers in 8-bit integers, which an x86 CPU runs twice as fast as float32, or faster with VNNI.

They take and give float32. Each input is scaled by its own range, so they need no calibration data.
"""

import torch
from torch import Tensor, nn

# AVX2 adds pairs of products in 16 bits, which only weights of 7 bits cannot overflow. So all CPUs compute alike.
LARGEST_WEIGHT = 63
LARGEST_INPUT = 255


def convert(layers: nn.Module) -> None:
    for parent in list(layers.modules()):
        for name, child in parent.named_children():
            if isinstance(child, nn.Conv2d):
                setattr(parent, name, Int8Convolution(child))
            elif isinstance(child, nn.Linear):
                setattr(parent, name, Int8Linear(child))


class Int8Convolution(nn.Module):
    def __init__(self, convolution: nn.Conv2d) -> None:
        super().__init__()
        integers, scales = _quantised(convolution.weight)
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


class Int8Linear(nn.Module):
    """Each token has a range of its own, which is more precise than one for all, and no slower."""

    def __init__(self, linear: nn.Linear) -> None:
        super().__init__()
        integers, scales = _quantised(linear.weight)
        packed = torch.ops.onednn.qlinear_prepack(integers, None)
        self._arguments = packed, scales, torch.zeros_like(scales, dtype=torch.int64), None
        self._bias, self._weight_sums = linear.bias.detach(), integers.sum(1) * scales

    def forward(self, inputs: Tensor) -> Tensor:
        lowest = inputs.amin(-1, keepdim=True)
        step = (inputs.amax(-1, keepdim=True) - lowest).clamp_(min=1e-6) / LARGEST_INPUT
        integers = torch.add(inputs, step / 2 - lowest).div_(step).to(torch.uint8)
        products: Tensor = torch.ops.onednn.qlinear_pointwise(
            integers, 1.0, 0, *self._arguments, 1.0, 0, torch.float32, "none", [], ""
        )
        return torch.addcmul(self._bias, products, step, out=products).addcmul_(lowest, self._weight_sums)


def _quantised(weight: Tensor) -> tuple[Tensor, Tensor]:
    """Integer weights, and a scale for each output."""
    rows = weight.detach().flatten(1)
    scales = rows.abs().amax(1).clamp(min=1e-12) / LARGEST_WEIGHT
    return (rows / scales[:, None]).round().to(torch.int8).view(weight.shape), scales
