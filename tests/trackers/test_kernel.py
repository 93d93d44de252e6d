"""The FFT path against the equations as they are written, in dense float64 matrices."""

import numpy as np
import pytest
import torch

from trackers.jssc import kernel

SIGMA, LAMBDA = 0.5, 0.01


def spectrum(values, device):
    return torch.fft.rfft2(torch.tensor(values, dtype=torch.float32, device=device))


def fft_path(x, z, y, device):
    x, z, y = (spectrum(values, device) for values in (x, z, y))
    alpha = kernel.dual_coefficients(kernel.kernel_spectrum(x, x, SIGMA), y, LAMBDA)
    response = kernel.response(kernel.kernel_spectrum(z, x, SIGMA), alpha)
    return torch.fft.irfft2(alpha).cpu().numpy(), response.cpu().numpy()


def all_shifts(pyramid):
    _, _, rows, columns = pyramid.shape
    return np.array(
        [np.roll(level, (-r, -c), (1, 2)).ravel() for level in pyramid for r, c in np.ndindex(rows, columns)]
    )


def gaussian_kernel(a, b):
    return np.exp(-((a[:, None] - b) ** 2).mean(2) / SIGMA**2)


def problem(levels):
    random = np.random.default_rng(levels)
    x = random.normal(0, 0.3, (levels, 3, 6, 8))
    return x, np.roll(x, (1, 2), (2, 3)) + random.normal(0, 0.1, x.shape), random.random((levels, 6, 8))


@pytest.mark.parametrize("levels", [1, 3, 5])
def test_equations_5_and_10(levels, device):
    x, z, y = problem(levels)
    samples, candidates = all_shifts(x), all_shifts(z)
    alpha = np.linalg.solve(gaussian_kernel(samples, samples) + LAMBDA * np.eye(y.size), y.ravel())
    response = gaussian_kernel(candidates, samples) @ alpha

    fast_alpha, fast_response = fft_path(x, z, y, device)
    assert fast_alpha.ravel() == pytest.approx(alpha, abs=1e-4)
    assert fast_response.ravel() == pytest.approx(response, abs=1e-4)


def test_one_level_is_a_plain_kcf(device):
    """KCF as Henriques et al. (2015) give it."""
    x, z, y = problem(1)

    def correlation(a, b):
        cross = np.fft.ifft2((np.fft.fft2(a) * np.fft.fft2(b).conj()).sum(0)).real
        return np.fft.fft2(np.exp(-((a**2).sum() + (b**2).sum() - 2 * cross) / (SIGMA**2 * a.size)))

    alpha = np.fft.fft2(y[0]) / (correlation(x[0], x[0]) + LAMBDA)
    expected = np.fft.ifft2(alpha * correlation(z[0], x[0])).real
    assert fft_path(x, z, y, device)[1][0] == pytest.approx(expected, abs=1e-4)
