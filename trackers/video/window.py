"""A window that shows a picture above a line of text, and reports what the user does.

It uses Tk, because OpenCV's headless wheel has no windows and its full wheel aborts the process without a display.
"""

from __future__ import annotations

import tkinter
from collections import deque
from typing import cast

import cv2

from trackers.geometry import Box, Point
from trackers.interface import Frame
from trackers.video.gestures import Click, Drag, Gesture, Key, Pick, Press

SCREEN_SHARE = 0.9  # a larger picture is shrunk to this much of the screen
SHORTEST_DRAG = 3  # pixels on the screen; less is a click
NARROWEST_TEXT = 560  # pixels
TEXT_LINES = 3
QUEUED_KEYS = 10  # a key that is held down repeats faster than a slow tracker steps
SHIFT = 1  # Tk's bit for it


class Window:
    def __init__(self, pixel_aspect: float) -> None:
        try:
            self._root = tkinter.Tk()
        except tkinter.TclError as error:
            raise OSError("there is no display") from error
        self._root.withdraw()  # until there is a picture
        self._root.resizable(width=False, height=False)
        self._photo = tkinter.PhotoImage(master=self._root)
        self._view = tkinter.Canvas(self._root, highlightthickness=0, cursor="crosshair")
        self._view.create_image(0, 0, image=self._photo, anchor="nw")
        self._band = self._view.create_rectangle(0, 0, 0, 0, outline="yellow", width=2, state="hidden")
        self._view.pack(anchor="nw")
        self._text = tkinter.Label(self._root, justify="left", anchor="nw", height=TEXT_LINES, padx=6, pady=4)
        self._text.pack(fill="x")
        self._pixel_aspect = pixel_aspect
        self._scale = 1.0, 1.0  # the screen's pixels for each of the picture's, across and down
        self._anchor = 0, 0  # where the drag began
        self._gestures: deque[Gesture] = deque()

        self._root.protocol("WM_DELETE_WINDOW", lambda: self._gestures.append(Key("Escape")))
        self._root.bind("<Key>", self._key)
        self._view.bind("<ButtonPress-1>", self._press)
        self._view.bind("<B1-Motion>", self._move)
        self._view.bind("<ButtonRelease-1>", self._release)
        for button in ("<Button-2>", "<Button-3>"):  # the right one is the second on macOS
            self._view.bind(button, lambda event: self._gestures.append(Pick(self._in_picture(event.x, event.y))))

    def display(self, picture: Frame, title: str, text: str) -> None:
        height, width = picture.shape[:2]
        room = self._root.winfo_screenwidth() / (width * self._pixel_aspect), self._root.winfo_screenheight() / height
        scale = min(1.0, SCREEN_SHARE * min(room))
        size = max(1, round(width * scale * self._pixel_aspect)), max(1, round(height * scale))
        self._scale = size[0] / width, size[1] / height
        fitted = cast(
            Frame, cv2.resize(picture, size, interpolation=cv2.INTER_AREA if scale < 0.5 else cv2.INTER_LINEAR)
        )
        self._photo.configure(data=cv2.imencode(".ppm", fitted)[1].tobytes(), width=size[0], height=size[1])
        self._view.configure(width=size[0], height=size[1])
        self._text.configure(text=text, wraplength=max(size[0], NARROWEST_TEXT) - 12)
        self._root.minsize(NARROWEST_TEXT, 0)
        self._root.title(title)
        if self._root.state() == "withdrawn":
            self._root.deiconify()
        self._root.update()

    def gesture(self) -> Gesture | None:
        self._root.update()
        return self._gestures.popleft() if self._gestures else None

    def hide(self) -> None:
        self._root.withdraw()
        self._root.update()

    def close(self) -> None:
        self._root.destroy()

    def _key(self, event: tkinter.Event[tkinter.Misc]) -> None:
        key = Key(event.keysym, shift=bool(int(event.state) & SHIFT))
        if self._gestures.count(key) < QUEUED_KEYS:
            self._gestures.append(key)

    def _press(self, event: tkinter.Event[tkinter.Canvas]) -> None:
        self._anchor = event.x, event.y
        self._gestures.append(Press())

    def _move(self, event: tkinter.Event[tkinter.Canvas]) -> None:
        self._view.coords(self._band, *self._anchor, event.x, event.y)
        self._view.itemconfigure(self._band, state="normal")

    def _release(self, event: tkinter.Event[tkinter.Canvas]) -> None:
        self._view.itemconfigure(self._band, state="hidden")
        xs, ys = sorted((self._anchor[0], event.x)), sorted((self._anchor[1], event.y))
        sides = xs[1] - xs[0], ys[1] - ys[0]
        (left, top), (right, bottom) = map(self._in_picture, xs, ys)
        if min(sides) >= SHORTEST_DRAG:
            self._gestures.append(Drag(Box(left, top, right - left, bottom - top)))
        elif max(sides) < SHORTEST_DRAG:
            self._gestures.append(Click(self._in_picture(*self._anchor)))

    def _in_picture(self, x: int, y: int) -> Point:
        return x / self._scale[0], y / self._scale[1]
