"""Other ways in which the first frame's target might have looked."""

import cv2
import numpy as np
from cv2.typing import MatLike

from trackers.geometry import Box
from trackers.interface import Frame


def altered_views(patch: Frame, region: Box) -> list[Frame]:
    """A square patch of `region`: mirrored, blurred each way, and turned about its centre."""
    mirrored, blur = cv2.flip(patch, 1), len(patch) // 32 * 2 + 1
    turns = (mirrored, -45), (patch, -20), (mirrored, 20), (patch, 45)
    views = [mirrored, cv2.blur(patch, (blur, 1)), cv2.blur(mirrored, (1, blur))]
    views += [_turned(view, region, degrees) for view, degrees in turns]
    return [np.asarray(view) for view in views]


def _turned(patch: MatLike, region: Box, degrees: float) -> MatLike:
    """The turn is the frame's: the patch is stretched, unless the region is square."""
    stretch = np.diag([region.w, region.h])
    turn = np.linalg.inv(stretch) @ cv2.getRotationMatrix2D((0, 0), degrees, 1)[:, :2] @ stretch
    centre = np.full(2, (len(patch) - 1) / 2)
    placing = np.column_stack([turn, centre - turn @ centre])
    return cv2.warpAffine(patch, placing, patch.shape[:2], borderMode=cv2.BORDER_REFLECT)
