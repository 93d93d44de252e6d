from types import SimpleNamespace

import torch

from trackers.graphs import GraphStage
from vot_wrappers.benchmark.timed import InProcess


def test_a_frame_is_timed_until_the_gpu_is_done_and_not_at_all_if_a_graph_is_prepared(monkeypatch):
    gpu = SimpleNamespace(now=0, queued=100, waited_on=set())  # the start has left work in the queue

    def synchronize(device):
        gpu.now, gpu.queued = gpu.now + gpu.queued, 0
        gpu.waited_on.add(device)

    def update(records):
        gpu.queued += 3
        GraphStage.preparations += records

    monkeypatch.setattr(GraphStage, "preparations", 0)
    monkeypatch.setattr(torch.cuda, "is_initialized", lambda: True)
    monkeypatch.setattr(torch.cuda, "synchronize", synchronize)
    monkeypatch.setattr("vot_wrappers.benchmark.timed.time", SimpleNamespace(perf_counter=lambda: gpu.now))
    tracker = InProcess(SimpleNamespace(update=update), "cuda:1")
    assert [tracker.update(records)[1] for records in (False, True, False)] == [3, None, 3]
    assert gpu.waited_on == {"cuda:1"}
