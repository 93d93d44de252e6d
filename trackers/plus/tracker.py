"""WSJSSC_Plus."""

import math

import cv2
import numpy as np

from trackers.base import BaseTracker
from trackers.explanations import Heatmap, ObjectMapExplanation
from trackers.geometry import Box
from trackers.imaging import crop
from trackers.interface import Estimate, Frame
from trackers.plus.object_map import ObjectMap
from trackers.plus.settings import PlusSettings
from trackers.wsjssc.filter import ScaleSpaceFilter, refined_peak


class WSJSSCPlus(BaseTracker[PlusSettings]):
    def _build(self) -> None:
        self.filter = ScaleSpaceFilter(self.runtime, self.settings)
        self.object_map = ObjectMap(self.runtime, self.settings)
        self.G = self.settings.map_cells * 5
        self.axis = ((np.arange(self.G) + 0.5) / self.G).astype(np.float32)

    def _region(self, box, k, spread=1.0):
        s = self.settings
        r = box.padded(s.map_padding)
        u, v = ((k * 0.7548776662 + 0.5) % 1 - 0.5, (k * 0.5698402910 + 0.5) % 1 - 0.5)
        j = 2 * s.jitter * spread / s.map_cells
        return r.moved_to(r.at(0.5 + u * j, 0.5 + v * j))

    def _axes(self, box, rho):
        k = 1 / math.sqrt(1 - rho**2)
        a, b, c = box.w**2 * k, box.h**2 * k, rho * box.w * box.h * k
        d = math.hypot((a - b) / 2, c)
        long, short = math.sqrt((a + b) / 2 + d), math.sqrt(max((a + b) / 2 - d, 1e-6))
        if long / short < self.settings.tilt_from or abs(rho) < 0.05:
            return box.w, box.h, 0.0
        return long, short, 0.5 * math.atan2(2 * c, a - b)

    def _inside(self, region, box, rho, scale=1.0):
        w, h, t = self._axes(box, rho if self.settings.tilt_labels else 0)
        x = self.axis * region.w + (region.x - box.centre[0])
        y = (self.axis * region.h + (region.y - box.centre[1]))[:, None]
        u, v = x * math.cos(t) + y * math.sin(t), y * math.cos(t) - x * math.sin(t)
        px = region.side / self.G
        return (np.minimum(w * scale / 2 - abs(u), h * scale / 2 - abs(v)) / px + 0.5).clip(0, 1)

    def _cells(self, m):
        return cv2.resize(m, (self.settings.map_cells,) * 2, interpolation=cv2.INTER_AREA)

    def _look(self, frame, region):
        patch = crop(frame, region, self.object_map.patch_size)
        m = cv2.resize(self.object_map.look(patch), (self.G, self.G), interpolation=cv2.INTER_CUBIC).clip(0, 1)
        small = cv2.resize(patch, (self.G, self.G)) >> 4
        return m, (small[..., 0].astype(np.intp) << 8) + (small[..., 1].astype(np.intp) << 4) + small[..., 2]

    def _learn_colour(self, bins, fg, inside, rate):
        for h, w in zip(self.hist, (fg, 1 - inside)):
            h += rate * (np.bincount(bins.ravel(), w.ravel(), 4096) / (w.sum() + 1e-6) - h)

    def _start(self, frame: Frame) -> None:
        s = self.settings
        self.filter.start(frame, self.box)
        self.object_map.forget()
        for k in range(s.first_views):
            region = self._region(self.box, k, 3).scaled((1, 0.85, 1.18)[k % 3])
            patch, labels = crop(frame, region, self.object_map.patch_size), self._cells(self._inside(region, self.box, 0))
            if k % 2:
                patch, labels = cv2.flip(patch, 1), cv2.flip(labels, 1)
            self.object_map.look(patch)
            self.object_map.learn(labels, (1 / (k + 1),) * 3)
        region = self._region(self.box, 0)
        m, bins = self._look(frame, region)
        inside = self._inside(region, self.box, 0)
        self.hist = np.zeros((2, 4096))
        self._learn_colour(bins, inside * m, inside, 1)
        self.usual = max(float((m * inside).sum() / inside.sum()), 1e-3)
        self.rho, self.k, self.missing = 0.0, 0, 0
        self.calibration = (1, 1)
        measured, _ = self._measure(region, self._mask(m, bins, inside), self.box)
        self.calibration = [np.clip(r, 0.6, 1.6).item() ** s.calibrate * s.size_bias for r in (self.box.w / measured.w, self.box.h / measured.h)]
        self.heat = Heatmap(region, m)
        self.velocity = np.zeros(2)

    def _mask(self, m, bins, inside):
        s = self.settings
        top = max(float((m * inside).max()), 0.05)
        fg, bg = self.hist[0][bins], self.hist[1][bins]
        value = m / top * (1 + s.colour * (fg - bg) / (fg + bg + 4e-4))
        return ((value - s.threshold) * (s.sharpness / 2) + 0.5).clip(0, 1).astype(np.float32)

    def _measure(self, region, mask, box):
        s = self.settings
        mo = cv2.moments(mask * self._inside(region, box, self.rho, s.reach))
        if mo["m00"] < 2:
            return box, self.rho
        px, py = region.w / self.G, region.h / self.G
        a, b, c = mo["mu20"] / mo["m00"] + 1 / 12, mo["mu02"] / mo["m00"] + 1 / 12, mo["mu11"] / mo["m00"]
        rho = min(max(c / math.sqrt(a * b), -0.95), 0.95)
        k = (1 - rho**2) ** 0.25
        w, h = math.sqrt(12 * a) * k, math.sqrt(12 * b) * k
        f = (mo["m00"] / (w * h)) ** (s.mass / 2)
        centre = region.at((mo["m10"] / mo["m00"] + 0.5) / self.G, (mo["m01"] / mo["m00"] + 0.5) / self.G)
        return Box.around(centre, w * f * px * self.calibration[0], h * f * py * self.calibration[1]), rho

    def _objectness(self, region, m, scale=1.0):
        size = tuple(int(self.G * v * scale / 2) * 2 + 1 for v in (self.box.w / region.w, self.box.h / region.h))
        return cv2.blur(m, size, borderType=cv2.BORDER_CONSTANT)

    def _track(self, frame: Frame) -> Estimate:
        s, G = self.settings, self.G
        self.k += 1
        previous = self.box
        expected = previous.moved_to(tuple((previous.centre + s.momentum * self.velocity).tolist()))
        region = self._region(expected, self.k)
        m, bins = self._look(frame, region)
        obj = self._objectness(region, m)
        found = self.filter.detect(frame, expected)
        win = found.window.within(region)
        ax, ay = win.w * G / s.cells, win.h * G / s.cells
        response = cv2.warpAffine(found.response.max(0), np.array([[ax, 0, win.x * G - 0.5], [0, ay, win.y * G - 0.5]]), (G, G))
        u, v = expected.within(region).centre
        sigma = s.prior_sigma * previous.side * (1 + 0.2 * self.missing)
        prior = np.exp(-0.5 * (((self.axis - v) * region.h / sigma)[:, None] ** 2 + ((self.axis - u) * region.w / sigma) ** 2))
        total = obj / self.usual + s.filter_weight * response
        if s.surround:
            total = total - s.surround * 2 * self._objectness(region, m, 1.6) / self.usual
        (row, col), _ = refined_peak(total * prior)
        level = float(obj[round(row), round(col)])
        if self.missing >= s.patience and level < s.lost_below * self.usual:
            far = self._far_region()
            m2, bins2 = self._look(frame, far)
            place, top = refined_peak(self._objectness(far, m2))
            if top > s.found_above * self.usual:
                region, m, bins, (row, col), level = far, m2, bins2, place, top
        self.heat = Heatmap(region, m)
        confidence = min(level / self.usual, 1.0)
        if confidence < s.lost_below:
            self.missing += 1
            self.velocity *= 0.8
            self.box = self.confined(expected)
            return Estimate(self.box, confidence, True)
        self.missing = 0
        point = region.at((col + 0.5) / G, (row + 0.5) / G)
        if math.dist(point, found.box.centre) > s.agree * previous.side:
            found = self.filter.detect(frame, previous.moved_to(point))
        agreed = math.dist(point, found.box.centre) <= s.agree * previous.side
        box = previous.moved_to(found.box.centre).scaled((found.box.w / previous.w) ** s.filter_scale) if agreed else previous.moved_to(point)
        mask = self._mask(m, bins, self._inside(region, box, self.rho))
        measured, rho = self._measure(region, mask, box)
        give = 1 - s.rigid * min(max(found.peak, 0) / 0.6, 1) if agreed else 1
        firm = min(confidence / 0.8, 1) ** 2
        def moved(box, c, z, a):
            dw, dh = math.log(measured.w / box.w), math.log(measured.h / box.h)
            size, aspect = z * firm * (dw + dh) / 2, a * firm * (dw - dh) / 2
            centre = tuple(p + c * (q - p) for p, q in zip(box.centre, measured.centre))
            return self.confined(Box.around(centre, box.w * math.exp(size + aspect), box.h * math.exp(size - aspect)))
        self.box = moved(box, s.centre_gain * give, s.size_gain * give, s.aspect_gain * give)
        self.rho += s.tilt_gain * firm * (rho - self.rho)
        self.velocity += 0.5 * (np.subtract(self.box.centre, previous.centre) - self.velocity)
        self.filter.learn(frame, self.box, s.learning_rate)
        self.usual += 0.02 * (level - self.usual)
        if confidence >= s.learn_above:
            inside = self._inside(region, self.box, self.rho)
            labels = inside + s.self_label * (mask * self._inside(region, self.box, self.rho, 1.15) - inside) if s.self_label else inside
            self.object_map.learn(self._cells(labels), (0, s.slow_rate * (confidence > 0.85), s.fast_rate))
            self._learn_colour(bins, inside * m, inside, s.colour_rate)
        out = moved(self.box, *(s.report_gain * give,) * 3)
        w, h, t = self._axes(out, self.rho)
        corners = tuple(map(tuple, cv2.boxPoints((out.centre, (w, h), math.degrees(t))).tolist())) if t else None
        self.mask = mask
        return Estimate(out, confidence, False, corners)

    def _far_region(self):
        r = self.box.padded(self.settings.map_padding)
        u, v = ((self.k * 0.7548776662) % 1, (self.k * 0.5698402910) % 1)
        area = r.scaled(1 + 0.2 * self.missing).intersection(self.bounds)
        return r.moved_to(area.at(u, v))

    def _explain(self):
        return ObjectMapExplanation(self.heat)
