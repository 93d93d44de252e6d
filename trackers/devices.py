"""Which device a name stands for, and what networks compute in there."""

import logging
import warnings
from functools import cache
from typing import Literal

import torch

from trackers.interface import SetupError


def usable_device(name: str) -> torch.device:
    if name == "auto":
        return _best_device()
    kind, _, number = str(name).partition(":")
    if name == "cpu":
        return torch.device("cpu")
    if kind != "cuda" or not (number or "0").isdecimal():
        raise ValueError(f"unknown device {name!r}: use auto, cpu, cuda or cuda:N")
    if int(number or 0) >= (count := torch.cuda.device_count() if torch.cuda.is_available() else 0):
        raise SetupError(f"the device {name} is not available, as torch finds {count} CUDA GPUs: use the device cpu")
    device = torch.device("cuda", int(number) if number else torch.cuda.current_device())
    if fault := _fault(device):
        raise SetupError(f"torch {torch.__version__} cannot run on the GPU {device} ({fault}): use the device cpu")
    return device


def precision(device: torch.device, low: bool) -> Literal["float32", "float16", "int8"]:
    if low and device.type == "cuda":
        return "float16"
    return "int8" if low and torch.backends.cpu.get_cpu_capability() in ("AVX2", "AVX512") else "float32"


def _best_device() -> torch.device:
    try:
        return usable_device("cuda" if torch.cuda.is_available() else "cpu")
    except SetupError as error:
        _say_once(f"{str(error).rpartition(': ')[0]}, so the tracker uses the CPU")
        return torch.device("cpu")


def _fault(device: torch.device) -> str:
    """Why the card runs no kernel, if so. torch lists even the cards that its build has none for."""
    try:
        with warnings.catch_warnings(action="ignore"):
            torch.ones(1, device=device).item()
    except RuntimeError as error:
        return str(error).partition("\n")[0] or type(error).__name__
    return ""


@cache
def _say_once(message: str) -> None:
    logging.getLogger("trackers").warning(message)
