"""Serves one of OpenCV's trackers. It runs in the peers' environment, which has only OpenCV and numpy."""

import pickle
import sys
import time

import cv2
import numpy as np


def serve(name: str) -> None:
    if not hasattr(cv2, f"Tracker{name}"):
        sys.exit(f"this OpenCV has no {name}: it is in opencv-contrib-python-headless")
    while True:
        try:
            shape, pixels, start = pickle.load(sys.stdin.buffer)
        except (EOFError, pickle.UnpicklingError):
            return  # the benchmark is over, or was stopped
        frame = np.frombuffer(pixels, np.uint8).reshape(shape)
        began = time.perf_counter()
        if start:
            tracker, box, found = getattr(cv2, f"Tracker{name}").create(), start, True
            tracker.init(frame, box)
        else:
            found, estimate = tracker.update(frame)
            box = estimate if found else box  # OpenCV gives an empty box when it is unsure; the last one scores better
        pickle.dump((tuple(box), bool(found), time.perf_counter() - began), sys.stdout.buffer)
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    serve(sys.argv[1])
