"""The demo's sequences, drawn on the spot: a change of scale, an occlusion and a distractor."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from cv2.typing import MatLike

from trackers import Box
from vot_wrappers.datasets.annotations import Region
from vot_wrappers.datasets.sequences import Sequence

ORIGIN = "synthetic"
LENGTH = 380  # EAO averages over runs of up to 371 frames
WIDTH, HEIGHT = 480, 320

_WHITE, _BLACK = (245, 245, 245, 255), (25, 25, 25, 255)

Motion = Callable[[float], Box]  # the place at each time from 0 to 1


@dataclass(frozen=True)
class Actor:
    sprite: MatLike  # BGRA
    motion: Motion


@dataclass(frozen=True)
class Scene:
    name: str
    tag: str  # marks the frames in which another actor meets the target, or all if it is alone
    actors: list[Actor]  # from back to front
    target: int = 0


def draw_dataset(folder: Path) -> list[Sequence]:
    return [_film(scene, _backdrop(seed), folder / scene.name) for seed, scene in enumerate(_scenes())]


def _scenes() -> list[Scene]:
    def wave(time: float, cycles: float, phase: float = 0) -> float:
        return math.sin(2 * math.pi * (cycles * time + phase))

    def bounce(time: float) -> Box:
        side = 56 * 1.6 ** wave(time, 1.5)
        return Box.around((240 + 150 * wave(time, 1), 170 + 70 * wave(time, 3)), side, side)

    def drive(time: float) -> Box:
        return Box.around((240 - 170 * wave(time, 1.5, 0.25), 225 + 20 * wave(time, 2)), 84, 42)

    def swim(phase: float, depth: float) -> Motion:
        return lambda time: Box.around((240 + 160 * wave(time, 1.5, phase), depth + 50 * wave(time, 2.5)), 72, 42)

    fish, other_fish = Actor(_fish((20, 130, 250, 255)), swim(0.75, 165)), _fish((30, 160, 235, 255))
    return [
        Scene("beachball", "size_change", [Actor(_ball(), bounce)]),
        Scene("toycar", "occlusion", [Actor(_car(), drive), Actor(_tree(), lambda _: Box(180, 60, 120, 240))]),
        Scene("clownfish", "distractor", [Actor(other_fish, swim(0.25, 145)), fish], target=1),
    ]


def _film(scene: Scene, backdrop: MatLike, folder: Path) -> Sequence:
    folder.mkdir(parents=True)
    frames = [folder / f"{number}.jpg" for number in range(1, LENGTH + 1)]
    groundtruth: list[Region | None] = []
    tagged = []
    for index, path in enumerate(frames):
        boxes = [Box(*map(round, actor.motion(index / LENGTH))) for actor in scene.actors]
        frame = backdrop.copy()
        for actor, box in zip(scene.actors, boxes, strict=True):
            _paste(frame, actor.sprite, box)
        cv2.imencode(".jpg", frame)[1].tofile(path)
        target = boxes.pop(scene.target)
        groundtruth.append(tuple(target))
        tagged.append(all(target.intersection(other).area > 0 for other in boxes))
    return Sequence(scene.name, frames, groundtruth, {scene.tag: tagged}, {"origin": ORIGIN})


def _paste(frame: MatLike, sprite: MatLike, box: Box) -> None:
    x, y, w, h = map(int, box)
    sprite = cv2.resize(sprite, (w, h), interpolation=cv2.INTER_AREA)
    behind = frame[y : y + h, x : x + w]
    behind[:] = sprite[..., :3] + behind * (1 - sprite[..., 3:] / 255)  # shrinking has premultiplied the edges


def _backdrop(seed: int) -> MatLike:
    """Sky over grass, with blotches at several scales for a tracker to mistake."""
    random = np.random.default_rng(seed)
    picture = cv2.resize(np.array([[[215, 180, 140]], [[90, 140, 100]]], np.float32), (WIDTH, HEIGHT))
    for cells, strength in ((6, 12), (24, 9), (96, 6)):
        blotches = random.normal(0, strength, (cells, cells, 1)) + random.normal(0, strength / 3, (cells, cells, 3))
        picture = picture + cv2.resize(blotches, (WIDTH, HEIGHT), interpolation=cv2.INTER_CUBIC)
    return np.clip(picture, 0, 255).astype(np.uint8)


def _ball() -> MatLike:
    sprite = np.zeros((200, 200, 4), np.uint8)
    colours = [(40, 40, 220, 255), _WHITE, (200, 90, 20, 255), _WHITE, (30, 210, 245, 255), _WHITE]
    for index, colour in enumerate(colours):
        cv2.ellipse(sprite, (100, 100), (99, 99), 15, 60 * index, 60 * (index + 1), colour, cv2.FILLED)
    cv2.circle(sprite, (100, 100), 20, _BLACK, cv2.FILLED)
    return sprite


def _car() -> MatLike:
    sprite = np.zeros((100, 200, 4), np.uint8)
    body = [(0, 80), (0, 42), (35, 36), (58, 0), (130, 0), (158, 36), (199, 48), (199, 80)]
    cv2.fillPoly(sprite, [np.array(body)], (35, 35, 200, 255))
    for window in ([(48, 36), (64, 8), (91, 8), (91, 36)], [(99, 36), (99, 8), (126, 8), (146, 36)]):
        cv2.fillPoly(sprite, [np.array(window)], (240, 220, 190, 255))
    for x in (45, 155):
        cv2.circle(sprite, (x, 78), 21, _BLACK, cv2.FILLED)
        cv2.circle(sprite, (x, 78), 9, _WHITE, cv2.FILLED)
    return sprite


def _tree() -> MatLike:
    sprite = np.zeros((240, 120, 4), np.uint8)
    cv2.rectangle(sprite, (38, 80), (82, 240), (35, 65, 100, 255), cv2.FILLED)
    for x, y, green in ((36, 70, 95), (84, 70, 110), (60, 36, 125)):
        cv2.circle(sprite, (x, y), 35, (40, green, 35, 255), cv2.FILLED)
    return sprite


def _fish(colour: tuple[int, int, int, int]) -> MatLike:
    sprite = np.zeros((120, 200, 4), np.uint8)
    cv2.fillPoly(sprite, [np.array([(0, 12), (70, 60), (0, 108)])], colour)
    cv2.ellipse(sprite, (120, 60), (79, 59), 0, 0, 360, colour, cv2.FILLED)
    for x, reach in ((88, 52), (132, 57)):
        cv2.ellipse(sprite, (x, 60), (9, reach), 0, 0, 360, _WHITE, cv2.FILLED)
    cv2.circle(sprite, (168, 48), 9, _BLACK, cv2.FILLED)
    return sprite
