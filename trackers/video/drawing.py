"""Shapes and text on BGR images. Everything is drawn in place."""

import math
from collections.abc import Sequence
from typing import cast

import cv2
import numpy as np

from trackers import Box, Estimate, Point
from trackers.interface import Frame, Mask

Colour = tuple[int, int, int]  # blue, green, red

WHITE: Colour = (255, 255, 255)
INK: Colour = (40, 35, 30)
GREY: Colour = (135, 130, 125)
PALE: Colour = (232, 228, 225)
RED: Colour = (40, 40, 230)
BLUE: Colour = (225, 105, 20)
GREEN: Colour = (70, 170, 20)
ORANGE: Colour = (0, 140, 245)
TARGET_COLOURS: tuple[Colour, ...] = (RED, (190, 60, 170), (170, 160, 0), (20, 90, 150), (150, 90, 240), (0, 150, 140))

MASK_OPACITY = 0.45
FONT = cv2.FONT_HERSHEY_SIMPLEX
FAR = 1e5  # coordinates are clamped to this, so that they fit OpenCV's integers


def target_colour(identity: int) -> Colour:
    return TARGET_COLOURS[(identity - 1) % len(TARGET_COLOURS)]


def draw_mask(image: Frame, mask: Mask, colour: Colour) -> None:
    left, top, width, height = cv2.boundingRect(np.ascontiguousarray(mask, bool).view(np.uint8))
    if width:
        part = np.s_[top : top + height, left : left + width]
        tinted = cv2.addWeighted(image[part], 1 - MASK_OPACITY, np.full_like(image[part], colour), MASK_OPACITY, 0)
        cv2.copyTo(tinted, mask[part].astype(np.uint8), image[part])


def draw_estimate(image: Frame, estimate: Estimate, name: str, colour: Colour, zoom: float = 1.0) -> None:
    """The box with its label, thin while the target is lost. `image` is the frame enlarged by `zoom`."""
    corners = [(x * zoom, y * zoom) for x, y in estimate.corners or corners_of(estimate.box)]
    size = max(1.0, min(image.shape[:2]) / 600)
    draw_outline(image, corners, colour, 1 if estimate.lost else round(2 * size))

    label = "#" * name.isdecimal() + (f"{name} lost" if estimate.lost else f"{name} {estimate.confidence:.0%}")
    width, height = text_width(label, 0.45 * size) + 8 * size, 18 * size
    left, top = min(corners, key=lambda corner: (round(corner[1]), corner[0]))
    left = max(0, min(left, image.shape[1] - width))
    top = max(0, min(top, image.shape[0]) - height)
    fill(image, Box(left, top, width, height), colour)
    write(image, label, (left + 4 * size, top + 14 * size), WHITE, 0.45 * size)


def draw_box(image: Frame, box: Box, colour: Colour, thickness: int = 2) -> None:
    draw_outline(image, corners_of(box), colour, thickness)


def draw_outline(image: Frame, points: Sequence[Point], colour: Colour, thickness: int, closed: bool = True) -> None:
    cv2.polylines(
        image, [np.array([pixel(point) for point in points], np.int32)], closed, colour, thickness, cv2.LINE_AA
    )


def draw_dot(image: Frame, centre: Point, colour: Colour, radius: int = 5) -> None:
    cv2.circle(image, pixel(centre), radius + 2, WHITE, cv2.FILLED, cv2.LINE_AA)
    cv2.circle(image, pixel(centre), radius, colour, cv2.FILLED, cv2.LINE_AA)


def draw_bar(image: Frame, slot: Box, share: float, colour: Colour) -> None:
    fill(image, slot, PALE)
    if share > 0:
        fill(image, slot._replace(w=slot.w * share), colour)


def fill(image: Frame, box: Box, colour: Colour) -> None:
    cv2.rectangle(image, pixel(box.at(0, 0)), pixel(box.at(1, 1)), colour, cv2.FILLED)


def write(image: Frame, text: str, baseline: Point, colour: Colour = INK, size: float = 0.5) -> None:
    cv2.putText(image, text, pixel(baseline), FONT, size, colour, math.ceil(size), cv2.LINE_AA)


def text_width(text: str, size: float = 0.5) -> int:
    return cv2.getTextSize(text, FONT, size, math.ceil(size))[0][0]


def paste(image: Frame, patch: Frame, corner: Point) -> None:
    left, top = pixel(corner)
    image[top : top + patch.shape[0], left : left + patch.shape[1]] = patch


def cut_out(image: Frame, region: Box, size: tuple[int, int]) -> Frame:
    """`region` stretched to `size` (width, height), and grey where it leaves the image."""
    step_x, step_y = region.w / size[0], region.h / size[1]
    # OpenCV puts a pixel's centre on the integers, where a Box has its corner.
    matrix = np.array([[step_x, 0, region.x + (step_x - 1) / 2], [0, step_y, region.y + (step_y - 1) / 2]])
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return cast(Frame, cv2.warpAffine(image, matrix, size, flags=flags, borderValue=GREY))


def resized(image: Frame, factor: float) -> Frame:
    """Always a new array."""
    size = max(1, round(image.shape[1] * factor)), max(1, round(image.shape[0] * factor))
    return cast(Frame, cv2.resize(image, size, interpolation=cv2.INTER_AREA if factor < 1 else cv2.INTER_LINEAR))


def corners_of(box: Box) -> list[Point]:
    return [box.at(0, 0), box.at(1, 0), box.at(1, 1), box.at(0, 1)]


def pixel(point: Point) -> tuple[int, int]:
    x, y = (round(max(-FAR, min(value, FAR))) for value in point)
    return x, y
