"""The joint scale-spatial correlation filter: one model finds the target's position and size together."""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from trackers.features.hog import CHANNELS, HogPyramid
from trackers.geometry import Box
from trackers.imaging import crop
from trackers.interface import Frame
from trackers.jssc import kernel
from trackers.jssc.settings import FilterSettings
from trackers.runtime import Array, Runtime, to_numpy
from trackers.snapshot import Snapshot


@dataclass(frozen=True)
class Detection:
    box: Box
    peak: float  # near 1 for the very picture that was learnt
    window: Box  # where the filter looked
    response: Array  # level x rows x columns; the middle cell stands for the window's centre

    @property
    def central_peak(self) -> float:
        """The best answer within an eighth of the window from its centre."""
        cells = self.response.shape[-1]
        middle = slice(cells * 3 // 8, cells * 5 // 8 + 1)
        return float(self.response[:, middle, middle].max())


class ScaleSpaceFilter:
    def __init__(self, runtime: Runtime, settings: FilterSettings) -> None:
        self._runtime, self._settings = runtime, settings
        levels, cells = settings.levels, settings.cells
        self._level_offsets = np.arange(levels) - (levels - 1) / 2
        self._hog = HogPyramid(runtime, cells, settings.scale_step**self._level_offsets, settings.noise_floor)
        hann = np.hanning(cells + 2)[1:-1]
        self._taper = runtime.tensor(np.outer(hann, hann))

        frequencies = (cells, cells // 2 + 1)
        self._labels = runtime.zeros(levels, *frequencies, dtype=torch.complex64)
        self._alpha = torch.zeros_like(self._labels)
        self._kernel = runtime.zeros(levels, levels, *frequencies, dtype=torch.complex64)
        self._template = runtime.zeros(levels, CHANNELS, *frequencies, dtype=torch.complex64)
        self._candidates = torch.zeros_like(self._template)
        self.kept = Snapshot(self._template, self._alpha, self._kernel)
        self._latest: Detection | None = None  # the detection that `_candidates` belongs to
        self._row_turns = 2j * np.pi * np.fft.fftfreq(cells)
        self._column_turns = 2j * np.pi * np.fft.rfftfreq(cells)

        self._respond = runtime.stage(lambda patch: self._response(patch, self._template, self._alpha))
        self._respond_as_kept = runtime.stage(lambda patch: self._response(patch, *self.kept.copies[:2]))
        self._learn_patch = runtime.stage(lambda patch, rate: self._blend(self._spectrum(patch), rate))
        self._learn_candidates = runtime.stage(lambda phase, rate: self._blend(self._candidates * phase, rate))

    def start(self, frame: Frame, box: Box) -> None:
        self._labels.copy_(torch.fft.rfft2(self._runtime.tensor(self._gaussian_labels(box))))
        for mean in (self._template, self._kernel, self._alpha):
            mean.zero_()
        self._frames_learnt = 0
        self._learn_patch(self._patch(frame, box.padded(self._settings.padding)), np.ones(1, np.float32))
        self.kept.keep()

    def hasten(self) -> None:
        """Learn the next frames as fast as the first ones, for the target has changed."""
        self._frames_learnt = 0

    def detect(self, frame: Frame, box: Box, as_kept: bool = False) -> Detection:
        """Look round `box`, at its size and the neighbouring ones."""
        settings = self._settings
        window = box.padded(settings.padding)
        response = to_numpy((self._respond_as_kept if as_kept else self._respond)(self._patch(frame, window)))
        (level, row, column), peak = refined_peak(response)
        if settings.level_sharpness and peak > 0:
            # The best of a few levels is often an outer one, where no parabola fits and the size would jump.
            answers = response.reshape(settings.levels, -1)[:, response.argmax() % settings.cells**2]
            weights = (answers.clip(min=0) / peak) ** settings.level_sharpness
            level = float(np.average(np.arange(settings.levels), weights=weights))
        # A deformed target matches no level well, and the best of them is mostly chance.
        sureness = (peak / settings.full_scale_above) ** 2 if 0 < peak < settings.full_scale_above else 1.0
        scale = settings.scale_step ** (sureness * (level - (settings.levels - 1) / 2))
        centre = window.scaled(scale).at(column / settings.cells, row / settings.cells)
        found = Box.around(centre, box.w * scale, box.h * scale) if peak > 0 else box
        self._latest = Detection(found, peak, window, response)
        return self._latest

    def learn(self, frame: Frame, box: Box, found: Detection | None = None) -> None:
        """Blend in the target at `box`. Given the detection that led there, its pyramid may serve again."""
        self._frames_learnt += 1
        rate = max(self._settings.learning_rate, self._settings.early_rate / (self._frames_learnt + 3))
        blend = np.array([rate], np.float32)
        if found is not None and found is self._latest and self._settings.reuse_pyramid:
            self._learn_candidates(self._recentring(found.window, box), blend)
        else:
            self._learn_patch(self._patch(frame, box.padded(self._settings.padding)), blend)

    def _patch(self, frame: Frame, window: Box) -> Frame:
        return crop(frame, window.scaled(self._hog.reach), self._hog.patch_size)

    def _gaussian_labels(self, box: Box) -> Array:
        """The y of Eq. 4: Gaussian in scale and in space."""
        settings = self._settings
        window = box.padded(settings.padding)
        steps = (np.arange(settings.cells) / settings.cells - 0.5) / (settings.spatial_sigma * box.side)
        spatial = (steps[:, None] * window.h) ** 2 + (steps * window.w) ** 2
        return np.asarray(np.exp(-0.5 * (spatial + (self._level_offsets[:, None, None] / settings.scale_sigma) ** 2)))

    def _recentring(self, window: Box, box: Box) -> Array:
        """The phase ramp that shifts the pyramid of `window` so that `box` is in its middle."""
        x, y = ((share - 0.5) * self._settings.cells for share in box.within(window).centre)
        return np.outer(np.exp(self._row_turns * y), np.exp(self._column_turns * x)).astype(np.complex64)

    def _spectrum(self, patch: Tensor) -> Tensor:
        spectrum: Tensor = torch.fft.rfft2(self._hog(patch).mul_(self._taper))
        return spectrum

    def _response(self, patch: Tensor, template: Tensor, alpha: Tensor) -> Tensor:
        self._candidates.copy_(self._spectrum(patch))
        similarity = kernel.kernel_spectrum(self._candidates, template, self._settings.kernel_sigma)
        return kernel.response(similarity, alpha)

    def _blend(self, pyramid: Tensor, rate: Tensor) -> None:
        settings = self._settings
        _move_towards(self._template, pyramid, rate)
        similarity = kernel.kernel_spectrum(pyramid, pyramid, settings.kernel_sigma)
        if settings.averaged == "kernel":  # one blurred frame has a tiny K at high frequencies, and so a huge alpha
            _move_towards(self._kernel, similarity, rate)
            self._alpha.copy_(kernel.dual_coefficients(self._kernel, self._labels, settings.regularisation))
        else:
            _move_towards(
                self._alpha, kernel.dual_coefficients(similarity, self._labels, settings.regularisation), rate
            )


def _move_towards(mean: Tensor, spectrum: Tensor, rate: Tensor) -> None:
    torch.view_as_real(mean).lerp_(torch.view_as_real(spectrum), rate)


def refined_peak(values: Array) -> tuple[list[float], float]:
    """The place of the maximum, refined along each axis by a parabola through its neighbours, and its height."""
    index = [int(i) for i in np.unravel_index(values.argmax(), values.shape)]
    top = values.item(*index)
    place = []
    for axis, at in enumerate(index):
        offset = 0.0
        if 0 < at < values.shape[axis] - 1:
            before, after = (values.item(*index[:axis], at + step, *index[axis + 1 :]) for step in (-1, 1))
            offset = 0.5 * (after - before) / max(2 * top - before - after, 1e-12)
        place.append(at + offset)
    return place, top
