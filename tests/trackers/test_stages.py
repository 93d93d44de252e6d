"""The rules that CUDA graphs set for a stage, checked on the CPU by replaying a trace of its tensor operations."""

import pytest
import torch
from torch._dispatch.python import enable_python_dispatcher
from torch.fx.experimental.proxy_tensor import make_fx

import trackers
from trackers import Box
from trackers.runtime import Runtime

PATH = [Box(90 + 3 * n, 110, 40, 32) for n in range(6)]
NEED_THE_HOST = ("_local_scalar_dense", "aten.item", "nonzero", "lift_fresh")


def replayed_stage(_, function):
    recording = None

    def stage(*arrays):
        nonlocal recording
        tensors = [torch.tensor(array) for array in arrays]
        signature = [(tensor.shape, tensor.dtype) for tensor in tensors]
        if recording:
            assert signature == recording[1]
            return recording[0](*tensors)
        results = []

        def run(*inputs):
            results.append(function(*inputs))
            return results[0]

        trace = make_fx(run)(*tensors)
        assert not [node for node in trace.graph.nodes if any(name in str(node.target) for name in NEED_THE_HOST)]
        recording = trace, signature
        return results[0]

    return stage


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("WSJSSC", {"vote_interval": 2}),
        ("TCNN", {"node_interval": 2, "steps": 2}),
        ("TCNN_DINO", {"node_interval": 2, "steps": 2}),
        ("WSJSSC_Plus", {"depth": 2}),
        ("WSJSSC_SAM", {"depth": 2, "crop_size": 128, "first_crop_size": 128, "memory_stride": 2}),
    ],
)
def test_replaying_each_stage_gives_the_same_run(name, settings, draw, monkeypatch):
    def two_targets():
        tracker = trackers.create(name, device="cpu", low_precision=False, **settings)
        boxes = []
        for path in (PATH, PATH[::-1]):
            tracker.init(draw(path[0]), path[0])
            boxes += [value for box in path[1:] for value in tracker.update(draw(box)).box]
        return boxes

    with enable_python_dispatcher():  # as in a trace, where `interpolate` rounds differently
        plain = two_targets()
        monkeypatch.setattr(Runtime, "stage", replayed_stage)
        assert two_targets() == pytest.approx(plain, abs=1e-3)
