"""What a GPU would run, checked without one: on torch's fake CUDA tensors, and with stand-ins for CUDA's objects."""

import gc
import itertools
import sys
import threading
from contextlib import nullcontext
from functools import partial
from types import SimpleNamespace

import numpy as np
import pytest
import torch
from torch._subclasses.fake_tensor import FakeTensorMode, unset_fake_temporarily
from torch.utils._python_dispatch import TorchDispatchMode

import trackers
from trackers import Box, devices, graphs, runtime
from trackers.features.networks import loading
from trackers.graphs import GraphStage, Lane

CPU, GPU = torch.device("cpu"), torch.device("cuda", 0)


class Graph(TorchDispatchMode):
    """As CUDA's: a recording runs nothing and may not wait, and a replay works on the recorded tensors."""

    def __init__(self):
        super().__init__()
        self.steps, self.is_freed = [], False

    def capture_begin(self, capture_error_mode):
        self.__enter__()

    def capture_end(self):
        self.__exit__(None, None, None)

    def __torch_dispatch__(self, operation, types, arguments=(), options=None):
        if operation in (torch.ops.aten._local_scalar_dense.default, torch.ops.aten.item.default):
            raise RuntimeError("operation not permitted when stream is capturing\nmore")
        result = arguments[0] if operation._schema.is_mutable else torch.zeros_like(operation(*arguments, **options))
        self.steps.append((operation, arguments, options, result))
        return result

    def replay(self):
        for operation, arguments, options, result in self.steps:
            result.copy_(operation(*arguments, **options))

    def reset(self):
        self.is_freed = True


@pytest.fixture
def cuda(monkeypatch):
    numbers = itertools.cycle(range(graphs.STREAMS_IN_POOL))
    stand_ins = {
        "Stream": lambda device: SimpleNamespace(device=device, cuda_stream=next(numbers)),
        "stream": lambda stream: nullcontext(),
        "current_stream": lambda device: SimpleNamespace(synchronize=lambda: None),
        "Event": lambda: SimpleNamespace(synchronize=lambda: None, record=lambda stream: None),
        "CUDAGraph": Graph,
    }
    for name, stand_in in stand_ins.items():
        monkeypatch.setattr(torch.cuda, name, stand_in)
    monkeypatch.setattr(torch.Tensor, "pin_memory", lambda tensor: tensor)
    monkeypatch.delenv("TRACKER_GRAPHS", raising=False)
    yield
    gc.collect()


def running_sums(lane, wait=False):
    """The sums that a stage gives, and how often Python ran it."""
    total, calls = torch.zeros(1), []

    def add(step):
        calls.append(None)
        total.add_(step)
        return total * (float(step) ** 0 if wait else 1)

    stage = GraphStage(add, lane)
    return [float(stage(np.float32([step]))) for step in (1, 2, 3, 4)], len(calls)


def test_a_stage_is_warmed_up_recorded_and_then_replayed(cuda):
    assert running_sums(Lane(CPU)) == ([1, 3, 6, 10], 2)


def test_a_stage_that_cannot_be_recorded_runs_plainly_and_says_so_once(cuda, caplog):
    lane = Lane(CPU)
    assert running_sums(lane, wait=True) == ([1, 3, 6, 10], 5)
    assert [record.getMessage()[-24:] for record in caplog.records] == ["when stream is capturing"]
    assert gc.isenabled() and not lane.graphs[0].is_freed
    assert running_sums(lane) == ([1, 3, 6, 10], 2)


def test_graphs_can_be_switched_off(cuda, monkeypatch):
    monkeypatch.setenv("TRACKER_GRAPHS", "0")
    assert running_sums(Lane(CPU)) == ([1, 3, 6, 10], 4)


def test_a_stage_is_recorded_only_in_a_thread_that_has_run_it(cuda):
    lane = Lane(CPU)
    stage = GraphStage(torch.neg, lane)
    (other := threading.Thread(target=stage, args=[np.ones(1)])).start()
    other.join()
    assert [(float(stage(np.ones(1))), len(lane.graphs)) for _ in range(2)] == [(-1, 0), (-1, 1)]


def test_no_two_trackers_have_graphs_on_one_stream(cuda):
    first = Lane(CPU)
    running_sums(first)
    for _ in range(70):
        passing = Lane(CPU)
        running_sums(passing)
        (graph,) = passing.graphs
        assert passing.stream.cuda_stream != first.stream.cuda_stream
        del passing
        assert graph.is_freed and not first.graphs[0].is_freed
    crowd = [Lane(CPU) for _ in range(graphs.STREAMS_IN_POOL)]
    assert [running_sums(lane) for lane in crowd[-2:]] == [([1, 3, 6, 10], 2), ([1, 3, 6, 10], 4)]


def test_tf32_is_off_while_any_tracker_works_and_then_as_the_caller_had_it(cuda, request):
    switches = torch.backends.cuda.matmul, torch.backends.cudnn.conv
    for switch in switches:
        request.addfinalizer(partial(setattr, switch, "fp32_precision", switch.fp32_precision))
        switch.fp32_precision = "tf32"
    first, second = Lane(CPU).active(), Lane(CPU).active()
    first.__enter__()
    with second:
        first.__exit__(None, None, None)
        assert [switch.fp32_precision for switch in switches] == ["ieee", "ieee"]
    assert [switch.fp32_precision for switch in switches] == ["tf32", "tf32"]


def test_a_card_that_runs_no_kernel_is_passed_over_or_refused(monkeypatch, caplog):
    def launch(*_, **__):
        raise RuntimeError("CUDA error: no kernel image is available for execution on the device\nmore")

    monkeypatch.setattr(torch, "ones", launch)
    monkeypatch.setattr(
        torch, "cuda", SimpleNamespace(is_available=lambda: True, device_count=lambda: 1, current_device=int)
    )
    assert devices.usable_device("auto") == CPU
    assert "no kernel image" in caplog.text and "uses the CPU" in caplog.text
    with pytest.raises(trackers.SetupError, match="no kernel image"):
        devices.usable_device("cuda:0")


PATH = [Box(90 + 3 * n, 110, 40, 32) for n in range(3)]
QUICK = {"node_interval": 2, "steps": 2}


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("WSJSSC", {"vote_interval": 2}),
        ("TCNN", QUICK),
        ("TCNN_DINO", QUICK),
        ("WSJSSC_Plus", {"depth": 2}),
    ],
)
def test_every_tensor_is_on_the_gpu_and_the_host_waits_only_to_read_back(name, settings, request, draw, monkeypatch):
    """A fake tensor refuses to meet another device's, or to give a value. A run on the CPU lends the read-backs."""
    read_back, answers, built = runtime.to_numpy, [], loading._built
    tracker = trackers.create(name, device="cpu", **settings)
    readers = [module for module in list(sys.modules.values()) if vars(module).get("to_numpy") is read_back]

    def follow(tracker, reader):
        for module in readers:
            monkeypatch.setattr(module, "to_numpy", reader)
        tracker.init(draw(PATH[0]), PATH[0])
        return [tracker.update(draw(box)) for box in PATH[1:]]

    def keep(tensor):
        answers.append(tensor.clone())
        return read_back(tensor)

    def lend(tensor):
        assert (tensor.device, tensor.shape, tensor.dtype) == (GPU, answers[0].shape, answers[0].dtype)
        with unset_fake_temporarily():
            return read_back(answers.pop(0))

    def hollow_network(*arguments):
        with unset_fake_temporarily():
            network = built(*arguments)
        for layer in network.modules():
            for held in (layer._parameters, layer._buffers):
                held |= {
                    key: torch.empty(each.shape, dtype=each.dtype) for key, each in held.items() if each is not None
                }
            layer._buffers |= layer._parameters  # `to` cannot move fake parameters
            layer._parameters = {}
        return network

    def upload(array):
        return torch.empty(array.shape, dtype=getattr(torch, array.dtype.name), device=GPU)

    def plain_stage(function, lane):
        return lambda *arrays: function(*(upload(array) for array in arrays))

    on_cpu = follow(tracker, keep)
    request.getfixturevalue("cuda")
    monkeypatch.setattr(torch.Tensor, "cov", lambda rows, correction: rows @ rows.T)  # it waits, once, in the set-up
    monkeypatch.setattr(loading, "_built", hollow_network)
    monkeypatch.setattr(runtime, "usable_device", lambda name: GPU)
    monkeypatch.setattr(runtime, "GraphStage", plain_stage)
    with FakeTensorMode(allow_non_fake_inputs=True):
        assert follow(trackers.create(name, device="cuda", **settings), lend) == on_cpu
    assert not answers
