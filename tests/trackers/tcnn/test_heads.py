"""The hand-written training against torch's autograd and optimisers."""

import numpy as np
import pytest
import torch
import torch.nn.functional as F

from trackers.runtime import Runtime
from trackers.tcnn.heads import (
    BACKGROUND_ODDS,
    BATCH_NEGATIVES,
    BATCH_POSITIVES,
    MOMENTUM,
    TARGET_ODDS,
    WEIGHT_DECAY,
    Heads,
)
from trackers.tcnn.settings import TCNNSettings


def logits(heads, head, inputs):
    (w1, b1), (w2, b2), (w3, b3) = heads.layers(head)
    return ((inputs @ w1 + b1).relu() @ w2 + b2).relu() @ w3 + b3


def squared_loss(logits, labels):
    errors = logits[:, 0] - logits[:, 1] - torch.where(labels == 0, TARGET_ODDS, BACKGROUND_ODDS)
    return (errors**2 * (2 - labels)).mean() / 8


LOSSES = {"squared": squared_loss, "cross_entropy": F.cross_entropy}


@pytest.mark.parametrize("loss", LOSSES)
def test_training_mines_the_hardest_negatives_and_follows_the_gradient(loss, device):
    random, runtime = np.random.default_rng(0), Runtime(device)
    heads = Heads(runtime, 12, TCNNSettings(hidden=8, dropout=0, loss=loss, mining_pool=256))
    examples = runtime.tensor(random.normal(size=(400, 12)))
    batches = torch.from_numpy(heads.draw_batches(random, 4, np.arange(100), np.arange(100, 400))).to(device)
    head = runtime.tensor(random.normal(0, 0.3, heads.parameters.shape[1]))
    expected = head.clone().requires_grad_()
    reference = torch.optim.SGD([expected], 0.01, momentum=MOMENTUM, weight_decay=WEIGHT_DECAY)
    labels = torch.tensor([0] * BATCH_POSITIVES + [1] * BATCH_NEGATIVES, device=device)
    for batch in batches:
        positives, pool = examples[batch[:BATCH_POSITIVES]], examples[batch[BATCH_POSITIVES:][:256]]
        hardest = pool[logits(heads, expected, pool).softmax(1)[:, 0].argsort()[-BATCH_NEGATIVES:]]
        reference.zero_grad()
        LOSSES[loss](logits(heads, expected, torch.cat([positives, hardest])), labels).backward()
        reference.step()

    heads.train(head, examples, batches, rate=0.01)
    torch.testing.assert_close(head, expected.detach(), atol=1e-4, rtol=1e-4)


def test_the_batched_scores_are_each_heads_softmax(device):
    random, runtime = np.random.default_rng(0), Runtime(device)
    heads = Heads(runtime, 12, TCNNSettings(hidden=8, active_nodes=3))
    heads.parameters.copy_(runtime.tensor(random.normal(0, 0.5, heads.parameters.shape)))
    inputs = runtime.tensor(random.normal(size=(20, 12)))
    expected = torch.stack([logits(heads, head, inputs).softmax(1)[:, 0] for head in heads.parameters])
    torch.testing.assert_close(heads.scores(inputs), expected)
