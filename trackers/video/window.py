"""A window in which to draw the start boxes and watch the tracking.

It uses Tk, because OpenCV's headless wheel has no windows and its full wheel aborts the process without a display.
"""

import sys
import time
import tkinter
from collections.abc import Callable

import cv2

from trackers import Box, Point
from trackers.interface import Frame
from trackers.video.drawing import draw_box, resized, target_colour

SCREEN_SHARE = 0.9  # a larger picture is shrunk to this much of the screen
SHORTEST_DRAG = 3  # pixels on the screen; less is a stray click
POLL_SECONDS = 0.02
INSTRUCTIONS = "Drag a box round each target. Enter: start, Backspace: undo, Esc: cancel"


class Window:
    def __init__(self) -> None:
        try:
            self._root = tkinter.Tk()
        except tkinter.TclError as error:
            raise OSError("there is no display") from error
        self._root.withdraw()  # until there is a picture
        self._root.resizable(width=False, height=False)
        self._photo = tkinter.PhotoImage(master=self._root)
        self._view = tkinter.Label(self._root, image=self._photo, borderwidth=0, padx=0, pady=0, anchor="nw")
        self._view.pack(anchor="nw")
        self._scale = 1.0  # the screen's pixels for each of the picture's
        self._shown_at = 0.0
        self.dismissed = False
        self._root.protocol("WM_DELETE_WINDOW", self._dismiss)
        for key in ("<Escape>", "q"):
            self._root.bind(key, lambda _: self._dismiss())

    def select(self, image: Frame, live: Callable[[], Frame] | None = None) -> tuple[Frame, list[Box]]:
        """The boxes that the user draws, and the image they are in. A `live` view moves until the first drag."""
        selection = self._listen()
        self._root.title(INSTRUCTIONS)
        print(INSTRUCTIONS, file=sys.stderr)  # a small window cuts its title short
        self._view.configure(cursor="crosshair")
        while not selection.confirmed:
            if self.dismissed:
                raise ValueError("no target was selected")
            if live and not selection.visible():
                image = live()
            picture = self._fitted(image)
            for target, box in enumerate(selection.visible()):
                draw_box(picture, box, target_colour(target))
            self._display(picture)
            time.sleep(POLL_SECONDS)
        self._view.configure(cursor="")
        whole = Box(0, 0, image.shape[1], image.shape[0])
        return image, [Box(*(value / self._scale for value in box)).intersection(whole) for box in selection.boxes]

    def play(self, picture: Frame, rate: float) -> None:
        """Show the next picture, no sooner than `rate` allows."""
        time.sleep(max(0.0, self._shown_at + 1 / rate - time.monotonic()))
        self._shown_at = time.monotonic()
        self._root.title("vot-trackers (Esc: stop)")
        self._display(self._fitted(picture))

    def hide(self) -> None:
        self._root.withdraw()
        self._root.update()

    def close(self) -> None:
        self._root.destroy()

    def _listen(self) -> "Selection":
        selection = Selection()
        self._view.bind("<ButtonPress-1>", lambda event: selection.press((event.x, event.y)))
        self._view.bind("<B1-Motion>", lambda event: selection.drag((event.x, event.y)))
        self._view.bind("<ButtonRelease-1>", lambda event: selection.release((event.x, event.y)))
        self._root.bind("<BackSpace>", lambda _: selection.undo())
        for key in ("<Return>", "<KP_Enter>", "<space>"):
            self._root.bind(key, lambda _: selection.confirm())
        return selection

    def _dismiss(self) -> None:
        self.dismissed = True

    def _fitted(self, image: Frame) -> Frame:
        height, width = image.shape[:2]
        room = min(self._root.winfo_screenwidth() / width, self._root.winfo_screenheight() / height)
        self._scale = min(1.0, SCREEN_SHARE * room)
        return resized(image, self._scale)

    def _display(self, picture: Frame) -> None:
        height, width = picture.shape[:2]
        self._photo.configure(data=cv2.imencode(".ppm", picture)[1].tobytes(), width=width, height=height)
        if self._root.state() == "withdrawn":
            self._root.deiconify()
        self._root.update()


class Selection:
    """The boxes drawn so far, in the screen's pixels."""

    def __init__(self) -> None:
        self.boxes: list[Box] = []
        self.confirmed = False
        self._drag: tuple[Point, Point] | None = None

    def press(self, point: Point) -> None:
        self._drag = point, point

    def drag(self, point: Point) -> None:
        if self._drag:
            self._drag = self._drag[0], point

    def release(self, point: Point) -> None:
        self.drag(point)
        self.boxes = [box for box in self.visible() if min(box.w, box.h) >= SHORTEST_DRAG]
        self._drag = None

    def undo(self) -> None:
        del self.boxes[-1:]

    def confirm(self) -> None:
        self.confirmed = bool(self.boxes)

    def visible(self) -> list[Box]:
        if self._drag is None:
            return self.boxes
        (x0, y0), (x1, y1) = self._drag
        return [*self.boxes, Box(min(x0, x1), min(y0, y1), abs(x1 - x0), abs(y1 - y0))]
