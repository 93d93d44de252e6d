"""A tracker behind the real TraX server, with the interface of one in this process."""

import multiprocessing
import os
from functools import partial

import cv2
import numpy as np
import torch
import trax
from trax.client import Client

import trackers
from trackers import Box, Estimate
from vot_wrappers.server import serve

# Each server is forked from one that has imported torch, which saves seconds a test.
PROCESSES = multiprocessing.get_context("forkserver")
PROCESSES.set_forkserver_preload(["torch", "torchvision", "trax", "cv2"])


def serve_on(connection, environment, threads):
    os.environ.update(environment)
    torch.set_num_threads(threads)  # the tests' own number, for another one rounds sums differently
    for descriptor in (0, 1):
        os.dup2(connection.fileno(), descriptor)
    create = partial(trackers.create, seed=0)
    trackers.create = lambda name, seed, **options: create(name, **options)  # so that a test's outcome is no draw
    serve()


class RemoteTracker:
    def __init__(self, environment, folder):
        self._file = folder / "frame.png"
        self._connection, theirs = PROCESSES.Pipe()
        self._process = PROCESSES.Process(target=serve_on, args=(theirs, environment, torch.get_num_threads()))
        self._process.start()
        theirs.close()
        self._client = Client(stream=(self._connection.fileno(),) * 2, log=lambda text: None)

    def init(self, frame, box):
        self._client.initialize(self._sent(frame), [(trax.Rectangle.create(*box), {})], {})

    def update(self, frame):
        [(region, properties)], _ = self._client.frame(self._sent(frame), {}, [])
        box = Box(*region.bounds()) if region.type == trax.Region.RECTANGLE else Box.from_polygon(region)
        return Estimate(box, float(properties["confidence"]))

    def update_unchecked(self, frame):
        """The server's answer as text. TraX's own client does not wait for one before it has sent a start box."""
        path = self._sent(frame)[trax.ImageChannel.COLOR].path()
        with open(self._connection.fileno(), "r+b", buffering=0, closefd=False) as stream:
            stream.write(f'@@TRAX:frame "file://{path}"\n'.encode())
            return next(line for line in stream if line.startswith(b"@@TRAX:")).decode()

    def close(self):
        self._client.quit()  # otherwise TraX logs its goodbye through a callback that is already freed
        self._process.kill()
        self._process.join()
        self._connection.close()

    def _sent(self, frame):
        """An array goes as a PNG file, and bytes go as they are."""
        self._file.write_bytes(cv2.imencode(".png", frame)[1].tobytes() if isinstance(frame, np.ndarray) else frame)
        return {trax.ImageChannel.COLOR: trax.FileImage.create(str(self._file))}
