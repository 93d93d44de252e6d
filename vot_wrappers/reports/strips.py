"""A strip of frames round each failure, with the annotation and the tracker's box."""

import io
import math
from dataclasses import dataclass
from functools import cache
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

import numpy as np
from matplotlib.font_manager import findfont
from PIL import Image, ImageDraw, ImageFont
from vot.dataset import Dataset, Sequence
from vot.region import Region, RegionType

from vot_wrappers.reports.entrants import Entrant
from vot_wrappers.scoring import ResetScores, Run
from vot_wrappers.scoring.figures import Floats
from vot_wrappers.scoring.protocols import Protocol

_OFFSETS = (-10, -5, -2, -1, 0, 5)  # frames from the failure; the challenges restart a tracker five frames on
_MOST = 200  # strips of one tracker
_TILE = (200, 150)
_GAP, _HEADING = 4, 24
_TRUTH, _TRACKER, _FAILED = "#00e5ff", "#ffd600", "#c62828"


@dataclass(frozen=True)
class Strip:
    caption: str
    jpeg: bytes


class Strips(NamedTuple):
    drawn: list[Strip]
    total: int


def failure_strips(entrant: Entrant, protocol: Protocol, dataset: Dataset) -> Strips:
    """Repetitions that fail on the same frame share a strip. Of very many, an even sample is drawn."""
    scores = entrant.scores.get(protocol)
    by_sequence = scores.failure_frames if isinstance(scores, ResetScores) else {}
    failures = sorted({(name, frame) for name, runs in by_sequence.items() for run in runs for frame in run})
    drawn = []
    for name, chosen in groupby(failures[:: math.ceil(len(failures) / _MOST) or 1], key=itemgetter(0)):
        runs = entrant.read(protocol, dataset[name])
        for _, frame in chosen:
            failed = [run for run in runs if frame in run.failures]
            share = f", in {len(failed)} of {len(runs)} runs" if len(runs) > 1 else ""
            caption = f"{entrant.legend} on {name}: failure at frame {frame + 1}{share}"
            drawn.append(Strip(caption, _draw(dataset[name], failed[0], frame, caption)))
    return Strips(drawn, len(failures))


def strips_pdf(strips: list[Strip]) -> bytes:
    """A page for each strip, so that LaTeX can include one by its number."""
    first, *rest = (Image.open(io.BytesIO(strip.jpeg)) for strip in strips)
    pdf = io.BytesIO()
    first.save(pdf, "PDF", save_all=True, append_images=rest, resolution=180, quality=90)
    return pdf.getvalue()


def _draw(sequence: Sequence, run: Run, failure: int, caption: str) -> bytes:
    frames = [failure + offset for offset in _OFFSETS if 0 <= failure + offset < len(run)]
    strip = Image.new("RGB", (len(_OFFSETS) * (_TILE[0] + _GAP) - _GAP, _HEADING + _TILE[1]), "white")
    ImageDraw.Draw(strip).text((0, 3), caption, "#222222", _font())
    outlines = [_outline(regions[frame]) for frame in frames for regions in (run.truth, run.regions)]
    window = _window(np.concatenate(outlines), sequence.size)
    for place, frame in enumerate(frames):
        strip.paste(_tile(sequence, run, frame, window), (place * (_TILE[0] + _GAP), _HEADING))
    jpeg = io.BytesIO()
    strip.save(jpeg, "JPEG", quality=80)
    return jpeg.getvalue()


def _tile(sequence: Sequence, run: Run, frame: int, window: tuple[int, int, int, int]) -> Image.Image:
    tile = Image.fromarray(sequence.frame(frame).image()).crop(window).resize(_TILE)
    pen = ImageDraw.Draw(tile)
    for region, colour in ((run.truth[frame], _TRUTH), (run.regions[frame], _TRACKER)):
        if len(points := (_outline(region) - window[:2]) * _TILE[0] / (window[2] - window[0])):
            closed = [*map(tuple, points), tuple(points[0])]
            pen.line(closed, "black", width=4)  # so that it shows on any background
            pen.line(closed, colour, width=2)
    event = " lost" if frame in run.failures else " start" if frame in run.starts else ""
    label = f" {frame + 1}{event} "
    pen.rectangle((0, 0, pen.textlength(label, _font()), 18), _FAILED if frame in run.failures else "#222222")
    pen.text((0, 1), label, "white", _font())
    return tile


def _outline(region: Region) -> Floats:
    points = [] if region.type == RegionType.SPECIAL else region.convert(RegionType.POLYGON).points()
    return np.array(points, dtype=float).reshape(-1, 2)


def _window(points: Floats, image_size: tuple[int, int]) -> tuple[int, int, int, int]:
    """One view for the whole strip, in a tile's shape: all the boxes, with a margin, inside the image if it fits."""
    image, tile = np.array(image_size), np.array(_TILE)
    inside = np.clip(points, 0, image) if len(points) else np.array([(0, 0), image])
    low, high = inside.min(axis=0), inside.max(axis=0)
    zoom = max(min(1.5 * max((high - low) / tile), min(image / tile)), max((high - low) / tile), 0.5)
    size = zoom * tile
    corner = np.where(size < image, np.clip((low + high - size) / 2, 0, image - size), (image - size) / 2)
    left, top, right, bottom = map(round, (*corner, *(corner + size)))
    return left, top, right, bottom


@cache
def _font() -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(findfont("DejaVu Sans"), 14)
