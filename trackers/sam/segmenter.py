"""SAM 2 with its memory, on one crop of each frame."""

import numpy as np
import torch.nn.functional as F
from torch import Tensor

from trackers.geometry import Box
from trackers.imaging import crop
from trackers.interface import Frame, Mask
from trackers.runtime import Runtime
from trackers.sam.decoder import Decoder, Proposals
from trackers.sam.encoder import Encoder
from trackers.sam.memory import WIDTH, MemoryBank
from trackers.sam.network import CELL, SAM2
from trackers.sam.segment import Segment


class Segmenter:
    def __init__(self, runtime: Runtime, network: SAM2, size: int, memories: int, stride: int) -> None:
        self._runtime, self._size, self._stride = runtime, size, stride
        self._encoder, self._decoder = Encoder(network, size), Decoder(network, size)
        self._bank = MemoryBank(network, size, memories)
        self._cells = network.gain.new_zeros(1, size // CELL, size // CELL, WIDTH).permute(0, 3, 1, 2)
        self._pointers = network.gain.new_zeros(3, WIDTH)
        self._look = runtime.stage(self._propose)
        self._learn = runtime.stage(self._remember)

    def start(self, frame: Frame, region: Box, mask: Mask) -> None:
        """Forget all else, and remember the target in this mask of the frame."""
        features = self._encoder(self._runtime.tensor(crop(frame, region, self._size)))
        inside = self._runtime.tensor(crop(mask.view(np.uint8) * 255, region, self._size)[..., 0] > 127)
        self._bank.start(features.cells, inside)
        self._learnt = 0

    def look(self, frame: Frame, region: Box) -> list[Segment]:
        """SAM's three readings of the target in this region."""
        return self._look(crop(frame, region, self._size)).segments(region)

    def learn(self, segment: Segment) -> None:
        """Remember one of the latest readings."""
        self._learn(segment.logits, np.array([segment.reading]), np.array(self._learnt % self._stride == 0))
        self._learnt += 1

    def _propose(self, patch: Tensor) -> Proposals:
        features = self._encoder(patch)
        proposals = self._decoder(features._replace(cells=self._bank.recall(features.cells)))
        self._cells.copy_(features.cells)
        self._pointers.copy_(proposals.pointers)
        return proposals

    def _remember(self, logits: Tensor, reading: Tensor, keep_latest: Tensor) -> None:
        mask = F.interpolate(logits[None, None], self._size, mode="bilinear")[0, 0].sigmoid()
        self._bank.add(self._cells, mask, self._pointers[reading], keep_latest)
