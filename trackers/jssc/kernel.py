"""Kernel ridge regression over all shifts of all pyramid levels (Eq. 4-12), in the Fourier domain.

A pyramid's spectrum is level x channel x rows x (columns / 2 + 1), for an even number of columns.
"""

import torch
from torch import Tensor


def kernel_spectrum(z: Tensor, x: Tensor, sigma: float) -> Tensor:
    """Eq. 7-9 and 12: the Gaussian kernel between each level of `z`, at each shift, and each level of `x`."""
    channels, rows, half = x.shape[1:]
    cells = rows * 2 * (half - 1)
    correlation = torch.fft.irfft2((z[:, None] * x.conj()).sum(2))
    z_energy = _energy(z)
    x_energy = z_energy if x is z else _energy(x)
    distance = torch.add((z_energy[:, None] + x_energy)[..., None, None] / cells, correlation, alpha=-2)
    # The squared distance is taken per element, so that one sigma serves any window.
    spectrum: Tensor = torch.fft.rfft2(distance.mul_(-1 / (sigma**2 * channels * cells)).exp_())
    return spectrum


def dual_coefficients(kernel: Tensor, labels: Tensor, regularisation: float) -> Tensor:
    """Eq. 5-6: one S x S system for each frequency, all solved together.

    They are Hermitian and positive definite, so Gauss-Jordan elimination needs no pivoting.
    """
    system = torch.cat([kernel, labels[:, None]], dim=1)
    system.diagonal(dim1=0, dim2=1).add_(regularisation)
    for level in range(len(labels)):
        pivot_row = system[level] * system[level, level].real.reciprocal()
        system = torch.addcmul(system, system[:, level, None], pivot_row, value=-1)
        system[level] = pivot_row
    return system[:, -1]


def response(kernel: Tensor, alpha: Tensor) -> Tensor:
    """Eq. 10-11: the filter's answer for each level and shift."""
    answer: Tensor = torch.fft.irfft2((kernel * alpha).sum(1))
    return answer


def _energy(spectrum: Tensor) -> Tensor:
    """Each level's sum over the full spectrum, in which all columns but the first and last stand twice."""
    columns = torch.view_as_real(spectrum).flatten(3).square().sum((1, 2))  # real and imaginary parts in turn
    return columns.sum(-1) + columns[:, 2:-2].sum(-1)
