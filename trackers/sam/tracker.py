"""WSJSSC_SAM: WSJSSC_Plus says where to look, SAM 2 draws the mask there, and the mask corrects WSJSSC_Plus."""

from dataclasses import replace

import numpy as np

from trackers.base import workable
from trackers.cues import Cue, box_of
from trackers.features.networks.loading import load
from trackers.geometry import Box
from trackers.imaging import checked_bounds
from trackers.interface import Estimate, Frame
from trackers.plus.shape import Shape
from trackers.plus.tracker import WSJSSCPlus
from trackers.plus.verifier import Sighting
from trackers.sam.boxing import Boxing, enclosing, region_round
from trackers.sam.network import SAM2
from trackers.sam.prompts import Prompter
from trackers.sam.segment import Segment
from trackers.sam.segmenter import Segmenter
from trackers.sam.settings import SAMSettings

AGREEMENT = 0.5  # the overlap from which a mask and a sighting are of one object
CENTRAL = 0.4  # the share of a crop's sides within which Plus may move it without a second opinion
SIZE_GAIN = 0.5  # how far Plus's size moves to a wholly trusted mask's in one frame
PART = 0.8  # a mask with less of the sighting's area may be the part that an occluder leaves in view...
PART_GAIN = 0.1  # ...and moves it only this far
WIDENING = 0.25  # of the crop, for each frame that the target has been lost...
WIDEST = 2.0  # ...up to this factor


class WSJSSCSAM(WSJSSCPlus):
    settings: SAMSettings

    def _build(self) -> None:
        super()._build()
        settings = self.settings
        network = load(SAM2, settings.sam_network(), self.runtime.device)
        self.first_prompter = Prompter(self.runtime, network, settings.first_crop_size)
        self.prompter = Prompter(self.runtime, network, settings.crop_size)
        self.segmenter = Segmenter(self.runtime, network, settings.crop_size, settings.memories, settings.memory_stride)

    def _interpret(self, frame: Frame, cue: Cue) -> Estimate:
        bounds = checked_bounds(frame)
        if cue.mask is not None:
            mask = cue.mask
        elif cue.point is not None:
            mask = self.first_prompter.from_point(frame, bounds, cue.point).pasted(bounds)
        else:
            mask = self.first_prompter.from_box(frame, bounds, cue.required_box()).pasted(bounds)
        self._extent = box_of(mask)  # the latest mask's own box
        box = cue.box or self._extent
        self._boxing = Boxing(workable(box), self._extent, bounds)
        self.segmenter.start(frame, self._crop(self._extent, bounds), mask)
        return Estimate(box, mask=mask)

    def _track(self, frame: Frame) -> Estimate:
        sighting = self._search(frame)
        segment = self._draw(frame, sighting)
        needed = self.settings.returned_above if self.verifier.frames_lost else self.settings.present_above
        if segment.presence < needed:
            sighting = Sighting(self.shape if sighting.is_far else sighting.shape, segment.trust, lost=True)
        elif verdict := self._verified(frame, segment, sighting):
            return self._follow_mask(frame, segment, verdict)
        return self._follow_plus(frame, sighting, segment.trust)

    def _draw(self, frame: Frame, sighting: Sighting) -> Segment:
        """SAM's mask where Plus sees the target. A leap may be to a look-alike, so then the old place goes first."""
        (x, y), (x0, y0) = sighting.shape.box.centre, self.box.centre
        if not self._crop(self.box, self.bounds).moved_to((x0, y0)).scaled(CENTRAL).contains((x, y)):
            segment = self._read(frame, self._extent, self.box)
            if segment.trust >= self.settings.trusted_above and self._is_plausible(segment, self._extent):
                return segment
        return self._read(frame, self._extent.shifted(x - x0, y - y0), sighting.shape.box)

    def _read(self, frame: Frame, expected: Box, whole: Box) -> Segment:
        """The best of SAM's readings of a crop round the expected mask and the whole target, hidden parts included."""

        def merit(segment: Segment) -> float:
            steadiness = self.settings.steadiness * segment.box.overlap(expected) if segment.box else 0
            return self._is_plausible(segment, expected) + segment.quality + steadiness

        widening = min(1 + WIDENING * self.verifier.frames_lost, WIDEST)
        reach = enclosing(expected, self._boxing.extent(whole)).scaled(widening)
        for _ in range(2):  # the second crop is for a mask that the first one cuts
            readings = self.segmenter.look(frame, self._crop(reach, self.bounds))
            segment = max((reading.without_strays(reach) for reading in readings), key=merit)
            is_target = segment.presence >= self.settings.present_above and self._is_plausible(segment, expected)
            if not (segment.box and is_target and segment.is_cut(self.bounds)):
                break
            reach = enclosing(segment.box, expected.moved_to(segment.box.centre))
        return segment

    def _is_plausible(self, segment: Segment, expected: Box) -> bool:
        """Whether the mask has neither leaked nor leapt. A lost target may come back anywhere and at any size."""
        if segment.box is None or self.verifier.frames_lost:
            return segment.box is not None
        is_swollen = segment.box.area > self.settings.most_growth * self._boxing.extent(self.box).area
        return segment.box.overlap(expected) > 0 and (segment.trust >= self.settings.sure_above or not is_swollen)

    def _verified(self, frame: Frame, segment: Segment, sighting: Sighting) -> Sighting | None:
        """The mask as a sighting, or None. One that Plus doubts must be trusted, or continue the track."""
        if segment.box is None or segment.trust < self.settings.mask_above:
            return None
        if not (sighting.lost or self._is_plausible(segment, enclosing(self._extent, sighting.shape.box))):
            return None
        shape = Shape(self._boxing.box(segment.box, sighting.shape.box))
        agrees = not sighting.lost and shape.box.overlap(sighting.shape.box) >= AGREEMENT
        verdict = sighting if agrees else self._judge(frame, shape)
        if verdict.lost and self.verifier.frames_lost and segment.trust < self.settings.trusted_above:
            return None
        is_part = sighting.shape.box.contains(shape.box.centre) and shape.box.area < PART * sighting.shape.box.area
        centre, size = (PART_GAIN, PART_GAIN) if is_part else (1, SIZE_GAIN * segment.trust**2)
        return replace(verdict, shape=sighting.shape.towards(shape, centre, size, size, tilt=1), lost=False)

    def _follow_mask(self, frame: Frame, segment: Segment, verdict: Sighting) -> Estimate:
        assert segment.box
        self._extent = segment.box
        if segment.trust >= self.settings.trusted_above:
            self.segmenter.learn(segment)
        confidence = (self._settle(frame, verdict).confidence + segment.trust) / 2
        corners = segment.corners() if self.settings.tilt_gain else None
        box = self._boxing.box(segment.box, self.box)
        return Estimate(box, confidence, corners=corners, mask=segment.pasted(self.bounds))

    def _follow_plus(self, frame: Frame, sighting: Sighting, trust: float) -> Estimate:
        """SAM's memory has failed. If Plus still sees the target, its box is the prompt for this frame's mask."""
        estimate = self._settle(frame, sighting)
        self._extent = self._boxing.extent(self.box)
        confidence = (estimate.confidence + trust) / 2
        if estimate.lost:
            return replace(self._unseen(), confidence=confidence)
        mask = self.prompter.from_box(frame, self.bounds, self.box).pasted(self.bounds)
        return Estimate(self.box, confidence, mask=mask)

    def _unseen(self) -> Estimate:
        return replace(super()._unseen(), mask=np.zeros((int(self.bounds.h), int(self.bounds.w)), bool))

    def _crop(self, extent: Box, bounds: Box) -> Box:
        return region_round(extent, self.settings.crop_padding, self.settings.context, bounds)
