"""Prints the process's global state at the start, after importing the package, and after using each tracker."""

import importlib
import json
import random
import sys
import zlib

import cv2
import numpy as np
import torch


def report():
    seeds = {"random": random.getstate(), "numpy": np.random.get_state(), "torch": torch.get_rng_state().tolist()}
    state = {
        **{name: zlib.crc32(repr(seed).encode()) for name, seed in seeds.items()},
        "threads": [torch.get_num_threads(), torch.get_num_interop_threads(), cv2.getNumThreads()],
        "gradients": [torch.is_grad_enabled(), torch.is_inference_mode_enabled()],
        "arithmetic": [str(torch.get_default_dtype()), torch.get_float32_matmul_precision(), np.geterr()],
        "algorithms": [torch.backends.cudnn.benchmark, torch.are_deterministic_algorithms_enabled()],
    }
    print(json.dumps(state))


def main(device):
    # Odd counts, so that setting either to 1 or to the number of cores shows.
    torch.set_num_threads(3)
    cv2.setNumThreads(3)
    report()
    trackers, scenes = map(importlib.import_module, ["trackers", "scenes"])
    report()
    for name in ("JSSC", "WSJSSC", "TCNN", "WSJSSC_Plus"):
        scenes.run(trackers.create(name, device=device), scenes.short_clip(scenes.steps_to_learn(name)))
        report()


if __name__ == "__main__":
    main(sys.argv[1])
