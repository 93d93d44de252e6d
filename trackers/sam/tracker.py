"""WSJSSC_SAM: WSJSSC_Plus says where to look, SAM 2 draws the mask there, and the mask corrects WSJSSC_Plus."""

from dataclasses import replace

import numpy as np

from trackers.cues import Cue, box_of
from trackers.features.networks.loading import load
from trackers.imaging import checked_bounds
from trackers.interface import Estimate, Frame
from trackers.plus.shape import Shape
from trackers.plus.tracker import WSJSSCPlus
from trackers.sam.network import SAM2
from trackers.sam.prompts import Prompter
from trackers.sam.segment import region_round
from trackers.sam.segmenter import Segmenter
from trackers.sam.settings import SAMSettings


class WSJSSCSAM(WSJSSCPlus):
    settings: SAMSettings

    def _build(self) -> None:
        super()._build()
        network = load(SAM2, self.settings.sam_network(), self.runtime.device)
        self.prompter = Prompter(self.runtime, network)
        self.segmenter = Segmenter(self.runtime, network, self.settings.crop_size, self.settings.memories)

    def _interpret(self, frame: Frame, cue: Cue) -> Estimate:
        bounds = checked_bounds(frame)
        if cue.mask is not None:
            mask = cue.mask
        elif cue.point is not None:
            mask = self.prompter.from_point(frame, bounds, cue.point).pasted(bounds)
        else:
            mask = self.prompter.from_box(frame, bounds, cue.required_box()).pasted(bounds)
        self._extent = box_of(mask)
        self.segmenter.start(frame, region_round(self._extent, self.settings.crop_padding, bounds), mask)
        return Estimate(cue.box or self._extent, mask=mask)

    def _start(self, frame: Frame) -> None:
        super()._start(frame)
        self._proportion = self.box.intersection(self.bounds).within(self._extent)

    def _track(self, frame: Frame) -> Estimate:
        sighting = self._search(frame)
        (x, y), (x0, y0) = sighting.shape.box.centre, self.box.centre
        extent = self._extent._replace(x=self._extent.x + x - x0, y=self._extent.y + y - y0)
        region = region_round(extent, self.settings.crop_padding, self.bounds)
        segment = max(self.segmenter.look(frame, region), key=lambda segment: segment.quality)
        confidence = segment.quality * segment.presence
        if segment.box is None or confidence < self.settings.mask_above:
            self._settle(frame, replace(sighting, lost=True))
            return replace(self._unseen(), confidence=confidence)
        self._extent = segment.box
        box = segment.box.part(self._proportion)
        self.segmenter.learn(segment)
        self._settle(frame, replace(self._judge(frame, Shape(box)), lost=False))
        return Estimate(box, confidence, mask=segment.pasted(self.bounds))

    def _unseen(self) -> Estimate:
        return replace(super()._unseen(), mask=np.zeros((int(self.bounds.h), int(self.bounds.w)), bool))
