import numpy as np
import pytest
import torch

from trackers import Box
from trackers.tcnn.tree import Tree, node_weights

BOX = Box(0, 0, 10, 10)


def grown(edges, capacity=4, chain=False):
    tree = Tree(capacity, chain, BOX)
    for scores in edges:
        tree.log(np.array(scores))
        tree.grow(0, BOX)
    return tree


def test_the_slides_example_of_choosing_a_parent():
    """The slide "Model Update - 2": CNN 3 has the best mean score, and the child's β is min(β3, 0.91)."""
    tree = grown([[1, 1, 1, 1]] * 3)
    tree.log(np.array([0.50, 0.78, 0.89, 0.80]))
    tree.log(np.array([0.56, 0.80, 0.93, 0.56]))
    parent, child = tree.grow(40, BOX)
    assert (parent.id, child.parent) == (2, 2)
    assert child.reliability == pytest.approx(0.91)
    assert [node.id for node in tree.active] == [1, 2, 3, 4]


def test_an_unreliable_node_loses_to_a_reliable_one_with_a_lower_score():
    edges = [[0.3, 0, 0, 0], [0.6, 0.99, 0, 0]]
    assert [(node.parent, node.reliability) for node in grown(edges).active[1:]] == [(0, 0.3), (0, 0.6)]
    assert [(node.parent, node.reliability) for node in grown(edges, chain=True).active[1:]] == [(0, 0.3), (1, 0.3)]


def test_equal_paths_go_to_the_better_edge():
    tree = grown([[0.5, 0], [0.5, 0.5], [0.8, 0.9]], capacity=2)
    assert tree.active[-1].parent == 1


def test_weights_are_the_lesser_of_affinity_and_reliability():
    scores = torch.tensor([[0.1, 0.9], [0.2, 0.1], [1.0, 1.0]])
    reliabilities = torch.tensor([0.6, 1.0, -1.0])
    assert node_weights(scores, reliabilities, equal=False).tolist() == pytest.approx([0.75, 0.25, 0])
    assert node_weights(scores, reliabilities, equal=True).tolist() == pytest.approx([0.5, 0.5, 0])
    assert node_weights(scores * 0, reliabilities, equal=False).tolist() == pytest.approx([0.5, 0.5, 0])
